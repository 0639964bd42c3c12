package pumphouse.log;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** For threads that may block on the log. */
public final class Writes {
    private Writes() {}

    /** Waits for a write, and throws the log's own exception rather than a wrapper. */
    public static <T> T await(CompletableFuture<T> write) {
        try {
            return write.join();
        } catch (CompletionException wrapper) {
            throw wrapper.getCause() instanceof RuntimeException cause ? cause : wrapper;
        }
    }
}
