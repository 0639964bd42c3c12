package pumphouse.cli;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import pumphouse.definitions.Definitions;
import pumphouse.definitions.ImportedApplication;
import pumphouse.runtime.application.Application;
import pumphouse.runtime.application.UsageException;

/** {@code pumphouse import}. */
@Command(
        name = "import",
        header = "Print an AWS definition as Pumphouse SQL.",
        customSynopsis = "pumphouse import APP [OPTION...]",
        description =
                "%nHere APP must be a definition. The other commands take one as it is: import it to edit it as SQL.%n",
        sortOptions = false,
        footer = """

                Examples:
                  pumphouse import template.yaml --parameter Stage=prod > app.sql
                  pumphouse import describe-application.json""")
final class ImportCommand extends Subcommand {
    @Mixin
    ApplicationOptions options = new ApplicationOptions();

    @Override
    protected int run(Terminal terminal) throws IOException {
        if (!Definitions.looksLikeDefinition(options.path)) {
            throw new UsageException("There is no AWS definition, in JSON or YAML, at " + options.path + ".");
        }
        List<ImportedApplication> all = Definitions.read(options.path, options.parameters);
        ImportedApplication chosen = Application.choose(all, ImportedApplication::name, options.name);
        chosen.warnings().forEach(warning -> terminal.tell("warning: " + warning.render()));
        if (terminal.outIsScreen()) {
            terminal.print(chosen.sql().replace("\r\n", "\n").stripTrailing());
        } else {
            terminal.out().write(chosen.sql().getBytes(StandardCharsets.UTF_8));
        }
        return ExitStatus.DONE;
    }
}
