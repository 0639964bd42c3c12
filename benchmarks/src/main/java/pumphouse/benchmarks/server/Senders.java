package pumphouse.benchmarks.server;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** A few threads that send requests, each on a connection of its own. */
final class Senders {
    static final int COUNT = 4;

    private Senders() {}

    /** Runs {@code work} once on each thread, with the thread's number. */
    static CompletableFuture<Void> start(IntConsumer work) {
        return CompletableFuture.allOf(IntStream.range(0, COUNT)
                .mapToObj(sender -> CompletableFuture.runAsync(() -> work.accept(sender), Senders::onNewThread))
                .toArray(CompletableFuture[]::new));
    }

    static void onNewThread(Runnable task) {
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
    }

    /** Returns when {@link System#nanoTime} has reached {@code moment}. */
    static void waitUntil(long moment) {
        for (long left = moment - System.nanoTime(); left > 0; left = moment - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }
}
