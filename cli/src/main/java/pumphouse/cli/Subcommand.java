package pumphouse.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command below {@link Pumphouse}. Its options are fields, which picocli fills. */
public abstract class Subcommand implements Callable<Integer> {
    @Spec
    @Nullable
    CommandSpec spec;

    /** Does the work, and returns an {@link ExitStatus}. */
    protected abstract int run(Terminal terminal) throws IOException;

    @Override
    public final Integer call() throws IOException {
        return run(((Pumphouse) requireNonNull(spec).root().userObject()).terminal());
    }
}
