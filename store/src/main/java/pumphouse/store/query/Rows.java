package pumphouse.store.query;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that are fetched as they are read, by one thread at a time. */
public interface Rows extends AutoCloseable {
    List<ResultColumn> columns();

    /**
     * The next row, in the classes that {@link ResultType} names, or null after the last. It may block.
     *
     * @throws QueryException if the statement fails or is stopped, which may happen after any row
     */
    @Nullable
    Object @Nullable [] next();

    @Override
    void close();
}
