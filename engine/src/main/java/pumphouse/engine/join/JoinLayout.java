package pumphouse.engine.join;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import pumphouse.engine.operator.Bounds;
import pumphouse.engine.operator.Slice;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.rows.WordColumn;
import pumphouse.sql.plan.JoinSide;
import pumphouse.sql.plan.PlanNode;

/**
 * The one stream that carries both inputs of a stream join, so that they can be ordered and partitioned together.
 *
 * <p>A row has its keys, whether it is from the right, the end of its span, the left columns and the right columns;
 * those of the other side are NULL. Its time is the start of its span.
 */
public final class JoinLayout {
    private final PlanNode.StreamJoin join;
    private final int keyCount;
    private final Schema schema;
    private final long longestSpan;

    public JoinLayout(PlanNode.StreamJoin join) {
        this.join = join;
        longestSpan = longestSpan(join);
        keyCount = join.condition().leftKeys().size();
        schema = schemaOf(false)
                .select(join.condition().leftKeys())
                .concat(Schema.of(new Field("RIGHT", SqlType.BOOLEAN), new Field("END", SqlType.TIMESTAMP)))
                .concat(schemaOf(false))
                .concat(schemaOf(true));
    }

    public Schema schema() {
        return schema;
    }

    public List<Integer> keyColumns() {
        return range(0, keyCount);
    }

    /** Whether keys are independent. A ROWS window counts the rows of all keys, and a table's row may change its join key. */
    public boolean isKeyed() {
        JoinSide.Versions versions = join.right().versions();
        boolean keysStay = versions == null
                || !versions.replace()
                || versions.key().containsAll(join.condition().rightKeys());
        return keysStay && join.left().rows() < 0 && join.right().rows() < 0;
    }

    /** Puts one input in this layout. */
    public Slice widen(Slice input, boolean right) {
        JoinSide side = side(right);
        int size = input.size();
        WordColumn sides = new WordColumn(size);
        Arrays.fill(sides.values(), right ? 1 : 0);
        List<Column> absent = schemaOf(!right).fields().stream()
                .map(field -> Column.ofNulls(field.type(), size))
                .toList();
        Batch rows = input.rows()
                .select(right ? join.condition().rightKeys() : join.condition().leftKeys())
                .with(List.of(sides, ends(input, side)))
                .with(right ? absent : input.rows().columns())
                .with(right ? input.rows().columns() : absent);
        if (side.following() == 0) {
            return input.withRows(rows);
        }
        Bounds bounds = input.bounds();
        return new Slice(
                rows,
                shifted(input.times(), size, -side.following()),
                input.causes(),
                new Bounds(bounds.positions(), shifted(bounds.after(), bounds.positions(), -side.following())));
    }

    /** The longest that a row's span can be, among those that end by time. */
    long longestSpan() {
        return longestSpan;
    }

    private static long longestSpan(PlanNode node) {
        long longest = 0;
        if (node instanceof PlanNode.StreamJoin inner) {
            for (JoinSide side : List.of(inner.left(), inner.right())) {
                long span = Bounds.plus(side.preceding(), side.following());
                longest = span == Bounds.END ? longest : Math.max(longest, span);
            }
        }
        return node.inputs().stream().mapToLong(JoinLayout::longestSpan).reduce(longest, Math::max);
    }

    JoinSide side(boolean right) {
        return right ? join.right() : join.left();
    }

    Schema schemaOf(boolean right) {
        return side(right).input().schema();
    }

    long[] sides(Batch rows) {
        return rows.words(keyCount).values();
    }

    long[] ends(Batch rows) {
        return rows.words(keyCount + 1).values();
    }

    Batch columnsOf(Batch rows, boolean right) {
        int first = keyCount + 2 + (right ? schemaOf(false).size() : 0);
        return rows.select(range(first, schemaOf(right).size()));
    }

    private static Column ends(Slice input, JoinSide side) {
        if (side.endColumn() >= 0) {
            return input.rows().column(side.endColumn());
        }
        long[] ends = shifted(input.times(), input.size(), side.preceding());
        if (side.rows() >= 0 || side.preceding() == Long.MAX_VALUE) {
            Arrays.fill(ends, Bounds.END);
        }
        return new WordColumn(ends);
    }

    private static long[] shifted(long[] times, int count, long length) {
        long[] shifted = new long[count];
        for (int index = 0; index < count; index++) {
            shifted[index] = Bounds.plus(times[index], length);
        }
        return shifted;
    }

    private static List<Integer> range(int first, int count) {
        return IntStream.range(first, first + count).boxed().toList();
    }
}
