package pumphouse.cli;

import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import pumphouse.engine.spread.Cut;
import pumphouse.runtime.application.Application;
import pumphouse.sql.Explain;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.text.SqlException;

/** {@code pumphouse check}. */
@Command(
        name = "check",
        header = "Compile an application, and report what is wrong with it.",
        customSynopsis = "pumphouse check APP [OPTION...]",
        description =
                "%nNeeds no credentials, and reads files only for the columns that the application does not declare."
                        + " Checks each application of a template.%n",
        sortOptions = false,
        footer = """

                Examples:
                  pumphouse check examples/traffic --explain
                  pumphouse check kda.sql --input sample.json
                  pumphouse check template.yaml --parameter Stage=prod""")
final class CheckCommand extends Subcommand {
    @Mixin
    ApplicationOptions applicationOptions = new ApplicationOptions();

    @Option(names = "--explain", description = "Print the plan, and how it would be divided on Flink.")
    boolean explain;

    @Mixin
    InputOptions inputOptions = new InputOptions();

    @Override
    protected int run(Terminal terminal) throws IOException {
        List<Application> applications = applicationOptions.readAll();
        int status = ExitStatus.DONE;
        for (Application application : applications) {
            try {
                check(application, terminal);
            } catch (SqlException wrong) {
                if (applications.size() > 1) {
                    terminal.print(application.name() + " is wrong:");
                }
                status = Math.max(status, new Failures(terminal).report(wrong));
            }
        }
        return status;
    }

    private void check(Application application, Terminal terminal) throws IOException {
        Plan plan = inputOptions.compile(application, terminal).plan();
        if (explain) {
            terminal.print(Explain.of(plan) + Cut.explain(plan).stripTrailing());
        }
        int pumps = plan.streams().stream()
                .mapToInt(stream -> stream.pumps().size())
                .sum();
        terminal.print("%s is valid: %s, %s, %s, %s"
                .formatted(
                        application.name(),
                        RunOutput.count(plan.sources().size(), "source"),
                        RunOutput.count(plan.streams().size(), "stream"),
                        RunOutput.count(pumps, "pump"),
                        RunOutput.count(plan.sinks().size(), "sink")));
    }
}
