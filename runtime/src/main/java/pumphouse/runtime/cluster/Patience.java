package pumphouse.runtime.cluster;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Waits for what another process does, of which nothing tells this one. */
final class Patience {
    private static final Duration POLL = Duration.ofMillis(100);

    private Patience() {}

    /** Returns false if {@code longest} passes first, or the thread is interrupted. */
    static boolean until(Duration longest, BooleanSupplier condition) {
        return untilPresent(longest, () -> Optional.of(condition).filter(BooleanSupplier::getAsBoolean))
                .isPresent();
    }

    static <T> Optional<T> untilPresent(Duration longest, Supplier<Optional<T>> outcome) {
        long deadline = System.nanoTime() + longest.toNanos();
        Optional<T> found = outcome.get();
        while (found.isEmpty()
                && System.nanoTime() - deadline < 0
                && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(POLL.toNanos());
            found = outcome.get();
        }
        return found;
    }
}
