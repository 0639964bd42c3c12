package pumphouse.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code check}, {@code test}, {@code discover}, {@code import} and the help. */
class OtherCommandsTest extends WithFiles {
    private static final String TWO_APPLICATIONS = """
            Resources:
              Wrong:
                Type: AWS::KinesisAnalytics::Application
                Properties:
                  ApplicationCode: |
                    CREATE STRAEM a (n INTEGER);
                  Inputs: &inputs
                    - NamePrefix: S
                      InputSchema:
                        RecordFormat: {RecordFormatType: JSON}
                        RecordColumns: [{Name: n, SqlType: INTEGER}]
              Right:
                Type: AWS::KinesisAnalytics::Application
                Properties:
                  ApplicationCode: CREATE STREAM a (n INTEGER);
                  Inputs: *inputs
            """;

    @Test
    void checkAsksForASampleOfAnUndeclaredSource() throws IOException {
        Path application = file("kda.sql", """
                CREATE STREAM o (a INTEGER);
                CREATE PUMP p AS INSERT INTO o SELECT STREAM a FROM SOURCE_SQL_STREAM_001;
                """);

        Invocation.of("check", application).exits(1).tells("kda.sql:2", "--input");
        assertThat(Invocation.withInput("{\"a\":1}", "check", application, "-i", "-", "--explain")
                        .exits(0)
                        .out())
                .contains("SOURCE_SQL_STREAM_001", "ON FLINK", "is valid: 1 source, 1 stream, 1 pump");
    }

    @Test
    void checkTakesEachApplicationOfATemplateAndTheOthersTakeOne() throws IOException {
        Path template = file("two.yaml", TWO_APPLICATIONS);

        assertThat(Invocation.of("check", template).exits(1).tells("two.yaml:6").out())
                .contains("Wrong is wrong", "Right is valid");
        Invocation.of("check", template, "--application", "right").exits(0);
        Invocation.of("import", template).exits(2).tells("--application: Wrong, Right");
        assertThat(Invocation.of("import", template, "--application", "Right")
                        .exits(0)
                        .out())
                .contains("CREATE SOURCE S_001");
    }

    @Test
    void aFolderIsReadInNameOrder() throws IOException {
        file("2-pump.sql", "CREATE PUMP p AS INSERT INTO o SELECT STREAM a FROM s");
        file("1-streams.sql", "\uFEFFCREATE SOURCE s (a INTEGER); CREATE STREAM o (a INTEGER);");
        file("notes.txt", "not SQL");

        Invocation.of("check", folder).exits(0);
    }

    @Test
    void testReportsEachCase() throws IOException {
        Path script = file("t.sqltest", "!case right\n!eval 1 + 1 => 2\n!case wrong\n!eval 1 + 1 => 3\n");

        assertThat(Invocation.of("test", folder).exits(1).out())
                .contains(
                        "ok    " + script + ": right",
                        "FAIL  " + script + ": wrong",
                        script + ":4:",
                        "1 passed, 1 failed");
        Invocation.of("test", Invocation.example("taxi")).exits(0);
        Invocation.of("test", file("app.sql", "")).exits(2).tells("no .sqltest file");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"id\": 7, \"order\": {\"unit price\": 1.5}, \"it's\": \"2024-03-01T10:00:00Z\"}\n",
                "id;select;Unit Price\n7;x;1,5\n",
                "<all><one id=\"7\"><a>x</a></one><one id=\"8\"><a>y</a></one></all>"
            })
    void whatDiscoverPrintsReadsTheSampleAsDiscoveryDoes(String content) throws IOException {
        Path sample = file("sample", content);
        Path declared = file(
                "declared.sql",
                Invocation.withInput(content, "discover", "-", "--name", "s")
                        .exits(0)
                        .out());

        assertThat(Invocation.of("run", declared, "-i", sample).rows())
                .isNotEmpty()
                .isEqualTo(Invocation.of("run", file("bare.sql", "CREATE SOURCE s;"), "-i", sample)
                        .rows());
    }

    @ParameterizedTest
    @ValueSource(strings = {"run", "check", "test", "discover", "import"})
    void everyCommandHasHelpWithExamples(String command) {
        assertThat(Invocation.of().exits(0).out()).contains("  " + command + " ");
        assertThat(Invocation.of(command, "--help").exits(0).out()).contains("Examples:\n  pumphouse " + command);
    }

    @Test
    void theProgressBarShowsTheShareAndTheTimeLeft() {
        assertThat(ProgressBar.render(250_000_000, 1_000_000_000, 2))
                .isEqualTo("[######------------------]  25%  250 of 1,000 MB  6 s left");
    }
}
