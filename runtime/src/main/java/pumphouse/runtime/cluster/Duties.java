package pumphouse.runtime.cluster;

import java.io.Closeable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import pumphouse.runtime.server.ApplicationException;
import pumphouse.store.StoreException;
import pumphouse.store.StoreLocks;

/**
 * Work that one server at a time does, whichever has its advisory lock.
 *
 * <p>A lock only keeps servers out of each other's way. What makes the work exact is that every write says what it expects
 * to replace, so a server that has lost a lock and does not know yet can harm nothing.
 */
final class Duties implements Closeable {

    private static final System.Logger LOGGER = System.getLogger(Duties.class.getName());
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

    private final StoreLocks locks;
    private final String prefix;
    private final Map<String, Held> held = new ConcurrentHashMap<>();

    /** The locks that a thread of this server has taken for one task. PostgreSQL would give them to another thread too. */
    private final Set<String> borrowed = ConcurrentHashMap.newKeySet();

    private volatile @Nullable String problem;
    private boolean closed;

    /** It has threads of its own. */
    interface Duty {
        /** Returns once it writes no more. */
        void stop();
    }

    /** A duty that is running is replaced when {@code version} is no longer equal. */
    record Wanted(Object version, Supplier<Duty> start) {}

    private record Held(Object version, Duty duty) {}

    /** {@code prefix} tells this cluster's locks from another's. */
    Duties(StoreLocks locks, String prefix) {
        this.locks = locks;
        this.prefix = prefix + "/";
    }

    /** Runs those of {@code wanted} whose locks it has or can get, and no others. It must be called every few seconds. */
    synchronized void keep(Map<String, Wanted> wanted) {
        try {
            locks.check();
            for (String name : List.copyOf(held.keySet())) {
                if (!wanted.containsKey(name)) {
                    stop(name);
                    locks.unlock(prefix + name);
                }
            }
            problem = null;
            wanted.forEach(this::keep);
        } catch (StoreException lost) {
            problem = lost.getMessage();
            List.copyOf(held.keySet()).forEach(this::stop);
        }
    }

    /** Those that this server runs now. */
    <T> List<T> running(Class<T> kind) {
        return held.values().stream()
                .map(Held::duty)
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }

    /** Why this server can hold no lock. */
    Optional<String> problem() {
        return Optional.ofNullable(problem);
    }

    /** Does {@code task} under a lock, for which it waits. */
    <T> T inTurn(String name, Supplier<T> task) {
        if (!Patience.until(LONGEST_WAIT, () -> borrow(name))) {
            throw new ApplicationException(
                    ApplicationException.Reason.IN_USE, "Another change is still under way. Try again later");
        }
        try {
            return task.get();
        } finally {
            giveBack(name);
        }
    }

    /** Does {@code task} under a lock, or nothing if that is taken. */
    void ifFree(String name, Runnable task) {
        if (borrow(name)) {
            try {
                task.run();
            } finally {
                giveBack(name);
            }
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        List.copyOf(held.keySet()).forEach(this::stop);
        locks.close();
    }

    private void keep(String name, Wanted wanted) {
        boolean isOurs = !closed && !borrowed.contains(name) && locks.tryLock(prefix + name);
        Held current = held.get(name);
        if (current != null && !(isOurs && current.version.equals(wanted.version))) {
            stop(name);
        }
        if (isOurs && !held.containsKey(name)) {
            try {
                held.put(name, new Held(wanted.version, wanted.start.get()));
            } catch (RuntimeException failure) {
                // Another server may do better, and the other duties must not wait for this one.
                locks.unlock(prefix + name);
                LOGGER.log(System.Logger.Level.WARNING, "Could not take up " + name + ": " + failure.getMessage());
            }
        }
    }

    private synchronized boolean borrow(String name) {
        return !held.containsKey(name)
                && !borrowed.contains(name)
                && locks.tryLock(prefix + name)
                && borrowed.add(name);
    }

    private synchronized void giveBack(String name) {
        locks.unlock(prefix + name);
        borrowed.remove(name);
    }

    private void stop(String name) {
        Optional.ofNullable(held.remove(name)).ifPresent(running -> running.duty.stop());
    }
}
