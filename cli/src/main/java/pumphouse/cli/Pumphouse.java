package pumphouse.cli;

import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import pumphouse.cli.server.ServerCommands;

/** The top command, which only holds the others. */
@Command(
        name = "pumphouse",
        description = "Real-time analytics in one program: continuous SQL over streams of records.",
        versionProvider = Version.class,
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            RunCommand.class,
            CheckCommand.class,
            TestCommand.class,
            DiscoverCommand.class,
            ImportCommand.class
        },
        footer = """

                Examples:
                  pumphouse demo
                  pumphouse discover trips.csv
                  pumphouse run app.sql --input trips.csv
                  pumphouse check template.yaml
                  pumphouse test examples
                  pumphouse serve app.sql

                'pumphouse COMMAND --help' describes a command.""")
final class Pumphouse {
    private static final int HELP_WIDTH = 100;

    private final Terminal terminal;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    private Pumphouse(Terminal terminal) {
        this.terminal = terminal;
    }

    Terminal terminal() {
        return terminal;
    }

    /** Runs one command line and returns its exit status. Throws nothing. */
    static int execute(Terminal terminal, String... arguments) {
        Failures failures = new Failures(terminal);
        try {
            return commands(terminal, arguments)
                    .setOut(new PrintWriter(new OutputStreamWriter(terminal.out(), StandardCharsets.UTF_8), true))
                    .setColorScheme(CommandLine.Help.defaultColorScheme(
                            terminal.outIsScreen() ? CommandLine.Help.Ansi.AUTO : CommandLine.Help.Ansi.OFF))
                    .setUsageHelpWidth(HELP_WIDTH)
                    .setUsageHelpLongOptionsMaxWidth(HELP_WIDTH / 3)
                    .setExpandAtFiles(false)
                    .setCaseInsensitiveEnumValuesAllowed(true)
                    .setParameterExceptionHandler((failure, given) -> failures.reportUsage(failure))
                    .setExecutionExceptionHandler((failure, command, parsed) -> failures.report(failure))
                    .execute(withHelpAsOption(arguments));
        } catch (RuntimeException | VirtualMachineError | LinkageError failure) {
            return failures.report(failure);
        }
    }

    /** Each command that picocli studies delays the start, so the server's are left out when another is named. */
    static CommandLine commands(Terminal terminal, String[] arguments) {
        CommandLine commands = new CommandLine(new Pumphouse(terminal));
        if (arguments.length == 0 || !commands.getSubcommands().containsKey(arguments[0])) {
            ServerCommands.ALL.forEach(commands::addSubcommand);
        }
        return commands;
    }

    /** No arguments, or {@code help [COMMAND]}, asks for {@code --help}. */
    private static String[] withHelpAsOption(String[] arguments) {
        if (arguments.length > 0 && !arguments[0].equals("help")) {
            return arguments;
        }
        return Stream.concat(Arrays.stream(arguments).skip(1), Stream.of("--help"))
                .toArray(String[]::new);
    }
}
