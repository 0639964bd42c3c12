package pumphouse.cli.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import pumphouse.log.Bookmark;
import pumphouse.testkit.Eventually;
import pumphouse.testkit.TestDatabase;
import pumphouse.testkit.TestMariaDb;
import pumphouse.testkit.TestPostgres;

class WebStatusTest extends WithExample {
    private static final String BY_STATUS =
            "SELECT status, sum(hits) FROM status_counts GROUP BY status ORDER BY 2 DESC, 1";

    private String database;
    private Path logs;

    @Test
    void mysqlCountsEveryLineEvenOneThatComesAnHourLate() throws Exception {
        List<String> lines = unzipped("weblogs/access-2015-05.log.gz").lines().toList();
        Map<Boolean, List<String>> held =
                lines.stream().collect(Collectors.partitioningBy(line -> line.contains("[20/May/2015:19:05")));
        start(TestMariaDb.shared());

        Files.write(logs.resolve("access.log"), held.get(false));
        Eventually.passes(() -> assertThat(TestDatabase.run(
                        database, "SELECT sum(hits), max(bin) > '2015-05-20 21:00' FROM status_counts"))
                .containsExactly(held.get(false).size() + "|1"));
        Files.write(logs.resolve("access.log"), held.get(true), StandardOpenOption.APPEND);

        assertThat(held.get(true)).hasSizeGreaterThan(100);
        Eventually.passes(() -> assertThat(TestDatabase.run(database, BY_STATUS))
                .containsExactly("200|9126", "304|445", "404|213", "301|164", "206|45", "500|3", "403|2", "416|2")
                .isEqualTo(sql(BY_STATUS)));
        assertThat(TestDatabase.run(database, "SELECT count(*) FROM status_counts"))
                .containsExactly("291");
    }

    @Test
    void postgresqlGetsTheCountsAndBothAlertsFireAtTheWorstBin() throws Exception {
        Path log = data("weblogs/access-2025-01-29.log.gz");
        start(TestPostgres.shared());

        Files.copy(log, logs.resolve("access.log.1.gz"));

        Eventually.passes(() -> assertThat(TestDatabase.run(database, "SELECT count(*), sum(hits) FROM status_counts"))
                .containsExactly("477|4775"));
        Eventually.passes(
                () -> assertThat(sql("SELECT bin, hits, bad, score > 2 FROM health_history ORDER BY bad DESC LIMIT 1"))
                        .containsExactly("2025-01-29 12:05:00.000|638|317|true"));
        for (String alert : List.of("BAD_REQUESTS", "UNUSUAL_REQUESTS")) {
            assertThat(server.log()
                            .reader(server.log().stream("web-status." + alert).orElseThrow(), Bookmark.START)
                            .next(Bookmark.END, 1_000, 1 << 20))
                    .map(record -> new String(record.data(), StandardCharsets.UTF_8))
                    .as(alert)
                    .anyMatch(row -> row.contains("firing") && row.contains("317 of 638"));
        }
        assertThat(errors("web-status")).isEmpty();
    }

    private void start(TestDatabase system) throws IOException {
        database = system.newDatabase();
        logs = Files.createDirectory(folder.resolve("logs"));
        serve(Map.of(
                "DATABASE_URL",
                database,
                "DATABASE_USER",
                TestDatabase.USER,
                "DATABASE_PASSWORD",
                TestDatabase.PASSWORD));
        deploy("web-status", "web-status");
    }
}
