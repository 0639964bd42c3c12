package pumphouse.api.postgres;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run of a {@link Command}. */
interface Execution extends AutoCloseable {
    /** Empty if the command returns no rows. It may start a query, but has no effect. */
    List<Attribute> columns();

    /** The next row, with values of the classes that {@link PgType} names; null at the end. */
    @Nullable
    Object @Nullable [] next();

    /** Once there are no more rows. */
    default String tag(long rowCount) {
        return "SELECT " + rowCount;
    }

    @Override
    default void close() {}
}
