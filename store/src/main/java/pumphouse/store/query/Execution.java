package pumphouse.store.query;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * One statement's hold on the store: a turn, a connection and a read-only transaction.
 *
 * <p>Its owner does everything through {@link #work}. Any other thread may {@link #stop} it; the watchdog then goes on
 * interrupting it until the owner lets go, since an interruption that comes between two calls to the store is lost.
 */
final class Execution {
    private static final System.Logger LOGGER = System.getLogger(Execution.class.getName());

    /** Something done with the store. */
    interface Work<T extends @Nullable Object> {
        T run() throws SQLException;
    }

    private final Queries queries;
    private final Backend backend;
    private final Connection connection;
    private final ReentrantLock working = new ReentrantLock();
    private final AtomicReference<@Nullable QueryException> stoppedBy = new AtomicReference<>();
    private @Nullable PreparedStatement statement;
    private volatile boolean isClosed;
    private Duration age = Duration.ZERO;
    private Duration worked = Duration.ZERO;

    Execution(Queries queries, Backend backend, Connection connection) {
        this.queries = queries;
        this.backend = backend;
        this.connection = connection;
    }

    Connection connection() {
        return connection;
    }

    /** A statement that lasts until the next is prepared, or this is closed. */
    PreparedStatement prepare(String sql) throws SQLException {
        closeStatement();
        statement = connection.prepareStatement(sql);
        return statement;
    }

    /** Any failure closes this, and is thrown as a {@link QueryException}. */
    <T extends @Nullable Object> T work(Work<T> work) {
        working.lock();
        boolean succeeded = false;
        try {
            throwIfStopped();
            T result = work.run();
            succeeded = true;
            return result;
        } catch (SQLException failure) {
            throwIfStopped();
            throw backend.explain(failure);
        } catch (OutOfMemoryError tooLarge) {
            throw QueryException.outOfMemory();
        } finally {
            if (!succeeded) {
                close();
            }
            working.unlock();
        }
    }

    boolean isStopped() {
        return stoppedBy.get() != null;
    }

    boolean isClosed() {
        return isClosed;
    }

    /** Makes the work in hand, or else the next, fail with {@code reason}. */
    void stop(QueryException reason) {
        stoppedBy.compareAndSet(null, reason);
    }

    /** Counts the time since the watchdog last called, and enforces a stop. */
    void watch(Duration elapsed, QueryLimits limits) {
        age = age.plus(elapsed);
        if (working.isLocked()) {
            worked = worked.plus(elapsed);
        }
        if (worked.compareTo(limits.running()) > 0) {
            stop(timedOut("ran", limits.running()));
        } else if (age.compareTo(limits.open()) > 0) {
            stop(timedOut("was kept open", limits.open()));
        }
        if (!isStopped()) {
            return;
        }
        if (working.tryLock()) {
            try {
                close();
            } finally {
                working.unlock();
            }
        } else {
            interrupt();
        }
    }

    void close() {
        working.lock();
        try {
            synchronized (this) {
                if (isClosed) {
                    return;
                }
                isClosed = true;
            }
            // An interruption may still be on its way to the connection of a stopped statement.
            boolean isReusable = !isStopped();
            stop(new QueryException(QueryException.CANCELLED, "The result is closed"));
            try {
                closeStatement();
                backend.end(connection);
            } catch (SQLException broken) {
                isReusable = false;
            }
            queries.release(this, isReusable);
        } finally {
            working.unlock();
        }
    }

    private synchronized void interrupt() {
        try {
            if (!isClosed) {
                backend.interrupt(connection);
            }
        } catch (SQLException failure) {
            LOGGER.log(System.Logger.Level.WARNING, "A query could not be stopped", failure);
        }
    }

    private void closeStatement() throws SQLException {
        if (statement != null) {
            statement.close();
        }
    }

    private void throwIfStopped() {
        QueryException reason = stoppedBy.get();
        if (reason != null) {
            throw reason;
        }
    }

    private static QueryException timedOut(String how, Duration limit) {
        return new QueryException(
                QueryException.CANCELLED,
                "The query was stopped: it " + how + " for more than " + limit.toMillis() / 1000.0 + " seconds");
    }
}
