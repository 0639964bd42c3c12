package pumphouse.sql.plan;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Schema;
import pumphouse.sql.expression.Expression;

/**
 * A stream that is decoded from records.
 *
 * @param columns one expression for each column of {@code schema}, over the fields of {@code layout}
 * @param eventTime null where ROWTIME is the log's time
 * @param readFields the fields of {@code layout} that a pump, a sink, a computed column or the event time needs
 */
public record Source(
        String name,
        Schema schema,
        RecordLayout layout,
        List<Expression> columns,
        @Nullable EventTime eventTime,
        Set<Integer> readFields) {
    /** How often the connector {@code http} polls, unless its option {@code every} says otherwise. */
    public static final String DEFAULT_POLL = "1 minute";

    public Source {
        columns = List.copyOf(columns);
        readFields = Set.copyOf(readFields);
    }

    /**
     * How a source takes ROWTIME from its data.
     *
     * @param time a TIMESTAMP over the columns of the source's schema, in UTC
     * @param latenessStated false where {@code lateness} is the default, in which case a finished file is sorted
     */
    public record EventTime(Expression time, long lateness, boolean latenessStated, long idle) {}

    /** The same source, reading every field of its records. */
    public Source readingAll() {
        return new Source(name, schema, layout, columns, eventTime, layout.allFields());
    }
}
