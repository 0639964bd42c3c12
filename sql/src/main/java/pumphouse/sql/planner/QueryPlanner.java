package pumphouse.sql.planner;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.sql.Names;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.expression.Types;
import pumphouse.sql.plan.PlanNode;
import pumphouse.sql.syntax.Name;
import pumphouse.sql.syntax.Query;
import pumphouse.sql.syntax.Statement;
import pumphouse.sql.syntax.Term;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.SqlException;

/** Plans a query of any kind, knowing the names that the WITH clauses around it have given. */
final class QueryPlanner {
    private final Compilation compilation;
    private final Map<String, Relation> named = new LinkedHashMap<>();
    private final @Nullable QueryPlanner enclosing;

    QueryPlanner(Compilation compilation) {
        this(compilation, null);
    }

    private QueryPlanner(Compilation compilation, @Nullable QueryPlanner enclosing) {
        this.compilation = compilation;
        this.enclosing = enclosing;
    }

    Compilation compilation() {
        return compilation;
    }

    Constants constants() {
        return new Constants(this);
    }

    /** The result's columns are the query's items, among which a selected ROWTIME still stands. */
    Relation plan(Query query) {
        return compilation.budget().descend(query.span(), () -> build(query));
    }

    Relation view(Statement.CreateView view) {
        return plan(view.query()).renamed(view.columns());
    }

    /** The rows that a name in FROM stands for. */
    JoinPlanner.Side open(Name name) {
        return Names.match(name.value(), named.keySet())
                .map(found -> new JoinPlanner.Side(requireNonNull(named.get(found)), Visibility.INSTANT))
                .orElseGet(() -> enclosing == null ? compilation.catalog().openForReading(name) : enclosing.open(name));
    }

    /** The query of a materialized view, whose outermost groups need no window. */
    Relation materialized(Query query) {
        if (query instanceof Query.With with) {
            return within(with).materialized(with.query());
        }
        if (query instanceof Query.Ordered) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED,
                    query.span(),
                    "The rows of a view have no order",
                    "Put ORDER BY and LIMIT in the query that reads the view.");
        }
        return query instanceof Query.Select select ? new SelectPlanner(this, select, null).planView() : plan(query);
    }

    private QueryPlanner within(Query.With with) {
        ColumnLists.checkDistinct(with.views().stream().map(Statement::name).toList());
        QueryPlanner inner = new QueryPlanner(compilation, this);
        for (Statement.CreateView view : with.views()) {
            inner.named.put(view.name().value(), inner.view(view));
        }
        return inner;
    }

    private Relation build(Query query) {
        if (query instanceof Query.Select select) {
            return new SelectPlanner(this, select, null).plan(null);
        }
        if (query instanceof Query.Ordered ordered) {
            return ordered.query() instanceof Query.Select select
                    ? new SelectPlanner(this, select, null).plan(ordered)
                    : sort(plan(ordered.query()), ordered);
        }
        if (query instanceof Query.With with) {
            return within(with).plan(with.query());
        }
        return query instanceof Query.Values values
                ? values(values)
                : new SetOperations(this).plan((Query.Combination) query);
    }

    private Relation sort(Relation rows, Query.Ordered ordered) {
        Pipeline pipeline = new Pipeline(rows);
        Binder binder = new Binder(this, new Scope(rows));
        Sorting sorting = new Sorting(ordered, binder, rows.columns());
        sorting.forbid(part -> part instanceof Deferred.Aggregation, "the ORDER BY of a combined query");
        sorting.lower(pipeline, new Lowering(pipeline, binder));
        sorting.sort(pipeline, rows.columns());
        return pipeline.relation(rows.columns());
    }

    private Relation values(Query.Values values) {
        Binder binder = new Binder(this, Scope.EMPTY);
        int width = values.rows().get(0).values().size();
        List<SqlType> types = new ArrayList<>(Collections.nCopies(width, SqlType.NULL));
        List<List<Expression>> rows = new ArrayList<>();
        for (Term.Row row : values.rows()) {
            if (row.values().size() != width) {
                throw new SqlException(
                        ErrorCode.COLUMN_COUNT,
                        row.span(),
                        "This row has " + Wording.count(row.values().size(), "value") + ", and the first has " + width,
                        "Give every row of VALUES the same columns.");
            }
            List<Expression> bound = new ArrayList<>();
            for (Term term : row.values()) {
                Expression value = binder.plain(term, "VALUES");
                if (!value.isConstant()) {
                    throw new SqlException(
                            ErrorCode.NOT_CONSTANT, term.span(), "VALUES holds only constants", "Select it instead.");
                }
                List<SqlType> both = List.of(types.get(bound.size()), value.type());
                types.set(bound.size(), Binder.at(term.span(), () -> Types.common(both)));
                bound.add(value);
            }
            rows.add(bound);
        }
        Schema schema = new Schema(IntStream.range(0, width)
                .mapToObj(column -> new Field(SelectList.unnamed(column), types.get(column)))
                .toList());
        List<List<Expression>> typed =
                rows.stream().map(row -> SetOperations.cast(row, schema)).toList();
        return Relation.of(new PlanNode.Values(typed, schema), true, values.span());
    }
}
