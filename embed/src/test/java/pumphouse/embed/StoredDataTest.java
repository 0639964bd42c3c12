package pumphouse.embed;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Restores the snapshots that earlier builds took. With {@code -Dfixture=N}, it first writes {@code N.snapshot}. */
class StoredDataTest {
    private static final Path FIXTURES = Path.of(System.getProperty("pumphouse.root"), "embed/src/test/stored");
    private static final String SQL = """
            CREATE SOURCE trips (borough VARCHAR, fare INTEGER);
            CREATE STREAM totals (borough VARCHAR, fares BIGINT);
            CREATE PUMP add_up AS INSERT INTO totals
              SELECT STREAM borough, SUM(fare) FROM trips GROUP BY borough, STEP(ROWTIME BY INTERVAL '1' MINUTE);
            """;

    static List<Path> fixtures() throws IOException {
        String number = System.getProperty("fixture");
        if (number != null) {
            Application earlier = at("2024-03-01T10:00:20Z").start();
            earlier.put("trips", "{\"borough\": \"Queens\", \"fare\": 12}");
            Files.write(FIXTURES.resolve(number + ".snapshot"), earlier.snapshot());
        }
        try (Stream<Path> files = Files.list(FIXTURES)) {
            return files.toList();
        }
    }

    @ParameterizedTest
    @MethodSource("fixtures")
    void anOpenWindowGoesOn(Path fixture) throws IOException {
        List<Row> rows = new ArrayList<>();
        Application later = at("2024-03-01T10:00:40Z").on("totals", rows::add).restore(Files.readAllBytes(fixture));
        later.put("trips", "{\"borough\": \"Queens\", \"fare\": 30}");
        later.finish();

        assertThat(rows).singleElement().hasToString("{\"BOROUGH\":\"Queens\",\"FARES\":42}");
    }

    private static Application.Builder at(String time) {
        return Application.fromSql(SQL).clock(() -> Instant.parse(time));
    }
}
