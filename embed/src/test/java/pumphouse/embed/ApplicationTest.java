package pumphouse.embed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import pumphouse.sql.text.SqlException;

class ApplicationTest {
    private static final String SQL = """
            CREATE SOURCE trips (fare DECIMAL(6, 2));
            CREATE STREAM totals (fares DECIMAL(9, 2), rides BIGINT);
            CREATE PUMP add_up AS INSERT INTO totals
              SELECT STREAM SUM(fare), COUNT(*) FROM trips GROUP BY STEP(ROWTIME BY INTERVAL '1' MINUTE);
            """;

    private final List<Row> rows = new ArrayList<>();
    private Instant now = Instant.parse("2024-03-01T10:00:20Z");
    private final Application.Builder totals =
            Application.fromSql(SQL).clock(() -> now).on("totals", rows::add);

    @Test
    void aWindowSurvivesASnapshotAndClosesWhenTimePasses() {
        Application first = totals.start();
        first.put("trips", "{\"fare\": 1.25}", "{\"fare\": 2}");
        byte[] snapshot = first.snapshot();

        now = now.minusSeconds(3_600);
        Application second = totals.restore(snapshot);
        second.put("TRIPS", "{\"fare\": 3}");
        second.tick();
        assertThat(rows).isEmpty();
        now = now.plusSeconds(3_640);
        second.tick();

        assertThat(rows).singleElement().hasToString("{\"FARES\":6.25,\"RIDES\":3}");
        assertThat(rows.get(0).get("fares")).isEqualTo(new BigDecimal("6.25"));
        assertThat(rows.get(0).rowtime()).isEqualTo("2024-03-01T10:01:00Z");
        assertThatThrownBy(() -> Application.fromSql(SQL.replace("SUM", "MAX")).restore(snapshot))
                .hasMessageContaining("other SQL");
        assertThatThrownBy(() -> totals.restore(Arrays.copyOf(snapshot, 40)))
                .isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void aBadRecordIsThrownUnlessItIsListenedForAndCostsNoOtherRow() {
        Application application = totals.start();
        assertThatThrownBy(
                        () -> application.put("trips", "{\"fare\": 1}", "{", "{\"fare\": \"free\"}", "{\"fare\": 2}"))
                .isInstanceOfSatisfying(
                        BadRowsException.class,
                        failure -> assertThat(failure.errors()).hasSize(2));
        application.finish();
        assertThat(rows).map(row -> row.get("rides")).containsExactly(2L);
        assertThatThrownBy(application::tick).isInstanceOf(IllegalStateException.class);

        totals.on("error_stream", rows::add).start().put("trips", "{");
        assertThat(rows.get(1).get("error_name")).isEqualTo("Parse error");
    }

    @Test
    void aListenerThatThrowsLosesNoLaterRow() {
        Application application = Application.fromSql(SQL)
                .on("trips", row -> rows.add(Objects.requireNonNull(row.get("fare") == null ? null : row)))
                .start();
        assertThatThrownBy(() -> application.put("trips", "{}", "{\"fare\": 1}"))
                .isInstanceOf(NullPointerException.class);
        application.tick();
        assertThat(rows).singleElement().hasToString("{\"FARE\":1.00}");
    }

    @Test
    void rowsThatAListenerLeftWaitingAreDeliveredBeforeASnapshotAndAfterTheEnd() {
        Application application = Application.fromSql(SQL)
                .on("trips", row -> rows.add(Objects.requireNonNull(row.get("fare") == null ? null : row)))
                .on("totals", row -> row.get("absent"))
                .on("totals", rows::add)
                .clock(() -> Instant.EPOCH)
                .start();
        assertThatThrownBy(() -> application.put("trips", "{}", "{\"borough\": \"Bronx\", \"fare\": 1}"))
                .isInstanceOf(NullPointerException.class);
        application.snapshot();
        assertThat(rows).hasSize(1);

        assertThatThrownBy(application::finish).hasMessageContaining("absent");
        application.finish();
        assertThat(rows).hasSize(2);
    }

    @Test
    void theTrafficExampleRunsWithItsReferenceTable() throws IOException {
        Path traffic = Path.of("../examples/traffic");
        Application application = Application.fromPath(traffic.resolve("traffic.sql"))
                .on("jams", rows::add)
                .start();
        for (int minute = 0; minute < 6; minute++) {
            application.put("feed", List.of(Files.readAllBytes(traffic.resolve("sample/080" + minute + ".xml"))));
        }
        application.finish();
        assertThat(rows)
                .map(row -> row.get("message"))
                .containsExactly("Jam at Kennedytunnel", "Kennedytunnel is clear");
    }

    @Test
    void aFunctionsErrorCostsItsRowUnlessAClassIsMissing() {
        Application application = Application.fromSql(
                        "CREATE SOURCE s (b BOOLEAN); SELECT STREAM throws_error(b) FROM s;")
                .start();
        assertThatThrownBy(() -> application.put("s", "{\"b\": false}")).isInstanceOf(BadRowsException.class);
        assertThatThrownBy(() -> application.put("s", "{\"b\": true}"))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("THROWS_ERROR cannot run: java.lang.NoClassDefFoundError");
    }

    @Test
    void wrongNamesAreExplained() {
        assertThatThrownBy(() -> totals.start().put("trip", "{}"))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("TRIPS");
        assertThatThrownBy(() -> totals.on("total", rows::add).start()).hasMessageContaining("TOTALS");
        assertThatThrownBy(() -> Application.fromSql("CREATE REFERENCE TABLE t (n INTEGER);")
                        .start())
                .hasMessageContaining("reference(\"T\", file)");
        assertThatThrownBy(() -> Application.fromSql(SQL.replace("SUM", "halv")).start())
                .isInstanceOf(SqlException.class)
                .hasMessageContaining("Did you mean HALF?");
    }
}
