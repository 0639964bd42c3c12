package pumphouse.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import pumphouse.connectors.aws.StandIns;
import pumphouse.runtime.application.Application;
import pumphouse.runtime.application.UsageException;
import pumphouse.runtime.files.Bindings;
import pumphouse.runtime.files.Offers;
import pumphouse.runtime.files.Preprocessors;

/** The files that an application is compiled against, and runs over. */
final class InputOptions {
    @Option(
            names = {"-i", "--input"},
            paramLabel = "[SOURCE=]FILE...",
            hideParamSyntax = true,
            parameterConsumer = FileArgument.Several.class,
            description =
                    "Records for a source, or a raw archive; - is standard input. One source's files follow one another.")
    List<FileArgument> inputs = new ArrayList<>();

    @Option(
            names = "--reference",
            paramLabel = "[NAME=]FILE",
            parameterConsumer = FileArgument.Several.class,
            description = "The rows of a reference table, declared or not.")
    List<FileArgument> references = new ArrayList<>();

    @Mixin
    SourceOptions sourceOptions = new SourceOptions();

    @Mixin
    LambdaOptions lambdas = new LambdaOptions();

    @Option(names = "--preprocessed", description = "The records are as a source's function returned them: call none.")
    boolean preprocessed;

    Preprocessors preprocessors(Application application) {
        return preprocessed
                ? Preprocessors.NONE
                : Preprocessors.of(application, StandIns.NONE.withLambdas(lambdas.standIns()));
    }

    /** Compiles {@code application}, and prints its warnings. */
    Bindings compile(Application application, Terminal terminal) throws IOException {
        if (all().filter(FileArgument::isStandardInput).count() > 1) {
            throw new UsageException("Standard input can be read only once.");
        }
        Offers records = new Offers();
        for (FileArgument file : inputs) {
            records.add(file.name(), file.toArchive().orElseGet(() -> file.toInput(terminal)));
        }
        Offers tables = new Offers();
        references.forEach(file -> tables.add(file.name(), file.toInput(terminal)));
        Bindings bindings =
                Bindings.compile(application, records, tables, sourceOptions.stated(), preprocessors(application));
        bindings.plan().warnings().forEach(warning -> terminal.tell("warning: " + warning.render()));
        return bindings;
    }

    Stream<FileArgument> all() {
        return Stream.concat(inputs.stream(), references.stream());
    }
}
