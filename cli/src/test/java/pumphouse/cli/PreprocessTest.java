package pumphouse.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import pumphouse.api.server.Server;
import pumphouse.testkit.TestLambda;

class PreprocessTest extends WithFiles {
    private static final String READINGS = "# sensor, Fahrenheit\nattic 212\nbroken\ncellar 32\n";
    private static final String[] ROWS = {
        "{\"SENSOR\":\"attic\",\"CELSIUS\":100.0}", "{\"SENSOR\":\"cellar\",\"CELSIUS\":0.0}"
    };

    private static final String DEFINITION = """
            ApplicationName: doubled
            ApplicationCode: |
              CREATE STREAM DESTINATION_SQL_STREAM (n INTEGER);
              CREATE PUMP p AS INSERT INTO DESTINATION_SQL_STREAM SELECT STREAM n FROM SOURCE_SQL_STREAM_001;
            Inputs:
              - NamePrefix: SOURCE_SQL_STREAM
                InputProcessingConfiguration:
                  InputLambdaProcessor: {ResourceARN: "arn:aws:lambda:eu-west-1:000000000000:function:the-function"}
                InputSchema:
                  RecordColumns: [{Name: N, SqlType: INTEGER, Mapping: $.n}]
                  RecordFormat: {RecordFormatType: JSON, MappingParameters: {JSONMappingParameters: {RecordRowPath: $}}}
            """;

    @Test
    void theManualsPythonHandlerRunsUnchanged() throws IOException {
        file("lambda_function.py", fromTheManual("python"));
        Path readings = file("readings.txt", READINGS);
        Path application = file("app.sql", fromTheManual("sql"));

        Invocation.of("run", application, "--input", readings)
                .exits(3)
                .prints(ROWS)
                .tells("readings.txt:3", "ProcessingFailed");
        Invocation.withInput(READINGS, "run", application, "--input", "-")
                .exits(3)
                .prints(ROWS);
    }

    @Test
    void columnsAreDiscoveredFromTheAnswers() throws IOException {
        Files.writeString(Files.createDirectory(folder.resolve("src")).resolve("app.py"), fromTheManual("python"));
        Path application =
                file("app.sql", "CREATE SOURCE readings WITH (preprocess = 'python:src/app.lambda_handler');");

        Invocation.of("run", application, "--input", file("readings.txt", "attic 213.8\n"), "--format", "csv")
                .exits(0)
                .prints("sensor,celsius", "attic,101.0");
    }

    @Test
    void aHandlerThatFailsEndsTheRunWithItsOwnWords() throws IOException {
        file("lambda_function.py", "def lambda_handler(event, context):\n    float('warm')\n");

        Invocation.of("run", file("app.sql", fromTheManual("sql")), "--input", file("readings.txt", "attic warm\n"))
                .exits(1)
                .tells("The records of READINGS cannot be preprocessed", "could not convert string to float: 'warm'");
    }

    @Test
    void aDefinitionsLambdaIsCalledOnlyWhereTheCommandLineSays() throws IOException {
        Path definition = file("app.yaml", DEFINITION);
        Path records = file("records.json", "{\"n\":\n1}{\"n\":2}");
        try (TestLambda lambda = TestLambda.forEachRecord((record, answer) -> answer.put("result", "Ok")
                .put("data", TestLambda.textOf(record).repeat(2).getBytes(StandardCharsets.UTF_8)))) {
            Invocation.of("run", definition, "--input", records)
                    .exits(0)
                    .prints("{\"N\":1}", "{\"N\":2}")
                    .tells("The Lambda the-function is not called");
            for (String said : List.of("--preprocessed", "--lambda=none")) {
                Invocation run = Invocation.of("run", definition, "--input", records, said)
                        .prints("{\"N\":1}", "{\"N\":2}");
                assertThat(run.err()).doesNotContain("warning");
            }
            Invocation.of("run", definition, "--input", records, "--lambda", "the-function=" + lambda.url())
                    .exits(0)
                    .prints("{\"N\":1}", "{\"N\":1}", "{\"N\":2}", "{\"N\":2}");
            assertThat(lambda.events()).hasSize(1);
        }
    }

    @Test
    void anApplicationFromTheNetworkMayRunNoCommand() throws IOException {
        try (Server server = Server.start(folder.resolve("data"), InstantSource.system())) {
            Invocation.of("deploy", file("app.sql", fromTheManual("sql")), "--server", server.address())
                    .exits(1)
                    .tells("cannot run a command");
        }
    }

    private static String fromTheManual(String language) throws IOException {
        Matcher block = Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(Files.readString(Invocation.ROOT.resolve("docs/connectors/preprocess.md")));
        assertThat(block.find()).isTrue();
        return block.group(1);
    }
}
