package pumphouse.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import pumphouse.runtime.application.Application;
import pumphouse.runtime.application.UsageException;
import pumphouse.runtime.files.Bindings;
import pumphouse.runtime.files.Offers;

/** The files that an application is compiled against, and runs over. */
final class InputOptions {
    @Option(
            names = {"-i", "--input"},
            paramLabel = "[SOURCE=]FILE...",
            hideParamSyntax = true,
            parameterConsumer = FileArgument.Several.class,
            description = "Records for a source; - is standard input. One source's files follow one another.")
    List<FileArgument> inputs = new ArrayList<>();

    @Option(
            names = "--reference",
            paramLabel = "[NAME=]FILE",
            parameterConsumer = FileArgument.Several.class,
            description = "The rows of a reference table, declared or not.")
    List<FileArgument> references = new ArrayList<>();

    @Mixin
    SourceOptions sourceOptions = new SourceOptions();

    /** Compiles {@code application}, and prints its warnings. */
    Bindings compile(Application application, Terminal terminal) {
        if (all().filter(FileArgument::isStandardInput).count() > 1) {
            throw new UsageException("Standard input can be read only once.");
        }
        Bindings bindings = Bindings.compile(
                application, offers(inputs, terminal), offers(references, terminal), sourceOptions.stated());
        bindings.plan().warnings().forEach(warning -> terminal.tell("warning: " + warning.render()));
        return bindings;
    }

    Stream<FileArgument> all() {
        return Stream.concat(inputs.stream(), references.stream());
    }

    private static Offers offers(List<FileArgument> files, Terminal terminal) {
        Offers offers = new Offers();
        files.forEach(file -> offers.add(file.name(), file.toInput(terminal)));
        return offers;
    }
}
