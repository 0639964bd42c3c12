package pumphouse.cli;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Stack;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import pumphouse.runtime.application.UsageException;
import pumphouse.runtime.files.Archive;
import pumphouse.runtime.files.Input;

/**
 * A file on the command line, written {@code FILE} or {@code NAME=FILE}.
 *
 * @param file a path, or {@code -} for standard input
 */
public record FileArgument(@Nullable String name, String file) {
    private static final String STANDARD_INPUT = "-";

    /** A path that exists is never split, whatever it holds. */
    public static FileArgument parse(String text, @Nullable String defaultName) {
        int equals = text.indexOf('=');
        return equals <= 0 || new File(text).exists()
                ? new FileArgument(defaultName, text)
                : new FileArgument(text.substring(0, equals), text.substring(equals + 1));
    }

    /**
     * The files that a pattern in its last part stands for, in the order of their names; or else itself. No shell expands
     * the pattern in {@code trips=*.csv}.
     */
    private List<FileArgument> expanded() {
        File pattern = new File(file);
        File folder = pattern.getParentFile();
        String[] names = requireNonNullElse(folder, new File(".")).list();
        if (names == null || pattern.exists() || !pattern.getName().matches(".*[*?].*")) {
            return List.of(this);
        }
        String quoted = Pattern.quote(pattern.getName());
        Pattern wanted = Pattern.compile(quoted.replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q"));
        List<FileArgument> found = Stream.of(names)
                .filter(each -> !each.startsWith(".") && wanted.matcher(each).matches())
                .sorted()
                .map(each -> new FileArgument(name, new File(folder, each).getPath()))
                .toList();
        return found.isEmpty() ? List.of(this) : found;
    }

    boolean isStandardInput() {
        return file.equals(STANDARD_INPUT);
    }

    Path path() {
        return isStandardInput() ? Terminal.STANDARD_INPUT : Path.of(file);
    }

    /** Empty unless it is a raw archive, or one of its files. */
    Optional<Input> toArchive() throws IOException {
        return isStandardInput() || !Files.exists(path()) ? Optional.empty() : Archive.at(path());
    }

    public Input toInput(Terminal terminal) {
        if (isStandardInput()) {
            return terminal.in();
        }
        if (!Files.exists(path())) {
            throw new UsageException("There is no file " + file + ".");
        }
        if (Files.isDirectory(path())) {
            throw new UsageException("%s is a folder. Name its files, as in %s.".formatted(file, path().resolve("*")));
        }
        return Input.of(path());
    }

    /** Takes all the files that follow an option, so that {@code --input trips=a.csv b.csv} gives both to one source. */
    static final class Several implements CommandLine.IParameterConsumer {
        @Override
        public void consumeParameters(
                Stack<String> words, CommandLine.Model.ArgSpec option, CommandLine.Model.CommandSpec command) {
            if (words.isEmpty() || isOption(words.peek())) {
                throw new CommandLine.ParameterException(
                        command.commandLine(),
                        "Expected a file after " + ((CommandLine.Model.OptionSpec) option).longestName() + ".");
            }
            List<FileArgument> files = option.getValue();
            String name = null;
            do {
                FileArgument file = parse(words.pop(), name);
                files.addAll(file.expanded());
                name = file.name();
            } while (!words.isEmpty() && !isOption(words.peek()) && !mustBeApplication(words, command));
        }

        private static boolean isOption(String word) {
            return word.startsWith("-") && !word.equals(STANDARD_INPUT);
        }

        /** The application may also come last, after the files. */
        private static boolean mustBeApplication(List<String> words, CommandLine.Model.CommandSpec command) {
            return words.size() == 1
                    && command.positionalParameters().get(0).stringValues().isEmpty();
        }
    }
}
