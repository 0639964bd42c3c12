package pumphouse.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How {@code run} finds its files and its output, and how it ends. */
class RunCommandTest extends WithFiles {
    private static final String COPY = """
            CREATE SOURCE s (a INTEGER, b VARCHAR);
            CREATE STREAM o (a INTEGER);
            CREATE PUMP p AS INSERT INTO o SELECT STREAM 6 / a FROM s;
            """;
    private static final String JOIN = """
            CREATE STREAM o (name VARCHAR);
            CREATE PUMP p AS INSERT INTO o
              SELECT STREAM p.name FROM SOURCE_SQL_STREAM_001 AS s JOIN "Places" AS p ON s.a = p.id;
            """;

    private Path copy;
    private Path input;

    @BeforeEach
    void writeFiles() throws IOException {
        copy = file("copy.sql", COPY);
        input = file("in.json", "{\"a\":2,\"b\":\"x\"}\n");
    }

    @Test
    void rowsGoToStandardOutputAndTheSummaryToStandardError() {
        Invocation.of("run", "--input", input, copy)
                .exits(0)
                .prints("{\"A\":3}")
                .tells("1 row in, 1 row out of O, 0 errors, 0 late rows");
    }

    @Test
    void aPatternThatNoShellHasExpandedGivesItsFilesInOrder() throws IOException {
        file("day(2).json", "{\"a\":2}");
        file("day(1).json", "{\"a\":1}");
        file("day(1).json.old", "{\"a\":6}");

        Invocation.of("run", copy, "-i", "s=" + folder + "/day(?)*.json")
                .exits(0)
                .prints("{\"A\":6}", "{\"A\":3}");
        Invocation.of("run", copy, "-i", "s=" + folder + "/week*").exits(2).tells("There is no file", "week*");
    }

    @Test
    void aSourceThatIsTheOutputIsDecodedInFull() {
        Invocation.of("run", copy, "-i", input, "-o", "s").prints("{\"A\":2,\"B\":\"x\"}");
    }

    @Test
    void aStreamWithASinkIsTheDefaultOutput() throws IOException {
        String two = COPY + "CREATE STREAM q (a INTEGER); CREATE PUMP r AS INSERT INTO q SELECT STREAM a FROM s;";

        Invocation.of("run", file("two.sql", two), "-i", input).exits(2).tells("--output: O, Q");
        Invocation.of("run", file("sink.sql", two + "CREATE SINK k FROM q WITH (connector = 'stream');"), "-i", input)
                .prints("{\"A\":2}");
    }

    @Test
    void badRowsAreShownWithTheirPlacesOrKeptInAFile() throws IOException {
        Path bad = file("bad.json", "{\"a\":1}\n{\"a\":\n\n{\"a\":0}\n{\"a\":\"\\u001b[2J\"}\n{\"a\":3}\n");
        Path errors = folder.resolve("errors.jsonl");

        Invocation shown = Invocation.of("run", copy, "-i", bad).exits(3).prints("{\"A\":6}", "{\"A\":2}");
        Invocation kept =
                Invocation.of("run", copy, "-i", bad, "--errors", errors).exits(3);

        assertThat(shown.err())
                .contains("bad.json:2", "Division by zero", "bad.json:5", "3 errors")
                .doesNotContain("\033");
        assertThat(kept.err()).contains("3 errors").doesNotContain("bad.json");
        assertThat(Files.readAllLines(errors)).hasSize(3).first().asString().contains("7B2261223A");
    }

    @Test
    void errorsNeverOverwriteWhatTheRunReads() throws IOException {
        Path table = file("places.csv", "id\n1\n");
        Path application = file("app.sql", COPY + "CREATE REFERENCE TABLE t (id INTEGER) WITH (path = 'places.csv');");
        Path link = Files.createSymbolicLink(folder.resolve("link"), input);

        for (Path victim : List.of(input, link, application, table)) {
            Invocation.of("run", application, "-i", input, "--errors", victim)
                    .exits(2)
                    .tells("would overwrite");
            assertThat(victim).isNotEmptyFile();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "Places=", "PLACES="})
    void undeclaredNamesAreDiscoveredEvenFromAPipe(String name) throws IOException {
        Path places = file("p.csv", "id,name\n1,Gent\n2,Liège\n");

        Invocation.withInput(
                        "{\"a\":2}\n{\"a\":1}\n",
                        "run",
                        file("join.sql", JOIN),
                        "-i",
                        "-",
                        "--reference",
                        name + places)
                .exits(0)
                .prints("{\"NAME\":\"Liège\"}", "{\"NAME\":\"Gent\"}");
    }

    @Test
    void aMisspeltStreamIsNotTakenForTheUnnamedInput() throws IOException {
        Path misspelt = file("typo.sql", """
                CREATE STREAM speeds (a INTEGER);
                CREATE STREAM o (a INTEGER);
                CREATE PUMP q AS INSERT INTO o SELECT STREAM a FROM speds;
                CREATE PUMP p AS INSERT INTO speeds SELECT STREAM a FROM SOURCE_SQL_STREAM_001;
                """);

        Invocation.of("run", misspelt, "-i", input).exits(1).tells("typo.sql:3", "Did you mean SPEEDS?");
    }

    @Test
    void aLargeTableIsLoadedBeforeTheFirstRowAndItsBadRowsAreReported() throws IOException {
        Path application = file("app.sql", "CREATE REFERENCE TABLE \"Places\" (id INTEGER, name VARCHAR);" + JOIN);
        String others =
                IntStream.range(3, 100_000).mapToObj(id -> id + ",elsewhere\n").collect(Collectors.joining());
        Path places = file("p.csv", "id,name\n" + others + "none,Nowhere\n2,Liège\n");

        Invocation.of("run", application, "-i", input, "--reference", places)
                .exits(3)
                .prints("{\"NAME\":\"Liège\"}")
                .tells("p.csv:99999", "1 error");
        Invocation.of("run", application, "-i", input).exits(2).tells("--reference Places=FILE");
    }

    @Test
    void aClosedPipeEndsTheRunQuietly() {
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        OutputStream closed = new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                throw new IOException("Broken pipe");
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                write(0);
            }
        };

        int status = Pumphouse.execute(
                Terminal.of(InputStream.nullInputStream(), closed, err),
                "run",
                copy.toString(),
                "-i",
                input.toString());

        assertThat(status).isZero();
        assertThat(err.toByteArray()).isEmpty();
    }

    @Test
    void aWrongApplicationIsPointedAt() throws IOException {
        Invocation.of("run", file("wrong.sql", COPY.replace("6 / a", "6 / c")), "-i", input)
                .exits(1)
                .tells("wrong.sql:3:50: UNKNOWN_COLUMN", "^", "hint:");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            run APP                                  | --input FILE
            run APP IN                               | Did you mean --input
            run APP --input                          | Expected a file after --input
            run APP --imput IN                       | Did you mean --input?
            run --input IN                           | APP
            rnu APP                                  | Did you mean run?
            run missing.sql -i IN                    | no application at missing.sql
            run APP -i missing.json                  | no file missing.json
            run APP -i .                             | is a folder
            run APP -i t=IN                          | no source called t. Use one of: S
            run APP -i - -                           | only once
            run APP -i IN --reference IN             | no reference table
            run APP -i IN -o nope                    | no stream called nope
            run APP -i IN --format yaml              | --format
            run APP -i IN --threads 0                | --threads
            run APP -i IN --rate 0                   | --rate
            run APP -i IN --start noon               | --start
            run APP -i IN --rowtime nope             | --rowtime nope
            run APP -i IN --rowtime a                | rowtime_unit
            run APP -i IN --input-format yaml        | --input-format yaml
            run APP -i IN --with delimeter=;         | Did you mean delimiter?
            run APP -i IN --application other        | no application called other
            """)
    void aWrongCommandLineIsExplained(String line, String message) {
        Object[] words = Arrays.stream(line.split(" ", -1))
                .map(word -> word.equals("APP") ? copy.toString() : word.replace("IN", input.toString()))
                .toArray();

        Invocation.of(words).exits(2).tells(message).prints();
    }
}
