package pumphouse.sql.planner;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.sql.planner.JoinPlanner.Side;
import pumphouse.sql.syntax.From;
import pumphouse.sql.syntax.Name;
import pumphouse.sql.syntax.Term;
import pumphouse.sql.syntax.Window;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.SqlException;

/** Plans a FROM clause. */
final class FromPlanner {
    private final QueryPlanner queries;
    private final Windows windows;

    FromPlanner(QueryPlanner queries, Windows windows) {
        this.queries = queries;
        this.windows = windows;
    }

    /** {@code where} is not applied here. It is searched for the keys of joins that are written with a comma. */
    Relation plan(From from, @Nullable Term where) {
        List<Term> conditions = where instanceof Term.Operator and && and.symbol() == Term.Symbol.AND
                ? and.operands()
                : Stream.ofNullable(where).toList();
        List<Term.Operator> equalities = new ArrayList<>();
        for (Term condition : conditions) {
            if (condition instanceof Term.Operator equal
                    && equal.symbol() == Term.Symbol.EQUAL
                    && equal.operands().stream().allMatch(Term.Reference.class::isInstance)) {
                equalities.add(equal);
            }
        }
        Side all = side(from, equalities);
        if (all.visibility().isTable()) {
            throw new SqlException(
                    ErrorCode.MISPLACED,
                    from.span(),
                    "A table or a view is not a stream",
                    "Read its changes, as in FROM CHANGES(name), or join a stream to it.");
        }
        return all.rows();
    }

    private Side side(From from, List<Term.Operator> equalities) {
        Side side;
        if (from instanceof From.Join join) {
            // Only a qualified name is sure to mean the same column in a part of FROM as in the whole.
            List<Term.Operator> qualified = equalities.stream()
                    .filter(equal -> equal.operands().stream()
                            .allMatch(name -> ((Term.Reference) name).parts().size() > 1))
                    .toList();
            Side left = queries.compilation().budget().descend(join.span(), () -> side(join.left(), qualified));
            side = new JoinPlanner(queries, join, left, side(join.right(), qualified)).plan(equalities);
        } else {
            side = aliased((From.Aliased) from);
        }
        queries.compilation().budget().spend(side.rows().trends().size() + equalities.size(), from.span());
        return side;
    }

    private Side aliased(From.Aliased aliased) {
        Relation rows;
        Name qualifier = aliased.alias();
        Visibility visibility = Visibility.INSTANT;
        if (aliased.input() instanceof From.ChangesOf changes) {
            rows = queries.compilation().catalog().changes(changes.table());
            qualifier = qualifier == null ? changes.table() : qualifier;
        } else if (aliased.input() instanceof From.Named named) {
            Side opened = queries.open(named.name());
            rows = opened.rows();
            visibility = opened.visibility();
            qualifier = qualifier == null ? named.name() : qualifier;
        } else if (aliased.input() instanceof From.Subquery subquery) {
            rows = queries.plan(subquery.query());
        } else {
            rows = new TableFunctions(queries, ((From.TableCall) aliased.input()).call()).plan();
        }
        rows = rows.renamed(aliased.columns()).as(qualifier == null ? "" : qualifier.value(), aliased.span());
        Window window = aliased.window();
        if (window == null) {
            return new Side(rows, visibility);
        }
        if (visibility.isTable()) {
            throw new SqlException(
                    ErrorCode.INVALID_WINDOW,
                    aliased.span(),
                    "A table has no window",
                    "Remove OVER, or give the table a retention.");
        }
        Name windowName = aliased.alias() == null ? window.base() : null;
        return new Side(windowName == null ? rows : alsoAs(rows, windowName), windows.visibility(window));
    }

    /** AWS's guide writes {@code JOIN trades OVER t ON t.id = ...}, with the name of the window for an alias. */
    private static Relation alsoAs(Relation rows, Name window) {
        List<QueryColumn> columns = new ArrayList<>(rows.columns());
        for (QueryColumn column : rows.columns()) {
            if (!window.is(column.qualifier())) {
                columns.add(column.qualifiedBy(window.value()).reachable(QueryColumn.Reach.BY_WINDOW));
            }
        }
        return rows.with(columns);
    }
}
