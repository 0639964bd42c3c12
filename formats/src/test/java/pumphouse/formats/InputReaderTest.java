package pumphouse.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import pumphouse.formats.input.Limits;

/** What holds for every format: threads, pipes, compression and limits. */
class InputReaderTest {
    private static final Reading READING = Reading.of("a INTEGER; b VARCHAR");
    private static final String TOO_LONG = "x".repeat(Limits.RECORD_BYTES + 1000);

    static Stream<String> largeInputs() {
        Random random = new Random(1);
        String padding = "p".repeat(40);
        IntFunction<String> line =
                row -> random.nextInt(500) == 0 ? "{\"a\":[" : "{\"a\":" + row + ",\"b\":\"" + padding + "\"}";
        IntFunction<String> pretty =
                row -> "  {\n    \"a\": " + (row % 999 == 0 ? "?" : row) + ",\n    \"b\": \"" + padding + "\"\n  }";
        IntFunction<String> cells = row ->
                row + (random.nextInt(3) == 0 ? ",\"two\n1,lines\"" : row % 777 == 0 ? ",\"open" : "," + padding);
        return Stream.of(
                rows(line, "\n"),
                "[\n" + rows(pretty, ",\n") + "\n]",
                rows(pretty, "").replace("\n", ""),
                "a,b\r\n" + rows(cells, "\r\n"));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("largeInputs")
    void givesTheSameResultOnAnyThreadsAndInAnyPieces(String text) {
        byte[] bytes = Reading.utf8(text);
        List<String> expected = READING.read("in", new ByteArrayInputStream(bytes), 1, true);
        assertThat(expected).hasSize(30_000).anyMatch(line -> line.startsWith("! "));
        assertThat(READING.read("in", new ByteArrayInputStream(bytes), 3, true)).isEqualTo(expected);
        assertThat(READING.read("in", Reading.trickle(bytes, 1001), 2, true)).isEqualTo(expected);
    }

    @Test
    void keepsRunsSmall() {
        InputStream bytes = new ByteArrayInputStream(Reading.utf8("{}\n".repeat(200_000)));
        try (InputReader reader = InputReader.open("in", bytes, READING.layout(), Set.of(0), 2)) {
            List<Integer> sizes = Stream.generate(reader::next)
                    .takeWhile(Objects::nonNull)
                    .map(decoded -> decoded.rows().size())
                    .toList();
            assertThat(sizes).allMatch(size -> size > 0 && size <= 4096);
            assertThat(sizes.stream().mapToInt(size -> size).sum()).isEqualTo(200_000);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "format=json|{\"a\":1}",
                "format=json|[{\"a\":1},{\"a\"",
                "format=csv|a,b~1,~2",
                "row_path=/r/p|<r><p a=\"1\"/>"
            })
    void returnsWhatHasArrivedInAPipe(String option, String sent) throws IOException {
        Reading reading = Reading.of("a INTEGER", option);
        try (PipedOutputStream writer = new PipedOutputStream()) {
            InputStream pipe = new PipedInputStream(writer);
            writer.write(Reading.utf8(sent.replace('~', '\n')));
            try (InputReader reader = InputReader.open("-", pipe, reading.layout(), reading.wanted(), 2)) {
                assertThat(reading.lines(reader.next(), false)).containsExactly("1");
            }
        }
    }

    @Test
    void unpacksEveryMemberOfGzipAndReportsOneThatIsCut() throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        for (String member : List.of("{\"a\":1}\n", "{\"a\":2}\n")) {
            try (GZIPOutputStream gzip = new GZIPOutputStream(packed)) {
                gzip.write(Reading.utf8(member));
            }
        }
        byte[] bytes = packed.toByteArray();
        assertThat(READING.read("in", bytes)).containsExactly("1|NULL", "2|NULL");
        assertThat(READING.read("in", Arrays.copyOf(bytes, bytes.length - 4)))
                .containsExactly("1|NULL", "2|NULL", "!! in: cannot be read: it ends early");
        assertThat(RecordDecoder.of(READING.layout(), Set.of(0))
                        .decode("in", List.of(bytes))
                        .rows()
                        .size())
                .isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"a\":1}\n{\"b\":\"%s\"}\n{\"a\":3}\n",
                "[{\"a\":1},\n{\"b\":\"%s\"},{\"a\":3}]",
                "{\"a\":1}\n%s\n{\"a\":3}\n",
                "a\r1\r%s\r3\r",
                "<d><r a='1'/>\n<r><b>%s</b></r><r a='3'/></d>"
            })
    void refusesARecordOverTheLimitAndGoesOn(String template) {
        InputStream bytes = new ByteArrayInputStream(Reading.utf8(template.replace("%s", TOO_LONG)));
        Reading reading = template.startsWith("<") ? Reading.of("a INTEGER", "row_path=r") : Reading.of("a INTEGER");
        assertThat(reading.read("in", bytes, 2, false))
                .hasSize(3)
                .startsWith("1")
                .endsWith("3")
                .anyMatch(line -> line.contains("longer than 16 MB"));
    }

    @Test
    void streamsTheRowsOfADocumentOverTheLimit() {
        String row = "{\"a\":1,\"pad\":\"" + "p".repeat(10_000) + "\"},";
        String text = "{\"é\":0,\"data\":[" + row.repeat(1800) + "{\"a\":2}],\"more\":[{}]}\n{\"data\":[{\"a\":3}]}";
        assertThat(Reading.of("a INTEGER", "row_path=$.data")
                        .read("in", new ByteArrayInputStream(Reading.utf8(text)), 2, false))
                .hasSize(1802)
                .endsWith("1", "2", "3");
    }

    @Test
    void refusesNestingOverTheLimitAndGoesOn() {
        IntFunction<String> nested = depth -> "{\"a\":1,\"c\":" + "[".repeat(depth - 1) + "]".repeat(depth - 1) + "}\n";
        assertThat(READING.read("in", nested.apply(500) + nested.apply(501) + "{\"a\":3}"))
                .containsExactly("1|NULL", "! in:2: the record is nested more than 500 levels deep", "3|NULL");
    }

    private static String rows(IntFunction<String> row, String separator) {
        return IntStream.range(0, 30_000).mapToObj(row).collect(Collectors.joining(separator));
    }
}
