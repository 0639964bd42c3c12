package pumphouse.connectors.folder;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import pumphouse.connectors.Incoming;
import pumphouse.formats.Decoded;
import pumphouse.formats.InputReader;
import pumphouse.formats.JsonRows;
import pumphouse.formats.RecordDecoder;
import pumphouse.sql.plan.RecordLayout;

/** The records of a file, each read alone as the server does, give the rows that reading the file gives. */
class SameRowsTest extends WithInbox {
    private static final String COLUMNS = "id INTEGER, fare DOUBLE, note VARCHAR, seen TIMESTAMP";
    private static final String LOCAL = """
            sep=;
            Exported trips;;;;
            note;Fare;unused;id;seen
            "a;""b"", c";1.234,5;x;1;13/02/2024 10:00
            ;;;;
            é|1.50;;"y\ny";2;01/03/2024 10:00
            " ";7;z;3;2024-03-01T10:00:00+05:00""";

    static Stream<Arguments> files() {
        return Stream.of(
                file(COLUMNS, "", "t.csv", LOCAL),
                file(COLUMNS, ", format = 'csv'", "t", LOCAL),
                file(COLUMNS, ", format = 'csv', header = true", "t.csv", LOCAL),
                file(COLUMNS, ", time_zone = 'Europe/Brussels', decimal_mark = ','", "t.csv", LOCAL),
                file(
                        COLUMNS,
                        ", format = 'csv', time_zone = 'Asia/Tokyo', decimal_mark = ',', delimiter = ';'",
                        "t.csv",
                        LOCAL),
                file("a INTEGER PATH '#4', b DECIMAL(8,2) PATH 'Fare'", ", format = 'csv'", "t.csv", LOCAL),
                file(
                        "a INTEGER PATH '#4', b DECIMAL(8,2) PATH 'Fare'",
                        ", format = 'csv', header = true",
                        "t.csv",
                        LOCAL),
                file(COLUMNS, ", format = 'csv', header = false", "t.csv", "1;2,5;a;13/02/2024 10:00;more\n2;;;\n"),
                file(COLUMNS, ", format = 'csv', mapping = 'kda'", "t.csv", "1,2.5, a ,2024-03-01 10:00:00\n2\n"),
                file(
                        "id INTEGER, note VARCHAR",
                        ", format = 'tsv', header = true, row_delimiter = '~'",
                        "t",
                        "note\tid~a\t1~\"~\"\t2~"),
                Arguments.of(
                        COLUMNS,
                        ", format = 'csv', encoding = 'windows-1252'",
                        "t.csv",
                        LOCAL,
                        Charset.forName("windows-1252")),
                Arguments.of("id INTEGER", "", "t.csv", LOCAL, Charset.forName("windows-1252")),
                Arguments.of(COLUMNS, "", "t.csv", LOCAL, StandardCharsets.UTF_16),
                file(COLUMNS, "", "t.json", "\uFEFF[{\"id\":1},\n{\"id\":2,\"note\":\"é\"}]"),
                file(COLUMNS, ", row_path = '$.all'", "t.json", "{\"all\":[{\"id\":1},{\"id\":2}]}"),
                file("a INTEGER PATH '$[1]'", "", "t.json", "[1,2]\n[[3,4],[5,6]]\n"),
                file("a INTEGER PATH '$'", "", "t.json", "[1,1,2]\n3\n"),
                file(COLUMNS, "", "t.xml", "<all><trip id='1'/><trip><id>2</id></trip></all>"),
                file(COLUMNS, ", format = 'xml'", "t.xml", "<all><trip id='1'/><trip><id>2</id></trip></all>"),
                file(
                        "id INTEGER PATH '@id', n INTEGER PATH '/all/n'",
                        ", row_path = '/all/trip'",
                        "t.xml",
                        "<all><trip id='1'/><trip id='2'/><n>7</n></all>\n"),
                file("line VARCHAR", "", "t.log", "a \"b\"\r\n c,d\n"));
    }

    private static Arguments file(String columns, String options, String name, String text) {
        return Arguments.of(columns, options, name, text, StandardCharsets.UTF_8);
    }

    @ParameterizedTest
    @MethodSource("files")
    void plainOrGzipped(String columns, String options, String name, String text, Charset charset) throws Exception {
        byte[] bytes = text.getBytes(charset);
        inbox.deploy(columns, options).append(name, bytes);
        inbox.after(61);
        inbox.append("z" + name + ".gz", Inbox.gzip(bytes));
        inbox.after(6);

        RecordLayout layout = inbox.layout();
        Set<Integer> all = IntStream.range(0, layout.fields().size()).boxed().collect(Collectors.toSet());
        List<String> expected = new ArrayList<>();
        try (InputReader reader = InputReader.open(name, new ByteArrayInputStream(bytes), layout, all, 1)) {
            Stream.generate(reader::next)
                    .takeWhile(Objects::nonNull)
                    .forEach(run -> expected.addAll(rowsOf(layout, run)));
        }
        Decoded served = RecordDecoder.of(layout, all)
                .decode("s", inbox.records.stream().map(Incoming::data).toList());
        assertThat(inbox.problems).isEmpty();
        assertThat(rowsOf(layout, served))
                .hasSizeGreaterThan(2)
                .isEqualTo(Stream.concat(expected.stream(), expected.stream()).toList());
    }

    private static List<String> rowsOf(RecordLayout layout, Decoded run) {
        assertThat(run.badRecords()).isEmpty();
        return IntStream.range(0, run.rows().size())
                .mapToObj(row -> new String(JsonRows.toBytes(layout.schema(), run.rows(), row), StandardCharsets.UTF_8))
                .toList();
    }
}
