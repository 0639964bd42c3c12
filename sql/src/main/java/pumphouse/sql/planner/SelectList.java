package pumphouse.sql.planner;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.expression.LogParsers;
import pumphouse.sql.plan.Budget;
import pumphouse.sql.syntax.Name;
import pumphouse.sql.syntax.Query;
import pumphouse.sql.syntax.Term;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/** The items of a SELECT, bound to its input. {@code *} and records have been spread out into their columns. */
final class SelectList {
    private final Binder binder;
    private final List<QueryColumn> items = new ArrayList<>();
    private final List<Expression> filters = new ArrayList<>();
    private int timeItem = -1;

    SelectList(List<Query.Item> written, Binder binder) {
        this.binder = binder;
        for (int position = 0; position < written.size(); position++) {
            if (written.get(position) instanceof Query.Selected selected) {
                add(selected, position);
            } else if (written.get(position) instanceof Query.Star star) {
                binder.scope().star(star.qualifier()).forEach(column -> add(column, star.span()));
            }
        }
    }

    static String unnamed(int position) {
        return "EXPR$" + position;
    }

    List<QueryColumn> items() {
        return items;
    }

    /** Conditions without which a log parser among the items gives no row. */
    List<Expression> filters() {
        return filters;
    }

    /** The item that is selected AS ROWTIME, or -1. */
    int timeItem() {
        return timeItem;
    }

    /** Whether an item is a bare ROWTIME, under whatever alias: the time of the row that is produced. */
    boolean isOutputTime(int item) {
        Expression value = items.get(item).value();
        return value instanceof Expression.Rowtime && binder.origin(value) == null;
    }

    /** Whether an item is any ROWTIME, under whatever alias. */
    boolean isRowtime(int item) {
        Binder.Origin origin = binder.origin(items.get(item).value());
        return isOutputTime(item) || (origin != null && origin.column().isRowtime());
    }

    /** A binder that also knows the items by their names, where no column has that name. */
    Binder withAliases(Binder base) {
        Scope aliases = new Scope(items, false);
        return base.orElse(
                reference -> Optional.ofNullable(aliases.find(reference)).map(QueryColumn::value));
    }

    /** The item that a whole number in GROUP BY or ORDER BY stands for. */
    static Optional<Expression> byOrdinal(Term key, List<QueryColumn> items) {
        if (!(key instanceof Term.Constant constant
                && constant.value().type().kind().isInteger()
                && constant.value().value() instanceof Long ordinal)) {
            return Optional.empty();
        }
        if (ordinal < 1 || ordinal > items.size()) {
            throw new SqlException(
                    ErrorCode.UNKNOWN_COLUMN,
                    key.span(),
                    "The select list has no item " + ordinal,
                    "It has " + Wording.count(items.size(), "item") + ", counted from 1.");
        }
        return Optional.of(items.get(ordinal.intValue() - 1).value());
    }

    private void add(Query.Selected selected, int position) {
        Term term = selected.term();
        Name alias = selected.alias();
        if (term instanceof Term.Call call && Calls.isLogParser(call)) {
            addRecord(call, alias == null ? unnamed(position) : alias.value());
            return;
        }
        if (term instanceof Term.Reference reference && binder.lookUp(reference).isEmpty()) {
            List<QueryColumn> fields = binder.scope().fieldsOf(reference);
            fields.forEach(field -> add(alias == null ? field : field.inRecord(alias.value()), term.span()));
            if (!fields.isEmpty()) {
                return;
            }
        }
        Expression value = binder.any(term);
        Binder.Origin origin = term instanceof Term.Reference ? binder.origin(value) : null;
        QueryColumn item = origin == null
                ? QueryColumn.of(name(term, position), value, term.span())
                : origin.column().selectedAt(term.span()).inRecord("").withValue(value);
        if (alias != null && alias.is(QueryColumn.ROWTIME)) {
            item = item.withValue(time(item, alias));
            timeItem = items.size();
        }
        append(alias == null ? item : item.named(alias.value()));
    }

    static String name(Term term, int position) {
        if (term instanceof Term.FieldOf field) {
            return field.field().value();
        }
        return term instanceof Term.Reference reference ? reference.last().value() : unnamed(position);
    }

    private Expression time(QueryColumn item, Name alias) {
        if (timeItem >= 0) {
            throw new SqlException(
                    ErrorCode.DUPLICATE_NAME, alias.span(), "Two items are selected AS ROWTIME", "Rename one.");
        }
        return Insertion.asRowtime(item);
    }

    private void addRecord(Term.Call call, String name) {
        LogParsers.Parsed record = new Calls(binder).record(call);
        for (int field = 0; field < record.names().size(); field++) {
            Expression value = record.fields().get(field);
            binder.queries().compilation().budget().spend(value, call.span());
            append(QueryColumn.of(record.names().get(field), value, call.span()).inRecord(name));
        }
        if (record.filter() != null) {
            filters.add(binder.checkOfRow(record.filter(), "the argument of " + call.name()));
        }
    }

    private void add(QueryColumn column, Span span) {
        append(column.selectedAt(span).withValue(binder.use(column, span)));
    }

    private void append(QueryColumn item) {
        items.add(item);
        binder.queries().compilation().budget().spend(1, item.span());
        Budget.checkWidth(items.size(), item.span());
    }
}
