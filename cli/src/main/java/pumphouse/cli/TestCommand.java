package pumphouse.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import pumphouse.runtime.application.UsageException;
import pumphouse.runtime.script.Script;
import pumphouse.runtime.script.ScriptCase;

/** {@code pumphouse test}. */
@Command(
        name = "test",
        header = "Run SQL test scripts, on a clock that they move.",
        customSynopsis = "pumphouse test PATH...",
        description = """

                A script holds SQL, and directives that start with '!' and go on over indented lines:

                  !case NAME                            Start a case; what is above the first begins them all
                  !application PATH [NAME]              Load an application
                  !parameter NAME=VALUE                 Give a CloudFormation parameter
                  !reference TABLE                      Give a table's file in the lines below
                  !shards SOURCE COUNT                  Divide a source into shards
                  !at TIME [directive]                  Move the clock
                  !put STREAM [shard=N] [key=K] RECORD  Put records, one a line
                  !record STREAM                        Put the lines below as one record
                  !restart, !outage TIME, !end          Restart; be down until then; end the input
                  !expect STREAM (VALUE, ...) [at TIME] Expect the next rows, or 'nothing'
                  !error 'NAME' ['TEXT']                Expect the next row of error_stream
                  !refused CODE, !warning CODE          Expect this of the compiler
                  !eval EXPRESSION => VALUE [TYPE]      Check constant expressions, one a line
                """,
        footer = """

                Examples:
                  pumphouse test examples
                  pumphouse test examples/traffic/traffic.sqltest""")
final class TestCommand extends Subcommand {
    @Parameters(arity = "1..*", paramLabel = "PATH", description = "A .sqltest file, or a folder to search for them.")
    List<Path> paths = new ArrayList<>();

    private int passed;
    private int failed;

    @Override
    protected int run(Terminal terminal) throws IOException {
        List<Path> scripts = new ArrayList<>();
        for (Path path : paths) {
            scripts.addAll(scriptsAt(path));
        }
        for (Path script : scripts) {
            for (ScriptCase each : Script.read(script)) {
                run(each, terminal);
            }
        }
        terminal.print(passed + " passed, " + failed + " failed");
        return failed == 0 ? ExitStatus.DONE : ExitStatus.FAILED;
    }

    private void run(ScriptCase each, Terminal terminal) {
        String verdict;
        try {
            each.run(List.of());
            passed++;
            verdict = "ok    " + each.title();
        } catch (IOException | RuntimeException failure) {
            failed++;
            verdict =
                    "FAIL  " + each.title() + "\n" + Failures.describe(failure).indent("FAIL  ".length());
        }
        terminal.print(verdict);
    }

    private static List<Path> scriptsAt(Path path) throws IOException {
        if (!Files.exists(path)) {
            throw new UsageException("There is no file or folder " + path + ".");
        }
        List<Path> scripts = Script.findAll(path);
        if (scripts.isEmpty()) {
            throw new UsageException("There is no " + Script.EXTENSION + " file at " + path + ".");
        }
        return scripts;
    }
}
