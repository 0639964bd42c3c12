package pumphouse.store;

import java.io.Closeable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One server's advisory locks in PostgreSQL. They belong to one session, so they are all lost together: when the server dies,
 * when PostgreSQL does, or when {@link #check} has not been called for half a minute. A holder that is cut off learns of it
 * before that. Any thread may call any method.
 */
public final class StoreLocks implements Closeable {
    private static final int ANSWER_MILLIS = 10_000;

    private final Store store;
    private final Set<String> held = new HashSet<>();
    private @Nullable Connection session;

    public StoreLocks(Store store) {
        this.store = store;
    }

    /** Whether it has the lock, now or from before. After a {@link StoreException} it has none. */
    public synchronized boolean tryLock(String name) {
        if (!held.contains(name) && ask("pg_try_advisory_lock(hashtextextended(?, 0))", name)) {
            held.add(name);
        }
        return held.contains(name);
    }

    public synchronized void unlock(String name) {
        try {
            if (held.remove(name)) {
                ask("pg_advisory_unlock(hashtextextended(?, 0))", name);
            }
        } catch (StoreException lost) {
            // The lock has gone with its session.
        }
    }

    /** Keeps the locks, or throws a {@link StoreException} if they are lost. */
    public synchronized void check() {
        ask("true");
    }

    @Override
    public synchronized void close() {
        Optional.ofNullable(session).ifPresent(Jdbc::discard);
        session = null;
        held.clear();
    }

    private boolean ask(String condition, Object... parameters) {
        try {
            if (session == null) {
                session = store.database().connectWriter();
                session.setNetworkTimeout(Runnable::run, ANSWER_MILLIS);
                Jdbc.run(session, "SET idle_session_timeout = '30s'");
            }
            return !Jdbc.texts(session, "SELECT 1 WHERE " + condition, parameters)
                    .isEmpty();
        } catch (SQLException failure) {
            close();
            throw new StoreException(failure);
        }
    }
}
