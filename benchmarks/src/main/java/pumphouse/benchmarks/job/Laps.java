package pumphouse.benchmarks.job;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One unbroken stream of events, handed out in laps of equal size, and the stopwatch for each.
 *
 * <p>A lap's time runs from when it is handed out until the next is asked for, so generating it is never counted. A
 * contender runs one query over all the laps: the later ones find its code compiled and its state at full size.
 */
public final class Laps {
    private final Events events;
    private final int count;
    private final Lap lap;
    private final List<Long> nanos = new ArrayList<>();
    private int handedOut;
    private long startedAt;

    Laps(Events events, int count, int eventsEach) {
        this.events = events;
        this.count = count;
        lap = new Lap(eventsEach);
    }

    public long totalEvents() {
        return (long) count * lap.events();
    }

    /** Ends the current lap and starts the next, which overwrites it. Null after the last. */
    public @Nullable Lap next() {
        if (nanos.size() < handedOut) {
            nanos.add(System.nanoTime() - startedAt);
        }
        if (handedOut == count) {
            return null;
        }
        lap.fill(events, (long) handedOut++ * lap.events());
        startedAt = System.nanoTime();
        return lap;
    }

    /** How long each finished lap took. */
    public List<Long> nanos() {
        return List.copyOf(nanos);
    }

    /** All the laps as one stream of bytes. */
    public InputStream open() {
        return new InputStream() {
            private InputStream current = InputStream.nullInputStream();

            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                return unread().read(buffer, offset, length);
            }

            @Override
            public int read() throws IOException {
                return unread().read();
            }

            /** Readers take a stream with nothing available for a quiet pipe, and stop reading ahead. */
            @Override
            public int available() throws IOException {
                return current.available();
            }

            private InputStream unread() throws IOException {
                Lap following = current.available() == 0 ? next() : null;
                if (following != null) {
                    current = new ByteArrayInputStream(following.bytes(), 0, following.length());
                }
                return current;
            }
        };
    }
}
