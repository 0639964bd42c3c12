package pumphouse.testkit;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.function.Executable;
import org.opentest4j.TestAbortedException;

/** Waits for something that another thread or process does. The deadline only ends a test that would hang. */
public final class Eventually {
    private static final Duration DEADLINE = Duration.ofMinutes(2);
    private static final Duration PAUSE = Duration.ofMillis(25);

    private Eventually() {}

    /** Runs {@code assertions} until they throw nothing. At the deadline it fails with what they last threw. */
    public static void passes(Executable assertions) {
        long deadline = System.nanoTime() + DEADLINE.toNanos();
        while (true) {
            try {
                assertions.execute();
                return;
            } catch (TestAbortedException skip) {
                throw skip;
            } catch (Throwable failure) {
                if (System.nanoTime() > deadline) {
                    throw new AssertionError("Still failing after " + DEADLINE + ": " + failure, failure);
                }
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        }
    }
}
