package pumphouse.sql;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** Lends a stack of a known size to a recursion, so that how deep it may go does not depend on who calls it. */
public final class DeepStack {
    /** Memory is taken only for the part that is used. */
    private static final long BYTES = 512L << 20;

    private DeepStack() {}

    /** Does the work on a thread of its own while the caller waits. Whatever it throws is thrown here. */
    public static <T> T call(Supplier<T> work) {
        try {
            return CompletableFuture.supplyAsync(work, task -> new Thread(null, task, "deep-stack", BYTES).start())
                    .join();
        } catch (CompletionException failure) {
            if (failure.getCause() instanceof Error error) {
                throw error;
            }
            throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
        }
    }
}
