package pumphouse.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class PutCommandTest extends WithServer {
    private static final String COPY = """
            CREATE SOURCE trips (id INTEGER, "fare_usd" DOUBLE, note VARCHAR, seen TIMESTAMP) %s;
            CREATE STREAM copied (id INTEGER, fare DOUBLE, note VARCHAR, seen TIMESTAMP);
            CREATE PUMP copying AS INSERT INTO copied SELECT STREAM * FROM trips;
            """;
    private static final String LOCAL_CSV = """
            Exported trips
            note;Fare (USD);unused;id;seen
            "a;""b"", c";1.234,5;x;1;13/02/2024 10:00
            1.50;;y;2;01/03/2024 10:00
            ;7;z;3;2024-03-01T10:00:00+05:00
            """;

    static Stream<Arguments> files() {
        String json = "{\"id\":1,\"fare_usd\":2.50,\"note\":\"é\\n\",\"seen\":\"2024-03-01T10:00:00Z\"}";
        return Stream.of(
                Arguments.of("", "t.jsonl", json + "\n{\"id\":2}\n"),
                Arguments.of("", "t.json", "[\n" + json + ",\n {\n\"id\": 2\n}\n]"),
                Arguments.of("WITH (row_path = '$.all')", "t.json", "{\"all\":[" + json + ",{\"id\":2}]}"),
                Arguments.of("", "t.csv", LOCAL_CSV),
                Arguments.of("WITH (time_zone = 'Europe/Brussels', date_order = 'dmy')", "t.csv", LOCAL_CSV),
                Arguments.of("WITH (format = 'csv')", "t.csv", LOCAL_CSV),
                Arguments.of("WITH (format = 'csv', header = true)", "t.csv", LOCAL_CSV),
                Arguments.of(
                        "WITH (format = 'csv', delimiter = ';', decimal_mark = ',', date_order = 'dmy')",
                        "t.csv",
                        LOCAL_CSV),
                Arguments.of(
                        "WITH (format = 'csv', header = false)", "t.csv", "1,2.5,\"a\nb\",2024-03-01 10:00\n2,,,\n"),
                Arguments.of(
                        "WITH (format = 'xml', row_path = '/all/trip')",
                        "t.xml",
                        "<all><trip id='1'/><trip><id>2</id></trip></all>"));
    }

    @ParameterizedTest
    @MethodSource("files")
    void aFileGivesTheRowsThatRunReadsFromIt(String options, String name, String content) throws IOException {
        Path application = file("copy.sql", COPY.formatted(options));
        Path input = file(name, content);
        command("deploy", application).exits(0);

        command("put", "trips", input).exits(0);

        assertThat(output("copy.copied").rows())
                .hasSizeGreaterThan(1)
                .isEqualTo(Invocation.of("run", application, "--input", input).rows());
    }

    @Test
    void manyBatchesOfAGzippedFileArriveInOrder() throws IOException {
        server.log().createStream("numbers", 3, stream -> stream).join();
        Path packed = folder.resolve("numbers.csv.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(packed))) {
            out.write(IntStream.range(0, 25_000)
                    .mapToObj(n -> n + ",x")
                    .collect(Collectors.joining("\n", "n,t\n", ""))
                    .getBytes(StandardCharsets.UTF_8));
        }

        command("put", "numbers", packed).exits(0).tells("Put 25,000 records into numbers");

        assertThat(output("numbers").rows().stream()
                        .map(row -> row.get("n").intValue())
                        .toList())
                .isEqualTo(IntStream.range(0, 25_000).boxed().toList());
    }

    @Test
    void whatCannotBeReadIsReportedWithItsLine() throws IOException {
        command("deploy", file("copy.sql", COPY.formatted(""))).exits(0);

        commandWithInput("{\"id\":1}\n{oops\n{\"id\":2}\n", "put", "trips")
                .exits(3)
                .tells("stdin:2", "put as it is");
        command("put", "trips", file("t.csv", "id,fare_usd,note,seen,extra\n3,,,,kept\nx,,,,\n"))
                .exits(3)
                .tells("t.csv:3", "left out");

        output("trips")
                .prints(
                        "{\"id\":1}",
                        "{oops",
                        "{\"id\":2}",
                        "{\"id\":3,\"fare_usd\":null,\"note\":\"\",\"seen\":null,\"extra\":\"kept\"}");
        assertThat(output("copy.error_stream").rows()).hasSize(1);
        command("put", "nowhere", "-").exits(1).tells("Stream nowhere does not exist", "status' lists");
    }

    @Test
    void controlSequencesInRecordsNeverReachTheTerminal() {
        server.log().createStream("lines", 1, stream -> stream).join();
        commandWithInput("a\033[2Jb\u009b\nnext\n", "put", "lines", "--input-format", "text")
                .exits(0);

        command("tail", "lines", "--from", "earliest", "--limit", 1).exits(0).prints("a\uFFFD[2Jb\uFFFD");
    }
}
