package pumphouse.engine.table;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.expression.Projection;
import pumphouse.engine.operator.Bounds;
import pumphouse.engine.operator.KeyedOperator;
import pumphouse.engine.operator.KeyedStage;
import pumphouse.engine.operator.Operator;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.window.Grouping;
import pumphouse.engine.window.TumbleOperator;
import pumphouse.engine.window.WindowCutter;
import pumphouse.rows.Batch;
import pumphouse.rows.Field;
import pumphouse.rows.RowException;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.rows.WordColumn;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.plan.Aggregate;
import pumphouse.sql.plan.Table;
import pumphouse.sql.plan.Tumbling;

/**
 * The rows that a table or a view holds after all of its feed, for a run that has no store. They come in the order in
 * which their keys were first seen. Confined to one thread.
 */
public final class TableRows {
    /** What a view computes from its aggregates cannot read the time at which the application started. */
    private static final long NO_START_TIME = 0;

    private final Table table;
    private final Schema feed;
    private final LongSupplier clock;

    private final Deque<Batch> appended = new ArrayDeque<>();
    private final @Nullable Operator groups;
    private final List<RowException> failures = new ArrayList<>();
    private long newest = Bounds.NONE;
    private boolean hasRows;

    /** The clock only keeps rows from the future out of the retention's count. */
    public TableRows(Table table, Schema feed, LongSupplier clock) {
        this.clock = clock;
        this.table = table;
        this.feed = feed;

        groups = table.asGroups().map(shape -> grouping(shape, false)).orElse(null);
    }

    /** Takes the next rows of the feed. Returns those that are final already, as rows added to a table for ever are. */
    public List<Batch> add(Batch rows, long[] rowtimes) {
        Batch timed = rows.with(List.of(new WordColumn(rowtimes, new boolean[rows.size()])));
        hasRows |= rows.size() > 0;
        for (int row = 0; row < rows.size() && table.retention() > 0; row++) {
            newest = Table.newestForRetention(newest, rowtimes[row], clock);
        }
        if (groups != null) {
            groups.process(List.of(Slice.at(timed, 0, 0, Bounds.constant(1, Bounds.NONE))));
        } else if (table.retention() == 0) {
            return List.of(rows);
        } else {
            appended.addLast(timed);
            while (!appended.isEmpty()
                    && retained(appended.getFirst(), null, feedColumns()).size() == 0) {
                appended.removeFirst();
            }
        }
        return List.of();
    }

    /**
     * The rest of the rows. Nothing may be added after this.
     *
     * @throws RowException if a value of a view is out of range
     */
    public List<Batch> finish() {
        if (groups == null) {
            return appended.stream()
                    .map(batch -> retained(batch, null, feedColumns()))
                    .toList();
        }
        Table.Grouped shape = table.asGroups().orElseThrow();
        Operator closing = !hasRows && shape.keyCount() == 0 ? grouping(shape, true) : groups;
        Batch closed = closing.process(List.of(Slice.empty(timedFeed(), Bounds.constant(1, Bounds.END))))
                .rows();
        Batch rows = retained(closed, shape.having(), shape.columns());
        if (!failures.isEmpty()) {
            throw failures.get(0);
        }
        return List.of(rows);
    }

    /** {@code columns} of the rows that pass {@code filter} and whose last column, their time, is within the retention. */
    private Batch retained(Batch rows, @Nullable Expression filter, List<Expression> columns) {
        WordColumn times = rows.words(rows.width() - 1);
        long oldest = table.retention() == 0 ? Bounds.NONE : Bounds.plus(newest, -table.retention());
        int[] kept = IntStream.range(0, rows.size())
                .filter(row -> times.isNull(row) || times.values()[row] >= oldest)
                .toArray();
        return Projection.compile(filter, columns, NO_START_TIME)
                .apply(rows.gather(kept, kept.length), new long[kept.length], (row, error) -> failures.add(error))
                .rows();
    }

    /** Gives each group's keys, its aggregates, and the time of its newest row. */
    private Operator grouping(Table.Grouped shape, boolean emitsForNoRows) {
        Schema input = timedFeed();
        List<Aggregate> aggregates = new ArrayList<>(shape.aggregates());
        aggregates.add(new Aggregate(Aggregate.Kind.MAX, feed.size(), false, false, 0, SqlType.TIMESTAMP));
        Schema output = input.select(table.feedKey())
                .concat(new Schema(aggregates.stream()
                        .map(aggregate -> new Field("", aggregate.type()))
                        .toList()));
        KeyedOperator tumble = new TumbleOperator(
                new Grouping(input, table.feedKey(), aggregates),
                new WindowCutter(Tumbling.WHOLE_INPUT, input, NO_START_TIME),
                emitsForNoRows);
        return new KeyedStage(input, List.of(), output, List.of(tumble), (slice, row, error) -> failures.add(error));
    }

    private List<Expression> feedColumns() {
        return IntStream.range(0, feed.size())
                .<Expression>mapToObj(index -> new Expression.ColumnRef(index, feed.type(index)))
                .toList();
    }

    private Schema timedFeed() {
        return feed.concat(Schema.of(new Field("ROWTIME", SqlType.TIMESTAMP)));
    }
}
