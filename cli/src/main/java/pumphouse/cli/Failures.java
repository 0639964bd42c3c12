package pumphouse.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import picocli.CommandLine;
import pumphouse.formats.InputException;
import pumphouse.rows.RowException;
import pumphouse.runtime.application.UsageException;
import pumphouse.runtime.script.ScriptFailure;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.SqlException;

/** Turns whatever a command throws into a message and an exit status. */
final class Failures {
    /** Java has no type for it, only the system's words: those of POSIX, and of Windows. */
    private static final Set<String> CLOSED_PIPE =
            Set.of("Broken pipe", "The pipe is being closed", "The pipe has been ended");

    private final Terminal terminal;

    Failures(Terminal terminal) {
        this.terminal = terminal;
    }

    int report(Throwable thrown) {
        Throwable failure = thrown instanceof UncheckedIOException ? requireNonNull(thrown.getCause()) : thrown;
        // Whoever was reading, such as head, has all that it wants.
        if (failure instanceof IOException && CLOSED_PIPE.contains(String.valueOf(failure.getMessage()))) {
            return ExitStatus.DONE;
        }
        if (failure instanceof SqlException wrong) {
            terminal.tell(wrong.getMessage());
            boolean onCommandLine = wrong.diagnostic().span().text().name().equals(FileOptions.COMMAND_LINE);
            return onCommandLine ? ExitStatus.WRONG_USAGE : ExitStatus.FAILED;
        }
        terminal.tell("pumphouse: " + describe(failure));
        return failure instanceof UsageException ? ExitStatus.WRONG_USAGE : ExitStatus.FAILED;
    }

    int reportUsage(CommandLine.ParameterException failure) {
        CommandLine.Model.CommandSpec command = failure.getCommandLine().getCommandSpec();
        String message = failure.getMessage();
        List<String> unknown = failure.getCommandLine().getUnmatchedArguments();
        if (failure instanceof CommandLine.UnmatchedArgumentException unmatched) {
            unknown = unmatched.getUnmatched();
        }
        if (!unknown.isEmpty()) {
            message = describeUnknown(unknown.get(0), command);
        }
        terminal.tell("pumphouse: %s\nSee '%s --help'.".formatted(message, command.qualifiedName()));
        return ExitStatus.WRONG_USAGE;
    }

    static String describe(Throwable failure) {
        if (failure instanceof NoSuchFileException missing) {
            return missing.getFile() + ": no such file or folder";
        }
        if (failure instanceof AccessDeniedException denied) {
            return denied.getFile() + ": permission denied";
        }
        if (failure instanceof InvalidPathException invalid) {
            return invalid.getInput() + ": no file can have this name";
        }
        if (failure instanceof OutOfMemoryError) {
            return "Out of memory. Give Java more, as in JAVA_OPTS=-Xmx8g.";
        }
        if (failure instanceof IOException
                || failure instanceof InputException
                || failure instanceof RowException
                || failure instanceof UsageException
                || failure instanceof SqlException
                || failure instanceof ScriptFailure) {
            return String.valueOf(failure.getMessage());
        }
        if (System.getenv("PUMPHOUSE_TRACE") == null) {
            return "This is a fault in Pumphouse: " + failure + "\nSet PUMPHOUSE_TRACE=1 for the details to report.";
        }
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        return trace.toString();
    }

    private static String describeUnknown(String word, CommandLine.Model.CommandSpec command) {
        if (word.startsWith("-")) {
            String option = word.split("=", 2)[0];
            return "There is no option " + option + "."
                    + suggestion(option, command.optionsMap().keySet());
        }
        if (command.subcommands().isEmpty()) {
            boolean takesInput = command.optionsMap().containsKey("--input");
            return "Did not expect '%s'.%s".formatted(word, takesInput ? " Did you mean --input " + word + "?" : "");
        }
        return "There is no command " + word + "."
                + suggestion(word, command.subcommands().keySet());
    }

    static String suggestion(String word, Collection<String> known) {
        return Wording.closest(word, known)
                .map(match -> " Did you mean " + match + "?")
                .orElse("");
    }
}
