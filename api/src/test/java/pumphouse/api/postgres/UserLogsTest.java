package pumphouse.api.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pumphouse.api.server.Server;

/** Runs the commands in the README of examples/user-logs with the real curl and psql, changing only the ports. */
class UserLogsTest {
    private static final Path ROOT = Path.of(System.getProperty("pumphouse.root"));

    @TempDir
    Path folder;

    @Test
    void thePipelineWorksAsItIsWritten() throws IOException, InterruptedException {
        assumeTrue(Stream.of("sh", "curl", "psql").allMatch(UserLogsTest::isInstalled), "needs sh, curl and psql");
        List<String> commands = block("sh").lines().toList();
        String put = commands.get(1);
        String select = commands.get(3);
        Path more = Files.writeString(folder.resolve("more.json"), """
                {"records": [{"data": "{\\"key\\": \\"%s\\"}", "partition-key": "large"},
                             {"data": "{\\"key\\": \\"Jobs\\"}", "partition-key": "later"}]}
                """.formatted("x".repeat(70_000)));

        try (Server server = Server.start(folder.resolve("data"), InstantSource.system())) {
            assertThat(run(server, block("sh")))
                    .contains("CREATE SCHEMA\nCREATE MATERIALIZED VIEW\nREFRESH MATERIALIZED VIEW\n" + block("text"));

            run(server, put.replace("examples/user-logs/sample.json", "'" + more + "'"));
            assertThat(run(server, select + " --csv -P null=NULL"))
                    .endsWith("ada,Blog\nada,Pricing\ngrace,NULL\nlater,Jobs\n");

            assertThat(run(server, """
                    psql postgresql://pumphouse@127.0.0.1:5439/pumphouse -At <<'END'
                    SET enable_case_sensitive_super_attribute TO true;
                    CREATE MATERIALIZED VIEW wrong AS SELECT kinesis_dta FROM kinesis."user-logs";
                    CREATE MATERIALIZED VIEW cased AS SELECT count(p.key) AS lower, count(p.KEY) AS upper
                      FROM (SELECT json_parse(kinesis_data) AS p FROM kinesis."user-logs");
                    REFRESH MATERIALIZED VIEW cased;
                    SELECT * FROM cased;
                    DROP SCHEMA kinesis CASCADE;
                    END
                    """))
                    .contains("There is no column kinesis_dta", "^", "Did you mean", "\n3|0\nDROP SCHEMA\n");
        }
    }

    private static String block(String language) throws IOException {
        String readme = Files.readString(ROOT.resolve("examples/user-logs/README.md"));
        int start = readme.indexOf('\n', readme.indexOf("```" + language)) + 1;
        return readme.substring(start, readme.indexOf("```", start));
    }

    /** What the script printed, without the blanks at the ends of lines. */
    private String run(Server server, String script) throws IOException, InterruptedException {
        String local = script.replace("127.0.0.1:4567", server.address().getAuthority())
                .replace(":5439/", ":" + server.postgresAddress().getPort() + "/");
        Path output = folder.resolve("output");
        ProcessBuilder shell = new ProcessBuilder("sh", "-ec", local)
                .directory(ROOT.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        // No proxy, start-up file or PG variable of the developer's may have a say.
        shell.environment().keySet().retainAll(Set.of("PATH"));
        shell.environment().put("HOME", folder.toString());
        shell.environment().put("PSQLRC", folder.resolve("none").toString());
        Process process = shell.start();
        try {
            boolean succeeded = process.waitFor(2, TimeUnit.MINUTES) && process.exitValue() == 0;
            String printed = Files.readString(output).replaceAll("(?m) +$", "");
            assertThat(succeeded).as(printed).isTrue();
            return printed;
        } finally {
            process.destroyForcibly();
        }
    }

    private static boolean isInstalled(String program) {
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .anyMatch(place -> Files.isExecutable(Path.of(place, program)));
    }
}
