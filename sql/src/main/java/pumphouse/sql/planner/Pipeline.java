package pumphouse.sql.planner;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.expression.Expression.ColumnRef;
import pumphouse.sql.plan.Columns;
import pumphouse.sql.plan.PlanNode;

/**
 * A query under construction: a node, and columns yet to be computed on top of it. Steps add columns and never move
 * them, so an expression over the row stays valid until {@link #restart}.
 */
final class Pipeline {
    private static final int LONGEST_NAME = 80;

    private PlanNode node;
    private boolean finite;
    private final List<Trend> trends;
    private final List<Expression> pending = new ArrayList<>();
    private final List<Field> pendingFields = new ArrayList<>();
    private final Map<Expression, Integer> computed = new HashMap<>();

    Pipeline(Relation input) {
        node = input.node();
        finite = input.finite();
        trends = new ArrayList<>(input.trends());
    }

    boolean finite() {
        return finite;
    }

    int width() {
        return trends.size();
    }

    Trend trend(Expression value) {
        return Trends.of(value, trends);
    }

    Field field(int column) {
        int built = node.schema().size();
        return column < built ? node.schema().field(column) : pendingFields.get(column - built);
    }

    Expression ref(int column) {
        return new ColumnRef(column, field(column).type());
    }

    /** The value as SQL, to name a column by. */
    String describe(Expression value) {
        String sql = value.toSql(column -> field(column).name());
        return sql.codePointCount(0, sql.length()) > LONGEST_NAME
                ? sql.substring(0, sql.offsetByCodePoints(0, LONGEST_NAME)) + "..."
                : sql;
    }

    /** The column that holds {@code value}, which is added if there is none. */
    int column(Expression value) {
        return value instanceof ColumnRef column ? column.index() : column(value, describe(value));
    }

    int column(Expression value, String name) {
        Integer known = value instanceof ColumnRef column ? Integer.valueOf(column.index()) : computed.get(value);
        if (known != null) {
            return known;
        }
        if (Columns.readBy(value).length() > node.schema().size()) {
            node();
        }
        computed.put(value, width());
        trends.add(trend(value));
        pending.add(value);
        pendingFields.add(new Field(name, value.type()));
        return width() - 1;
    }

    List<Integer> columns(List<Expression> values) {
        return values.stream().map(this::column).toList();
    }

    /** The node so far, with every column that has been asked for. */
    PlanNode node() {
        if (!pending.isEmpty()) {
            List<Expression> columns = new ArrayList<>(Columns.all(node.schema()));
            columns.addAll(pending);
            node = new PlanNode.Project(node, null, List.copyOf(columns), Columns.append(node.schema(), pendingFields));
            pending.clear();
            pendingFields.clear();
        }
        return node;
    }

    Schema schema() {
        return node().schema();
    }

    /** A node that gives just {@code values}, as the columns of {@code schema}. */
    PlanNode project(List<Expression> values, Schema schema) {
        return new PlanNode.Project(node(), null, List.copyOf(values), schema);
    }

    void filter(Expression condition) {
        if (!condition.equals(Expression.Literal.of(true))) {
            node = new PlanNode.Project(node(), condition, Columns.all(schema()), schema());
        }
    }

    /** Goes on from a node that keeps the columns and ROWTIME of {@link #node}, and may append columns. */
    void extend(PlanNode next) {
        node = next;
        trends.addAll(Collections.nCopies(next.schema().size() - width(), Trend.NONE));
    }

    /** Goes on from a node that keeps the columns of {@link #node} but gives each row another ROWTIME. */
    void retime(PlanNode next, IntFunction<Trend> trendOfColumn) {
        restart(next, IntStream.range(0, width()).mapToObj(trendOfColumn).toList());
    }

    /** Goes on from a node with other rows. */
    void restart(PlanNode next, List<Trend> nextTrends) {
        node = next;
        trends.clear();
        trends.addAll(nextTrends);
        computed.clear();
    }

    /** Makes a finite relation into a stream. */
    void flow() {
        if (finite) {
            extend(new PlanNode.Once(node(), schema()));
            finite = false;
        }
    }

    /** Takes ROWTIME from {@code time}, unless it is that already. */
    void setRowtime(Expression time) {
        flow();
        if (!trend(time).equals(Trend.ROWTIME)) {
            int column = column(time);
            retime(
                    new PlanNode.SetRowtime(node(), column, schema()),
                    other -> other == column ? Trend.ROWTIME : trends.get(other).withoutTime());
        }
    }

    Relation relation(List<QueryColumn> columns) {
        return new Relation(node(), List.copyOf(trends), finite, List.copyOf(columns));
    }
}
