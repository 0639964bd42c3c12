package pumphouse.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static pumphouse.cli.Invocation.example;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The examples on their own samples, as their READMEs run them. */
class ExamplesTest extends WithFiles {
    private static final Path TEMPLATE = example("traffic/aws/template.yaml");
    private static final Path EVENTS = example("traffic/aws/sample.jsonl");

    @Test
    void theJamAppearsAndDissolves() {
        runNative("jams")
                .exits(0)
                .prints("ID,STATE,MESSAGE", "101,firing,Jam at Kennedytunnel", "101,resolved,Kennedytunnel is clear");
    }

    @Test
    void bothFormsOfTrafficGiveTheSameSpeeds() {
        Invocation aws = Invocation.of(
                "run", TEMPLATE, "-i", EVENTS, "--rowtime", "observed", "--rowtime-unit", "s", "--format", "csv");

        assertThat(withoutTimes(aws.exits(0))).hasSize(17).isEqualTo(withoutTimes(runNative("speeds")));
    }

    @Test
    void anImportedDefinitionGivesTheSameRows() throws IOException {
        Path imported = file(
                "imported.sql",
                Invocation.of("import", TEMPLATE, "--parameter", "JamSpeed=60")
                        .exits(0)
                        .out());

        for (String output : List.of("SPEEDS", "JAMS")) {
            assertThat(Invocation.of(
                                    "run",
                                    imported,
                                    "-i",
                                    EVENTS,
                                    "-o",
                                    output,
                                    "--reference",
                                    example("traffic/places.tsv"))
                            .rows())
                    .isNotEmpty()
                    .isEqualTo(Invocation.of("run", TEMPLATE, "-i", EVENTS, "-o", output, "--parameter", "JamSpeed=60")
                            .rows());
        }
    }

    @Test
    void badRequestsRaiseAnAlert() {
        Invocation run = Invocation.of(
                "run", example("web-status"), "-i", example("web-status/sample.log"), "-o", "bad_requests");

        assertThat(run.exits(0).out()).contains("12 of 18 requests failed", "resolved");
    }

    @Test
    void ridesThatLeaveNewYorkAreDropped() throws IOException {
        assertThat(Invocation.of("run", example("taxi"), "-i", example("taxi/sample.csv"), "-o", "rides")
                        .rows())
                .hasSize(4);
    }

    private static Invocation runNative(String output) {
        List<Object> arguments =
                new ArrayList<>(List.of("run", example("traffic"), "-o", output, "--format", "csv", "--input"));
        IntStream.range(0, 6).forEach(minute -> arguments.add(example("traffic/sample/080" + minute + ".xml")));
        return Invocation.of(arguments.toArray());
    }

    private static List<String> withoutTimes(Invocation run) {
        return run.out().lines().map(line -> line.substring(line.indexOf(','))).toList();
    }
}
