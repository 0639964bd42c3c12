package pumphouse.runtime.warehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import pumphouse.runtime.server.ApplicationStatus;
import pumphouse.runtime.server.Deployment;
import pumphouse.sql.text.SqlText;
import pumphouse.store.Dialect;
import pumphouse.store.TestStores;

class WarehouseTest extends WithWarehouse {
    private static final String TEXTS = " AS SELECT kinesis_data::varchar AS text" + LOGS;
    private static final String EVENTS = "CREATE MATERIALIZED VIEW events AUTO REFRESH YES AS"
            + " SELECT json_parse(kinesis_data) AS payload" + LOGS;
    private static final String PAGES = "CREATE MATERIALIZED VIEW pages AUTO REFRESH YES AS"
            + " SELECT e.payload.page::varchar, count(*) FROM public.events e GROUP BY 1";

    @Test
    void aViewWithoutAutoRefreshMovesOnlyWhenItIsRefreshed() {
        String query = "SELECT text, minute(refresh_time) FROM v ORDER BY 1";
        put("a");
        assertThat(execute("CREATE MATERIALIZED VIEW v AS SELECT kinesis_data::varchar AS text, refresh_time" + LOGS))
                .isEqualTo("CREATE MATERIALIZED VIEW");
        assertThat(rowsNow(query)).isEmpty();
        assertThat(rows(query)).isEmpty();

        pass(Duration.ofMinutes(1));
        assertThat(execute("refresh materialized view public.V;")).isEqualTo("REFRESH MATERIALIZED VIEW");
        assertThat(rowsNow(query)).containsExactly("a|1");

        put("b");
        restart();
        assertThat(rows(query)).containsExactly("a|1");

        pass(Duration.ofMinutes(1));
        execute("REFRESH MATERIALIZED VIEW v");
        assertThat(rowsNow(query)).containsExactly("a|1", "b|2");

        assertThat(execute("ALTER MATERIALIZED VIEW v AUTO REFRESH YES")).isEqualTo("ALTER MATERIALIZED VIEW");
        pass(Duration.ofMinutes(1));
        put("c");
        assertThat(rows(query)).containsExactly("a|1", "b|2", "c|3");

        execute("ALTER MATERIALIZED VIEW v AUTO REFRESH NO");
        put("d");
        assertThat(rows(query)).hasSize(3);
    }

    @Test
    void aRefreshThatARestartCutShortDoesNotGoOn() {
        execute("CREATE MATERIALIZED VIEW v" + TEXTS);
        applications.start("redshift.v");
        restart();
        put("a");

        assertThat(rows("SELECT * FROM v")).isEmpty();
    }

    @Test
    void aViewHasEachRecordAsItWasSent() {
        byte[] gzip = {0x1f, (byte) 0x8b, 8, 0};
        put(gzip);
        put("");
        pass(Duration.ofMinutes(1));
        execute("""
                /* every option */ CREATE MATERIALIZED VIEW "Raw Records" BACKUP NO DISTSTYLE KEY DISTKEY (partition_key)
                  COMPOUND SORTKEY (1, shard_id) AUTO REFRESH YES AS SELECT l.*""" + LOGS + " l");

        assertThat(rows("SELECT approximate_arrival_timestamp::text, partition_key, shard_id, hex(kinesis_data),"
                        + " refresh_time::text FROM \"raw records\" ORDER BY sequence_number"))
                .containsExactly(
                        "2024-03-01 10:00:00|ada|shardId-000000000000|1F8B0800|2024-03-01 10:01:00",
                        "2024-03-01 10:00:00|ada|shardId-000000000000||2024-03-01 10:01:00");
    }

    @Test
    void aGroupOfTheCurrentMinuteIsShownAtOnce() {
        put("1", "4");
        execute("CREATE MATERIALIZED VIEW v AS SELECT date_trunc('minute', approximate_arrival_timestamp) AS bin,"
                + " sum(kinesis_data::varchar::int), max(refresh_time)" + LOGS + " GROUP BY bin");
        execute("REFRESH MATERIALIZED VIEW v");
        put("2");
        pass(Duration.ofSeconds(5));
        execute("REFRESH MATERIALIZED VIEW v");

        assertThat(rowsNow("SELECT bin::text, sum, max::text FROM v"))
                .containsExactly("2024-03-01 10:00:00|7|2024-03-01 10:00:05");
    }

    @Test
    void refreshesMayOverlapWhileRecordsArrive() {
        execute("CREATE MATERIALIZED VIEW v AS SELECT kinesis_data::varchar AS text, refresh_time" + LOGS);
        Stream.of("a", "b", "c")
                .map(sender -> CompletableFuture.runAsync(
                        () -> {
                            for (int sent = 1; sent <= 3; sent++) {
                                put(sender);
                                execute("REFRESH MATERIALIZED VIEW v");
                                assertThat(rowsNow("SELECT 1 FROM v WHERE text = '" + sender + "'"))
                                        .hasSize(sent);
                            }
                        },
                        work -> new Thread(work).start()))
                .toList()
                .forEach(CompletableFuture::join);

        put("d");
        assertThat(rows("SELECT * FROM v")).hasSize(9);
    }

    @ParameterizedTest
    @EnumSource(Dialect.class)
    void aSuperColumnIsJsonToTheStoreAndSuperToAnotherView(Dialect dialect) {
        postgres = TestStores.settingsFor(dialect);
        restart();
        put("{\"page\": \"Blog\", \"items\": [{\"price\": 2.5}]}", "not JSON");
        execute(EVENTS);
        execute(PAGES);
        put("{\"page\": \"Blog\"}");

        assertThat(rows("SELECT payload::json ->> 'page', (payload::json -> 'items' -> 0 ->> 'price')::numeric(8,2)"
                        + " FROM events ORDER BY 2"))
                .containsExactly("Blog|2.50", "Blog|null");
        assertThat(rows("SELECT page, count FROM pages")).containsExactly("Blog|2");
        assertThat(log.reader(List.of(log.stream("redshift.events.error_stream").orElseThrow()), 0)
                        .next(Long.MAX_VALUE, 10, Long.MAX_VALUE))
                .singleElement()
                .satisfies(error -> assertThat(error.data())
                        .asString(StandardCharsets.UTF_8)
                        .contains("not JSON"));
    }

    @Test
    void aViewOnAViewLacksTheRecordsThatTheFirstSkipped() {
        put("1", "many");
        execute("CREATE MATERIALIZED VIEW numbers AUTO REFRESH YES AS"
                + " SELECT partition_key, kinesis_data::varchar::int AS n" + LOGS);
        execute("CREATE MATERIALIZED VIEW total AUTO REFRESH YES AS SELECT count(*) FROM numbers");
        execute("CREATE MATERIALIZED VIEW keys AUTO REFRESH YES AS SELECT DISTINCT partition_key FROM numbers");
        put("2");

        assertThat(rows("SELECT * FROM total")).containsExactly("2");
        assertThat(rows("SELECT * FROM keys")).containsExactly("ada");
    }

    @Test
    void aViewIsBuiltOnAnotherOnlyIfItWouldSeeTheSameRows() {
        put("{}");
        execute(EVENTS);
        execute(PAGES);
        execute("CREATE MATERIALIZED VIEW manual" + TEXTS);

        assertThat(refusal("CREATE MATERIALIZED VIEW v AS SELECT * FROM pages")).hasMessageContaining("it aggregates");
        assertThat(refusal("CREATE MATERIALIZED VIEW v AS SELECT * FROM manual"))
                .hasMessageContaining("no AUTO REFRESH");
        assertThat(refusal("ALTER MATERIALIZED VIEW events AUTO REFRESH NO")).hasMessageContaining("pages");

        pass(Duration.ofDays(8));
        log.trim(stream -> stream.name().equals("user-logs") ? Long.MAX_VALUE : 0);
        assertThat(refusal("CREATE MATERIALIZED VIEW v AS SELECT * FROM events"))
                .hasMessageContaining("no longer has");
    }

    @Test
    void droppingTakesDependentsOnlyWithCascade() {
        put("{}");
        execute(EVENTS);
        execute(PAGES);

        assertThat(refusal("DROP MATERIALIZED VIEW events").sqlState()).isEqualTo("2BP01");
        assertThat(refusal("DROP SCHEMA s RESTRICT")).hasMessageContaining("events, pages");
        assertThat(refusal("DROP MATERIALIZED VIEW pages, other").sqlState()).isEqualTo("42P01");
        assertThat(rows("SELECT count FROM pages")).containsExactly("1");

        assertThat(execute("DROP MATERIALIZED VIEW IF EXISTS other, events CASCADE"))
                .isEqualTo("DROP MATERIALIZED VIEW");
        assertThat(applications.statuses()).isEmpty();
        assertThatThrownBy(() -> rows("SELECT * FROM events")).hasMessageContaining("does not exist");

        execute("CREATE MATERIALIZED VIEW events AUTO REFRESH YES" + TEXTS);
        assertThat(rows("SELECT text FROM events")).containsExactly("{}");
        assertThat(execute("DROP SCHEMA IF EXISTS s, other CASCADE")).isEqualTo("DROP SCHEMA");
        assertThat(applications.statuses()).isEmpty();
        assertThat(refusal(EVENTS).sqlState()).isEqualTo("3F000");
    }

    @Test
    void quotedNamesKeepTheirCaseOnlyWithTheSetting() {
        String create = "CREATE MATERIALIZED VIEW \"Mixed\" AS SELECT partition_key AS \"KEY\" FROM S.\"Clicks\"";
        createStream("Clicks");
        assertThat(refusal(create).hint()).contains("enable_case_sensitive_identifier");

        settings.put("enable_case_sensitive_identifier", "TRUE");
        execute(create);
        execute("REFRESH MATERIALIZED VIEW mixed");
        assertThat(applications.status("redshift.Mixed").orElseThrow().inputs()).containsExactly("Clicks");
        assertThat(rows("SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = 'public'"))
                .containsExactly("mixed|key");
    }

    @Test
    void applicationsThatOthersDeployedAreLeftAlone() {
        String sql = "CREATE SOURCE other (n INTEGER); CREATE MATERIALIZED VIEW taken AS SELECT n FROM other;";
        applications.deploy(new Deployment("redshift.v", List.of(new SqlText("app.sql", sql)), Map.of(), null, null));

        assertThat(refusal("CREATE MATERIALIZED VIEW taken" + TEXTS).sqlState()).isEqualTo("42P07");
        assertThat(refusal("DROP MATERIALIZED VIEW taken").sqlState()).isEqualTo("42P01");
        execute("CREATE MATERIALIZED VIEW v" + TEXTS);
        assertThat(refusal("CREATE MATERIALIZED VIEW v" + TEXTS).sqlState()).isEqualTo("42P07");
        assertThat(applications.statuses())
                .extracting(ApplicationStatus::name)
                .containsExactly("redshift.v", "redshift.v.2");

        applications.drop("redshift.v.2", true);
        assertThat(refusal("REFRESH MATERIALIZED VIEW v").sqlState()).isEqualTo("42P01");
    }
}
