package pumphouse.sql.planner;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.sql.Names;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.expression.Expressions;
import pumphouse.sql.expression.Functions;
import pumphouse.sql.expression.Operation;
import pumphouse.sql.plan.Columns;
import pumphouse.sql.plan.JoinCondition;
import pumphouse.sql.plan.PlanNode;
import pumphouse.sql.plan.PlanNode.TableJoinKind;
import pumphouse.sql.planner.QueryColumn.Reach;
import pumphouse.sql.syntax.From;
import pumphouse.sql.syntax.Name;
import pumphouse.sql.syntax.Term;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.SqlException;

/** Plans one join: of two streams, or of anything with a table. */
final class JoinPlanner {
    /** What is joined, or the result, which may be joined again. */
    record Side(Relation rows, Visibility visibility) {}

    private final QueryPlanner queries;
    private final From.Join join;

    /** A table is always the node's second input. Swapping the inputs does not change the order of {@code *}. */
    private final boolean swapped;

    private final Side firstSide;
    private final Side secondSide;
    private final Pipeline first;
    private final Pipeline second;

    JoinPlanner(QueryPlanner queries, From.Join join, Side left, Side right) {
        this.queries = queries;
        this.join = join;
        swapped = left.visibility().isTable()
                || (left.rows().finite() && (!right.rows().finite() || join.keepsRight()));
        firstSide = swapped ? right : left;
        secondSide = swapped ? left : right;
        first = new Pipeline(firstSide.rows());
        second = new Pipeline(secondSide.rows());
        if (secondSide.visibility().isTable()
                && (first.finite() || firstSide.visibility().isTable())) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED,
                    join.span(),
                    "A table or a view of the application can only be joined to a stream",
                    "Start from a stream, or from CHANGES(table).");
        }
    }

    /** {@code equalities} are conditions of the WHERE, which an inner join may take as keys as well. */
    Side plan(List<Term.Operator> equalities) {
        List<QueryColumn> firstColumns = columns(firstSide, first, 0);
        int firstWidth = first.width();
        List<QueryColumn> secondColumns = columns(secondSide, second, firstWidth);
        List<Expression> conditions = new ArrayList<>();
        List<QueryColumn> columns = swapped
                ? merge(secondColumns, firstColumns, conditions)
                : merge(firstColumns, secondColumns, conditions);
        Binder binder = new Binder(queries, new Scope(columns, !first.finite()));
        if (join.condition() != null) {
            conditions.add(Binder.condition(binder.plain(join.condition(), "ON"), join.condition(), "ON"));
        }
        if (!join.keepsLeft() && !join.keepsRight()) {
            equalities.forEach(equality -> asKey(equality, binder, firstWidth).ifPresent(conditions::add));
        }
        Expression condition = Expressions.and(conditions);
        if (!second.finite()) {
            Expression later = Functions.call(
                    "GREATEST",
                    List.of(
                            time(firstSide, first),
                            Columns.renumber(time(secondSide, second), column -> firstWidth + column)));
            condition = Columns.replaceRowtime(condition, () -> later);
        }
        JoinCondition split = JoinConditions.split(condition, first, second);
        int keysAdded = first.width() - firstWidth;
        List<QueryColumn> joined = columns.stream()
                .map(column -> column.withValue(
                        Columns.renumber(column.value(), index -> index < firstWidth ? index : index + keysAdded)))
                .toList();
        if (second.finite() || secondSide.visibility().isTable()) {
            refuseKeepingTable();
        }
        return second.finite() ? joinTable(split, joined) : joinStreams(split, joined);
    }

    /** The side's columns over the joined row. A stream join has a ROWTIME of its own, so each side's is kept. */
    private List<QueryColumn> columns(Side side, Pipeline pipeline, int offset) {
        Expression time = second.finite() ? new Expression.Rowtime() : time(side, pipeline);
        return side.rows().columns().stream()
                .map(column -> column.withValue(
                        Columns.renumber(Columns.replaceRowtime(column.value(), () -> time), index -> offset + index)))
                .toList();
    }

    private static Expression time(Side side, Pipeline pipeline) {
        String owner = side.rows().columns().stream()
                .filter(column -> column.value() instanceof Expression.Rowtime
                        && !column.qualifier().isEmpty())
                .map(column -> column.qualifier() + ".")
                .findFirst()
                .orElse("");
        return pipeline.ref(pipeline.column(new Expression.Rowtime(), owner + QueryColumn.ROWTIME));
    }

    /** Both sides' columns. Those that USING or NATURAL equates come first, once, and add to {@code conditions}. */
    private List<QueryColumn> merge(List<QueryColumn> left, List<QueryColumn> right, List<Expression> conditions) {
        ColumnLists.checkDistinct(join.using());
        Scope leftScope = new Scope(left, false);
        Scope rightScope = new Scope(right, false);
        List<QueryColumn> columns = new ArrayList<>();
        Set<QueryColumn> merged = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Name name : join.natural() ? commonNames(leftScope, rightScope) : join.using()) {
            QueryColumn one = shared(leftScope, name);
            QueryColumn other = shared(rightScope, name);
            conditions.add(
                    Binder.at(name.span(), () -> Expressions.compare(Operation.EQUAL, one.value(), other.value())));
            if (!one.isRowtime()) {
                Expression value =
                        join.keepsRight() ? Expressions.coalesce(List.of(one.value(), other.value())) : one.value();
                columns.add(one.qualifiedBy("").withValue(value));
                merged.addAll(List.of(one, other));
            }
        }
        Stream.concat(left.stream(), right.stream())
                .forEach(
                        column -> columns.add(merged.contains(column) ? column.reachable(Reach.BY_QUALIFIER) : column));
        return columns;
    }

    private List<Name> commonNames(Scope left, Scope right) {
        Set<String> others =
                right.star(List.of()).stream().map(QueryColumn::name).collect(Collectors.toSet());
        return left.star(List.of()).stream()
                .map(QueryColumn::name)
                .filter(name -> Names.match(name, others).isPresent())
                .map(name -> new Name(name, name, join.span()))
                .toList();
    }

    private static QueryColumn shared(Scope side, Name name) {
        return side.require(new Term.Reference(List.of(name), name.span()));
    }

    /** The equality, if it is between a column of one side and a column of the other. */
    private static Optional<Expression> asKey(Term.Operator equality, Binder binder, int firstWidth) {
        List<Expression> values = equality.operands().stream()
                .flatMap(name -> binder.lookUp((Term.Reference) name).stream())
                .toList();
        if (values.size() == 2
                && values.get(0) instanceof Expression.ColumnRef one
                && values.get(1) instanceof Expression.ColumnRef other
                && (one.index() < firstWidth) != (other.index() < firstWidth)) {
            return Optional.of(binder.bind(equality));
        }
        return Optional.empty();
    }

    private void refuseKeepingTable() {
        if (swapped ? join.keepsLeft() : join.keepsRight()) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED,
                    join.span(),
                    first.finite()
                            ? "A FULL JOIN of two tables is not supported"
                            : "An outer join that keeps the rows of a table is not supported",
                    first.finite()
                            ? "Take the UNION of a LEFT JOIN and a RIGHT JOIN."
                            : "A stream never ends, so no row of the table is ever known to be unmatched. Keep the"
                                    + " stream's rows: FROM stream LEFT JOIN table.");
        }
    }

    private Side joinTable(JoinCondition condition, List<QueryColumn> columns) {
        TableJoinKind kind = join.keepsLeft() || join.keepsRight() ? TableJoinKind.LEFT : TableJoinKind.INNER;
        Schema schema = Columns.append(first.schema(), second.schema().fields());
        first.extend(new PlanNode.TableJoin(first.node(), second.node(), kind, condition, schema));
        return new Side(first.relation(columns), firstSide.visibility());
    }

    private Side joinStreams(JoinCondition condition, List<QueryColumn> columns) {
        boolean keepsFirst = swapped ? join.keepsRight() : join.keepsLeft();
        boolean keepsSecond = swapped ? join.keepsLeft() : join.keepsRight();
        List<Trend> trends = new ArrayList<>(trends(firstSide, first, keepsSecond));
        trends.addAll(trends(secondSide, second, keepsFirst));
        trends.add(Trend.NONE);
        Schema schema = Columns.append(
                first.schema().concat(second.schema()), List.of(new Field("VISIBLE_UNTIL", SqlType.TIMESTAMP)));
        PlanNode node = new PlanNode.StreamJoin(
                firstSide.visibility().side(first.node(), keepsFirst),
                secondSide.visibility().side(second.node(), keepsSecond),
                condition,
                schema);
        return new Side(new Relation(node, trends, false, columns), new Visibility(0, 0, -1, schema.size() - 1));
    }

    /** A side with no window joins at its own time and in its own order, unless the other side pads it with NULLs. */
    private static List<Trend> trends(Side side, Pipeline pipeline, boolean padded) {
        boolean exact = side.visibility().equals(Visibility.INSTANT) && !padded;
        return pipeline.relation(List.of()).trends().stream()
                .map(trend -> exact ? trend : trend.approximately())
                .toList();
    }
}
