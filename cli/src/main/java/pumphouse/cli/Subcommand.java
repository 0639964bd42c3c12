package pumphouse.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ParentCommand;

/** A command below {@link Pumphouse}. Its options are fields, which picocli fills. */
public abstract class Subcommand implements Callable<Integer> {
    @ParentCommand
    @Nullable
    Pumphouse parent;

    /** Does the work, and returns an {@link ExitStatus}. */
    protected abstract int run(Terminal terminal) throws IOException;

    @Override
    public final Integer call() throws IOException {
        return run(requireNonNull(parent).terminal());
    }
}
