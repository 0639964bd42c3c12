package pumphouse.store.query;

import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One client's statements. It holds nothing while no result is open, and several may be open at once.
 *
 * <p>{@link #cancel} and {@link #close} are for any thread and never block. The other methods block, and fail with a
 * {@link QueryException}.
 */
public final class QuerySession implements AutoCloseable {
    private static final int LONGEST_STATEMENT = 1 << 20;

    private final Queries queries;
    private final Backend backend;
    private final Set<Execution> executions = ConcurrentHashMap.newKeySet();
    private final AtomicLong cancellations = new AtomicLong();
    private volatile boolean isClosed;

    QuerySession(Queries queries, Backend backend) {
        this.queries = queries;
        this.backend = backend;
    }

    /** Checks a statement without running it. */
    public Description describe(String sql) {
        Execution execution = begin();
        try {
            return execution.work(() -> backend.describe(execution.connection(), admit(execution, sql)));
        } finally {
            execution.close();
        }
    }

    /**
     * Runs one statement that only reads.
     *
     * @param parameters for {@code $1} and on: null, of a class that {@link ResultType} names, or a list of such. A string is converted to
     *     the type that its place calls for
     */
    public QueryResult run(String sql, List<? extends @Nullable Object> parameters) {
        Execution execution = begin();
        return execution.work(() -> execute(execution, admit(execution, sql), parameters));
    }

    /** Stops every statement that is waiting, running or being read. Later ones run as usual. */
    public void cancel() {
        cancellations.incrementAndGet();
        executions.forEach(execution -> execution.stop(cancelled()));
    }

    @Override
    public void close() {
        isClosed = true;
        cancel();
    }

    /** Runs SQL of our own making, which may read the store's internal tables, under the same limits. Never for a client's. */
    public QueryResult runTrusted(String sql) {
        Execution execution = begin();
        return execution.work(() -> execute(execution, backend.translate(sql), List.of()));
    }

    private Backend.Call admit(Execution execution, String sql) throws SQLException {
        if (sql.length() > LONGEST_STATEMENT) {
            throw new QueryException(
                    QueryException.TOO_LARGE, "A statement may have at most " + LONGEST_STATEMENT + " characters");
        } else if (sql.indexOf('\0') >= 0) {
            throw new QueryException(QueryException.SYNTAX, "A statement may not hold the character U+0000");
        }
        backend.check(execution.connection(), sql);
        return backend.translate(sql);
    }

    private QueryResult execute(Execution execution, Backend.Call call, List<? extends @Nullable Object> parameters)
            throws SQLException {
        if (parameters.size() != call.parameterCount()) {
            throw new QueryException(
                    QueryException.BAD_PARAMETER,
                    "The statement takes " + call.parameterCount() + " parameters, but was given " + parameters.size());
        }
        return new QueryResult(execution, backend.execute(execution, call, parameters));
    }

    private Execution begin() {
        long cancellationsBefore = cancellations.get();
        Execution execution = queries.begin();
        executions.removeIf(Execution::isClosed);
        executions.add(execution);
        if (isClosed || cancellations.get() != cancellationsBefore) {
            execution.stop(cancelled());
        }
        return execution;
    }

    private static QueryException cancelled() {
        return new QueryException(QueryException.CANCELLED, "canceling statement due to user request");
    }
}
