package pumphouse.sql.plan;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Schema;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.expression.Operation;
import pumphouse.sql.text.Span;

/**
 * A table or a materialized view: what the store keeps of the rows of one stream, its <em>feed</em>.
 *
 * @param name in lower case, as are the names of {@code schema}
 * @param feed a stream of the plan. A table's has the table's columns, and a view's is as its {@code shape} says
 * @param retention how long a row is kept, counted from the ROWTIME of its last change up to the newest ROWTIME of the
 *     feed; 0 for ever
 * @param axes null unless the options name a geohash or a time column
 * @param place the name in the statement
 */
public record Table(
        String name,
        boolean isView,
        Schema schema,
        String feed,
        Shape shape,
        long retention,
        @Nullable Axes axes,
        Span place) {
    /** A ROWTIME further ahead of the present than this is a mistake, and no time zone's doing. */
    public static final long FURTHEST_AHEAD = Duration.ofDays(1).toMillis();

    /** The time from which retention counts, once a row has come. A fast clock must not make the other rows expire. */
    public static long newestForRetention(long newest, long rowtime, LongSupplier clock) {
        if (rowtime <= newest) {
            return newest;
        }
        long now = clock.getAsLong();
        return rowtime > now + FURTHEST_AHEAD ? newest : Math.max(newest, Math.min(rowtime, now));
    }

    /** What a view may do with its aggregates. Whatever it computes from keys alone becomes a further key. */
    public static final Set<Operation> STORE_OPERATIONS = Set.of(
            Operation.AND,
            Operation.OR,
            Operation.NOT,
            Operation.COALESCE,
            Operation.CASE,
            Operation.IS_NULL,
            Operation.IS_TRUE,
            Operation.EQUAL,
            Operation.NOT_EQUAL,
            Operation.LESS,
            Operation.LESS_OR_EQUAL,
            Operation.GREATER,
            Operation.GREATER_OR_EQUAL,
            Operation.CAST,
            Operation.ADD,
            Operation.SUBTRACT,
            Operation.MULTIPLY,
            Operation.DIVIDE,
            Operation.NEGATE,
            Operation.ABS,
            Operation.ROUND);

    /** The columns that tell its rows apart. None if rows are only added, or if some key of a view is not a column. */
    public List<Integer> key() {
        List<Expression> columns = asGroups().map(Grouped::columns).orElse(List.of());
        List<Integer> key = IntStream.range(0, feedKey().size())
                .mapToObj(part -> IntStream.range(0, columns.size())
                        .filter(column ->
                                columns.get(column) instanceof Expression.ColumnRef ref && ref.index() == part)
                        .findFirst()
                        .orElse(-1))
                .toList();
        return key.contains(-1) ? List.of() : key;
    }

    /** The columns of the feed that say which row it changes. */
    public List<Integer> feedKey() {
        if (shape instanceof Upsert upsert) {
            return upsert.key();
        }
        return IntStream.range(0, shape instanceof Grouped grouped ? grouped.keyCount() : 0)
                .boxed()
                .toList();
    }

    /**
     * The rows as groups of the feed by {@link #feedKey}, of which an upsert keeps the last values. Empty where rows are
     * only added.
     */
    public Optional<Grouped> asGroups() {
        if (!(shape instanceof Upsert upsert)) {
            return shape instanceof Grouped grouped ? Optional.of(grouped) : Optional.empty();
        }
        List<Aggregate> lastValues = new ArrayList<>();
        List<Expression> columns = new ArrayList<>();
        for (int index = 0; index < schema.size(); index++) {
            boolean isKey = upsert.key().contains(index);
            columns.add(new Expression.ColumnRef(
                    isKey ? upsert.key().indexOf(index) : upsert.key().size() + lastValues.size(), schema.type(index)));
            if (!isKey) {
                lastValues.add(new Aggregate(Aggregate.Kind.LAST_VALUE, index, false, false, 0, schema.type(index)));
            }
        }
        return Optional.of(new Grouped(upsert.key().size(), lastValues, columns, null));
    }

    /** What a row of the feed does. */
    public sealed interface Shape {}

    /** It is added. */
    public record Append() implements Shape {}

    /** It replaces the row that has the same values in {@code key}, none of which is NULL. The feed is in time order. */
    public record Upsert(List<Integer> key) implements Shape {
        public Upsert {
            key = List.copyOf(key);
        }
    }

    /**
     * It is added to its group. The feed may be in any order.
     *
     * @param keyCount the first columns of the feed are the group's key, and the rest are arguments
     * @param aggregates over the feed's columns. None is DISTINCT, and each is COUNT, SUM, AVG, MIN, MAX, ANY, EVERY, a
     *     variance or a standard deviation
     * @param columns one for each column of the view, over the keys followed by the aggregates. The store computes them,
     *     so their calls are only those in {@link #STORE_OPERATIONS}, and all but comparisons and choices are of numbers
     * @param having like {@code columns}
     */
    public record Grouped(
            int keyCount,
            List<Aggregate> aggregates,
            List<Expression> columns,
            @Nullable Expression having) implements Shape {
        public Grouped {
            aggregates = List.copyOf(aggregates);
            columns = List.copyOf(columns);
        }
    }

    /** The columns of {@code schema} by which history and snapshot ask: a geohash, and a TIMESTAMP. -1 where there is none. */
    public record Axes(int geohash, int time) {}
}
