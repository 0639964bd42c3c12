package pumphouse.connectors.lambda;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import pumphouse.connectors.Option;
import pumphouse.connectors.OptionType;
import pumphouse.connectors.Settings;
import pumphouse.connectors.aws.AwsOptions;

/** What an option such as {@code preprocess} names: a function in AWS, a URL, a Python handler or a command. */
public record FunctionTarget(String text) {
    public static final OptionType<FunctionTarget> TYPE = new OptionType<>(
            "a Lambda's name or ARN, a URL, python:HANDLER or a command",
            text -> Optional.of(new FunctionTarget(text.strip())).filter(FunctionTarget::isWellFormed));

    /** As a stand-in, it says that records have been preprocessed already. */
    public static final String NONE = "none";

    private static final Pattern IN_AWS =
            Pattern.compile("(?:arn:[\\w:-]+:function:)?([\\w.-]{1,128})(?::[\\w$-]{1,128})?");
    private static final String PYTHON = "python:";

    /** The function's name without its ARN or qualifier, if it is one in AWS. */
    public Optional<String> nameInAws() {
        return Optional.of(IN_AWS.matcher(text))
                .filter(name -> !text.startsWith(PYTHON) && name.matches())
                .map(name -> name.group(1));
    }

    /** Refuses a command where the application may run none. */
    static void check(Settings settings, Option<FunctionTarget> option) {
        AwsOptions.check(settings);
        FunctionTarget target = settings.get(option);
        if (target.nameInAws().isEmpty() && !target.isUrl()) {
            var unused = settings.folderForCommand(option);
        }
    }

    /** Empty if its stand-in is {@link #NONE}. */
    static Optional<Invoker> open(Settings settings, Option<FunctionTarget> option, Duration patience)
            throws IOException {
        FunctionTarget named = settings.get(option);
        Optional<String> standIn = named.nameInAws().flatMap(settings::standIn);
        if (standIn.isEmpty()) {
            return Optional.of(named.open(settings, () -> settings.folderForCommand(option), patience));
        }
        return standIn.get().equals(NONE)
                ? Optional.empty()
                : Optional.of(new FunctionTarget(standIn.get()).open(settings, () -> Path.of(""), patience));
    }

    private Invoker open(Settings settings, Supplier<Path> folder, Duration patience) throws IOException {
        if (nameInAws().isPresent()) {
            return new ApiInvoker(settings, text, patience);
        }
        if (isUrl()) {
            return new UrlInvoker(URI.create(text), patience);
        }
        return text.startsWith(PYTHON)
                ? CommandInvoker.ofPython(text.substring(PYTHON.length()), folder.get(), patience)
                : new CommandInvoker(List.of("sh", "-c", text), folder.get(), patience);
    }

    private boolean isUrl() {
        return text.matches("(?is)https?://.*");
    }

    private boolean isWellFormed() {
        if (isUrl()) {
            return OptionType.URL.reader().apply(text).isPresent();
        }
        if (text.startsWith(PYTHON)) {
            return text.matches(PYTHON + ".+\\.\\w+");
        }
        return text.startsWith("arn:") ? nameInAws().isPresent() : !text.isEmpty();
    }
}
