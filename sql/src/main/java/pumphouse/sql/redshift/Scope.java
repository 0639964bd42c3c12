package pumphouse.sql.redshift;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import pumphouse.sql.Names;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/** The names that one SELECT can use: the columns of its input, and then the items that it has selected so far. */
final class Scope {
    private final Relation input;
    private final QueryRewriter.Findings findings;
    private final Map<String, Value> items = new LinkedHashMap<>();

    Scope(Relation input, QueryRewriter.Findings findings) {
        this.input = input;
        this.findings = findings;
    }

    boolean isQualifier(String name) {
        return input.name().equals(name);
    }

    boolean hasColumn(String name) {
        return input.columns().containsKey(name);
    }

    Value find(Located name) {
        Value item = items.get(name.value());
        if (item != null && !hasColumn(name.value())) {
            return new Value(Fragment.fill("(?)", name.span(), item.sql()), name.value(), item.kind());
        }
        findings.readsRefreshTime |= name.value().equals(Translation.REFRESH_TIME);
        return input.column(name.value(), name.span())
                .orElseThrow(() -> new SqlException(
                        ErrorCode.UNKNOWN_COLUMN,
                        name.span(),
                        "There is no column " + Wording.excerpt(name.span()),
                        Wording.suggest(name.value(), input.columns().keySet(), "columns")));
    }

    List<Value> all(Span star) {
        return input.columns().keySet().stream()
                .map(column -> find(new Located(column, star)))
                .toList();
    }

    /** Adds an item, and gives it as the select list has it. */
    Fragment select(Value value, String name, Span place) {
        if (items.putIfAbsent(name, value) != null) {
            throw new SqlException(
                    ErrorCode.DUPLICATE_NAME,
                    place,
                    "Two columns are called " + Names.quote(name),
                    "Give one another name with AS.");
        }
        return Fragment.join(List.of(value.sql(), Fragment.of("AS " + Fragment.quoted(name), place)));
    }

    /** From 1; or 0 if the name is a column's, or no item's. */
    int itemNumber(String name) {
        return hasColumn(name) ? 0 : List.copyOf(items.keySet()).indexOf(name) + 1;
    }

    Map<String, Value.Kind> items() {
        Map<String, Value.Kind> kinds = new LinkedHashMap<>();
        items.forEach((name, item) -> kinds.put(name, item.kind()));
        return kinds;
    }
}
