package pumphouse.benchmarks.job;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Enumeration;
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
        return new SequenceInputStream(new Enumeration<InputStream>() {
            private @Nullable Lap upcoming;

            @Override
            public boolean hasMoreElements() {
                upcoming = upcoming == null ? next() : upcoming;
                return upcoming != null;
            }

            @Override
            public InputStream nextElement() {
                Lap current = requireNonNull(upcoming);
                upcoming = null;
                return new ByteArrayInputStream(current.bytes(), 0, current.length());
            }
        });
    }
}
