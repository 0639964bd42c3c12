package pumphouse.sql.planner;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.expression.Expression.Call;
import pumphouse.sql.expression.Expression.ColumnRef;
import pumphouse.sql.expression.Expression.Literal;
import pumphouse.sql.expression.Expressions;
import pumphouse.sql.expression.Operation;
import pumphouse.sql.plan.Columns;
import pumphouse.sql.plan.PlanNode;
import pumphouse.sql.plan.Table;
import pumphouse.sql.syntax.Name;
import pumphouse.sql.syntax.Statement;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/**
 * Plans a materialized view that keeps the first rows of each partition: a subquery that numbers them with ROW_NUMBER,
 * and a WHERE that limits the number. It is stored as a table whose key is the partition and the number.
 */
final class RankedView {
    /** That of a {@link PlanNode.Rank} which no view has taken yet. */
    static final int NO_LIMIT = 0;

    /** A row that takes the first place moves all the others. */
    private static final int MOST_RANKS = 1_000;

    private static final String FORM = "Write CREATE MATERIALIZED VIEW v AS SELECT * FROM (SELECT *, ROW_NUMBER() OVER"
            + " (PARTITION BY k ORDER BY x DESC) AS n FROM s) WHERE n <= 10.";

    private final PlanNode.Rank rank;
    private final int numberColumn;
    private final Statement.CreateMaterializedView statement;

    RankedView(PlanNode.Rank rank, Statement.CreateMaterializedView statement) {
        this.rank = rank;
        this.statement = statement;
        numberColumn = rank.input().schema().size();
    }

    /** Refuses a query that ranks rows anywhere else than where a view has set a limit. */
    static void checkPlaced(PlanNode query, Name pump) {
        if (query.nodes().anyMatch(node -> node instanceof PlanNode.Rank rank && rank.limit() == NO_LIMIT)) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED,
                    pump.span(),
                    pump
                            + " has a ROW_NUMBER that later rows can change. Only a view of a stream can, as its last step",
                    FORM + " To rank the rows of each window, use ORDER BY with LIMIT, or GROUP_RANK.");
        }
    }

    /** {@code values}, of the view's {@code columns}, and {@code conditions} are over the numbered rows. */
    ViewPlanner.View plan(Schema columns, List<Span> places, List<Expression> values, List<Expression> conditions) {
        Expression filter = Expressions.and(conditions);
        int limit = limitIn(filter);
        List<Integer> identity = new ArrayList<>(rank.keys());
        if (limit > 1 || identity.isEmpty()) {
            identity.add(numberColumn);
        }
        List<Integer> key =
                identity.stream().map(column -> find(column, values)).toList();
        statement.options().find("retention").ifPresent(retention -> {
            throw new SqlException(
                    ErrorCode.INVALID_OPTION,
                    retention.span(),
                    "A view that ranks rows cannot have a retention",
                    "For the last row of each key, insert into a table with a primary key.");
        });
        Schema keyed = new Schema(IntStream.range(0, columns.size())
                .mapToObj(index -> new Field(columns.field(index).name(), columns.type(index), !key.contains(index)))
                .toList());
        Table table =
                TableDefinitions.of(statement.name(), true, keyed, places, new Table.Upsert(key), statement.options());
        List<Expression> assigned = IntStream.range(0, values.size())
                .mapToObj(index -> key.contains(index)
                        ? new Call(
                                Operation.REQUIRE_VALUE,
                                List.of(
                                        values.get(index),
                                        Literal.of(keyed.field(index).name())),
                                keyed.type(index))
                        : values.get(index))
                .toList();
        PlanNode limited =
                new PlanNode.Rank(rank.input(), rank.keys(), rank.order(), rank.newestFirst(), limit, rank.schema());
        return new ViewPlanner.View(table, new PlanNode.Project(limited, filter, assigned, table.schema()));
    }

    /** The greatest number that can pass. A test of anything else could empty a rank, which a table cannot show. */
    private int limitIn(Expression filter) {
        if (Columns.readBy(filter).stream().anyMatch(column -> column != numberColumn)
                || filter.contains(Expression.Rowtime.class::isInstance)) {
            throw refusal(
                    "Once rows are ranked, a view can test only their ROW_NUMBER",
                    "Test the rest before ranking, in the subquery's WHERE, or in a query over the view.");
        }
        long limit = Columns.conjuncts(filter).stream()
                .mapToLong(RankedView::greatestPassing)
                .min()
                .orElse(Long.MAX_VALUE);
        if (limit < 1 || limit > MOST_RANKS) {
            throw refusal("A view that ranks rows must limit their ROW_NUMBER, to between 1 and " + MOST_RANKS, FORM);
        }
        return (int) limit;
    }

    private static long greatestPassing(Expression condition) {
        if (!(condition instanceof Call call) || call.arguments().size() != 2) {
            return Long.MAX_VALUE;
        }
        boolean numberFirst = call.arguments().get(0) instanceof ColumnRef;
        if (!(call.arguments().get(numberFirst ? 0 : 1) instanceof ColumnRef
                && call.arguments().get(numberFirst ? 1 : 0) instanceof Literal literal
                && literal.type().kind().isInteger()
                && literal.value() instanceof Long bound)) {
            return Long.MAX_VALUE;
        }
        Operation operation = call.operation();
        if (operation == (numberFirst ? Operation.LESS : Operation.GREATER)) {
            return bound - 1;
        }
        boolean limits = operation == Operation.EQUAL
                || operation == (numberFirst ? Operation.LESS_OR_EQUAL : Operation.GREATER_OR_EQUAL);
        return limits ? bound : Long.MAX_VALUE;
    }

    private int find(int column, List<Expression> values) {
        int place = values.indexOf(Columns.ref(rank.schema(), column));
        if (place < 0) {
            throw refusal(
                    "The view must select " + rank.schema().field(column).name() + ", which tells its rows apart",
                    "Select each key of the PARTITION BY, and the ROW_NUMBER unless a partition keeps just one row.");
        }
        return place;
    }

    private SqlException refusal(String message, String hint) {
        return new SqlException(ErrorCode.UNSUPPORTED, statement.name().span(), message, hint);
    }
}
