package pumphouse.runtime.files;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.Decoded;

/** Reads each pipe on a thread of its own, so that the application's clock can move while they are quiet. */
final class Pipes implements AutoCloseable {
    private final BlockingQueue<Event> events = new ArrayBlockingQueue<>(4);
    private final List<Thread> readers = new ArrayList<>();
    private int open;

    /** What one source's pipe gave. */
    record Delivery(String source, Decoded records) {}

    /** A delivery, a failure, or with neither the end of a pipe. */
    private record Event(
            @Nullable Delivery delivery, @Nullable Throwable failure) {}

    void start(String source, OpenRecords records) {
        Thread reader = new Thread(() -> read(source, records), "pipe of " + source);
        // A read from a pipe cannot be interrupted, and must not keep the process alive.
        reader.setDaemon(true);
        readers.add(reader);
        open++;
        reader.start();
    }

    private void read(String source, OpenRecords records) {
        try {
            Throwable failure = null;
            try (records) {
                for (Decoded decoded = records.next(); decoded != null; decoded = records.next()) {
                    events.put(new Event(new Delivery(source, decoded), null));
                }
            } catch (IOException | RuntimeException | Error e) {
                failure = e;
            }
            events.put(new Event(null, failure));
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    boolean anyOpen() {
        return open > 0;
    }

    /** The next delivery; null if a pipe ended instead, or nothing came in time. Throws what a reader threw. */
    @Nullable
    Delivery poll(long millis) throws IOException {
        Event event;
        try {
            event = events.poll(millis, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while waiting for a pipe");
        }
        if (event == null) {
            return null;
        }
        if (event.failure() instanceof IOException failure) {
            throw failure;
        } else if (event.failure() instanceof RuntimeException failure) {
            throw failure;
        } else if (event.failure() instanceof Error failure) {
            throw failure;
        }
        if (event.delivery() == null) {
            open--;
        }
        return event.delivery();
    }

    @Override
    public void close() {
        readers.forEach(Thread::interrupt);
    }
}
