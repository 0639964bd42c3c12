package pumphouse.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** When the rows of {@code run} arrive. */
class RunTimeTest extends WithFiles {
    private static final String ROWTIMES = """
            CREATE SOURCE s (n INTEGER, t TIMESTAMP);
            CREATE STREAM o (n INTEGER, t TIMESTAMP);
            CREATE PUMP p AS INSERT INTO o SELECT STREAM n, s.ROWTIME FROM s;
            """;
    private static final String COUNTS = """
            CREATE SOURCE s (t TIMESTAMP) WITH (rowtime = 't');
            CREATE STREAM o (n BIGINT);
            CREATE PUMP p AS INSERT INTO o SELECT STREAM COUNT(*) FROM s GROUP BY FLOOR(s.ROWTIME TO HOUR);
            """;

    @Test
    void filesFollowOneAnotherOnTheSimulatedClock() throws IOException {
        Path application = file("app.sql", ROWTIMES);
        Path first = file("a.json", "{\"n\":1}\n{\"n\":2}\n");
        Path second = file("b.json", "{\"n\":3}\n");

        Invocation.of("run", application, "-i", first, second, "--format", "csv")
                .prints("N,T", "1,2000-01-01 00:00:00.000", "2,2000-01-01 00:00:00.010", "3,2000-01-01 00:00:00.020");
        Invocation.of(
                        "run",
                        application,
                        "-i",
                        first,
                        "--rate",
                        "0.1",
                        "--start",
                        "2024-03-01 10:00",
                        "--format",
                        "csv")
                .prints("N,T", "1,2024-03-01 10:00:00.000", "2,2024-03-01 10:00:10.000");
    }

    @Test
    void eventTimeSortsAcrossFilesAndReportsRowsWithoutATime() throws IOException {
        Path first = file("a.csv", "n,t\n1,2024-03-01 10:00:00\n2,\n3,1969-07-20 20:17:00\n4,soon\n");
        Path second = file("b.csv", "n,t\n5,2024-03-01 10:00:00\n6,2010-01-01 00:00:00\n");

        Invocation.of("run", file("app.sql", ROWTIMES), "-i", first, second, "--rowtime", "t", "--format", "csv")
                .exits(3)
                .tells("a.csv:3", "a.csv:5", "6 rows in, 4 rows out of O, 2 errors, 0 late rows")
                .prints(
                        "N,T",
                        "3,1969-07-20 20:17:00.000",
                        "6,2010-01-01 00:00:00.000",
                        "1,2024-03-01 10:00:00.000",
                        "5,2024-03-01 10:00:00.000");
    }

    @Test
    void aStatedLatenessKeepsTheFilesOrderAndCountsLateRows() throws IOException {
        Path application = file("app.sql", COUNTS);
        Path input = file("t.csv", "t\n2024-03-01 10:00:00\n2024-03-01 11:30:00\n2024-03-01 10:30:00\n");

        Invocation.of("run", application, "-i", input).exits(0).prints("{\"N\":2}", "{\"N\":1}");
        Invocation.of("run", application, "-i", input, "--lateness", "1m")
                .exits(3)
                .tells("Late row", "1 error, 1 late row")
                .prints("{\"N\":1}", "{\"N\":1}");
    }

    @Test
    void sourcesMergeByTime() throws IOException {
        Path application = file("app.sql", """
                CREATE SOURCE a (n INTEGER);
                CREATE SOURCE b (n INTEGER);
                CREATE STREAM o (n INTEGER);
                CREATE PUMP p AS INSERT INTO o SELECT STREAM n FROM a UNION ALL SELECT STREAM n FROM b;
                """);
        Path odd = file("odd.csv", "n\n1\n3\n");

        Invocation.of(
                        "run",
                        application,
                        "-i",
                        "b=" + file("even.csv", "n\n2\n4\n6\n"),
                        "-i",
                        "A=" + odd,
                        "--format",
                        "csv")
                .exits(0)
                .prints("N", "1", "2", "3", "4", "6");
        Invocation.of("run", application, "-i", odd).exits(2).tells("Say which source reads", "A, B");
        Invocation.of("run", application, "-i", "a=" + odd).exits(0).tells("The source B has no --input");
    }

    @Test
    void theResultIsTheSameOnAnyNumberOfThreads() throws IOException {
        Path application = file("app.sql", ROWTIMES);
        Path input = file(
                "many.json",
                IntStream.range(0, 150_000)
                        .mapToObj(n -> n % 9999 == 0 ? "{\"n\": oops}" : "{\"n\": " + n + "}")
                        .collect(Collectors.joining("\n")));

        Invocation one = Invocation.of("run", application, "-i", input, "--threads", 1)
                .exits(3)
                .tells("16 errors");

        assertThat(one.out()
                        .equals(Invocation.of("run", application, "-i", input, "--threads", 3)
                                .out()))
                .isTrue();
    }
}
