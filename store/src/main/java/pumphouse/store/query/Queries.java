package pumphouse.store.query;

import java.io.Closeable;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import pumphouse.store.Dialect;
import pumphouse.store.Store;
import pumphouse.store.StoreException;

/** Every query of one server, whichever port it came by, so that they share one set of limits. Safe for any thread. */
public final class Queries implements Closeable {
    private static final Duration WATCH_PERIOD = Duration.ofMillis(50);

    private final Store store;
    private final Supplier<Connection> connector;
    private final QueryLimits limits;
    private final Backend backend;
    private final Semaphore turns;
    private final Set<Execution> executions = ConcurrentHashMap.newKeySet();
    private final ConcurrentLinkedQueue<Connection> idle = new ConcurrentLinkedQueue<>();
    private final ScheduledExecutorService watchdog = Executors.newSingleThreadScheduledExecutor(work -> {
        Thread thread = new Thread(work, "query-watchdog");
        thread.setDaemon(true);
        return thread;
    });
    private volatile boolean isClosed;

    public Queries(Store store) {
        this(store, QueryLimits.DEFAULT);
    }

    /** It does not open the store: the first statement does. */
    public Queries(Store store, QueryLimits limits) {
        this(store, limits, store.dialect(), store::connect);
    }

    private Queries(Store store, QueryLimits limits, Dialect dialect, Supplier<Connection> connector) {
        this.store = store;
        this.connector = connector;
        this.limits = limits;
        backend = dialect == Dialect.DUCKDB ? new DuckDbBackend() : new PostgresBackend();
        turns = new Semaphore(limits.concurrency(), true);
        long period = WATCH_PERIOD.toMillis();
        var unused = watchdog.scheduleAtFixedRate(
                () -> executions.forEach(execution -> execution.watch(WATCH_PERIOD, limits)),
                period,
                period,
                TimeUnit.MILLISECONDS);
    }

    public Store store() {
        return store;
    }

    /** Queries of another DuckDB database, guarded and limited like these, with turns of their own. */
    public Queries alongside(Supplier<Connection> duckDb) {
        return new Queries(store, limits, Dialect.DUCKDB, duckDb);
    }

    /** Never blocks. */
    public QuerySession session() {
        return new QuerySession(this, backend);
    }

    /** Stops every statement, and waits until they have let go of the store. */
    @Override
    public synchronized void close() {
        if (!isClosed) {
            isClosed = true;
            executions.forEach(execution -> execution.stop(closing()));
            turns.acquireUninterruptibly(limits.concurrency());
            turns.release(limits.concurrency());
            watchdog.shutdown();
            discardIdle();
        }
    }

    /** Waits for a turn, and opens a read-only transaction. */
    Execution begin() {
        awaitTurn();
        Execution execution;
        try {
            execution = new Execution(this, backend, connect());
        } catch (RuntimeException failure) {
            turns.release();
            throw failure;
        }
        executions.add(execution);
        if (isClosed) {
            execution.stop(closing());
        }
        return execution;
    }

    void release(Execution execution, boolean isReusable) {
        executions.remove(execution);
        if (isReusable) {
            idle.add(execution.connection());
        } else {
            discard(execution.connection());
        }
        turns.release();
    }

    private void awaitTurn() {
        try {
            if (!turns.tryAcquire(limits.queued().toMillis(), TimeUnit.MILLISECONDS)) {
                throw new QueryException(
                        QueryException.BUSY,
                        "The most queries that may run at once is " + limits.concurrency() + ". Try again");
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw closing();
        }
    }

    /** An idle connection may have been dropped by a restart of PostgreSQL, which only using it shows. */
    private Connection connect() {
        if (isClosed) {
            throw closing();
        }
        while (true) {
            Connection used = idle.poll();
            Connection connection;
            try {
                connection = used != null ? used : connector.get();
            } catch (StoreException failure) {
                throw new QueryException(QueryException.UNREACHABLE, String.valueOf(failure.getMessage()));
            }
            try {
                backend.begin(connection);
                return connection;
            } catch (SQLException failure) {
                discard(connection);
                if (used == null) {
                    throw backend.explain(failure);
                }
            }
        }
    }

    private void discardIdle() {
        idle.forEach(Queries::discard);
        idle.clear();
    }

    private static void discard(Connection connection) {
        try {
            connection.close();
        } catch (SQLException broken) {
            // The store ends its transaction either way.
        }
    }

    private static QueryException closing() {
        return new QueryException("57P01", "The server is stopping");
    }
}
