package pumphouse.sql.planner;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.sql.Names;
import pumphouse.sql.planner.QueryColumn.Reach;
import pumphouse.sql.syntax.Name;
import pumphouse.sql.syntax.Term;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.SqlException;

/** The columns that an expression can name. Each part of a name matches exactly, or else ignoring case. */
final class Scope {
    static final Scope EMPTY = new Scope(List.of(), false);

    private final List<QueryColumn> columns;
    private final boolean timed;
    private final Map<String, List<QueryColumn>> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** {@code timed} says whether the rows have a ROWTIME. */
    Scope(List<QueryColumn> columns, boolean timed) {
        this.columns = List.copyOf(columns);
        this.timed = timed;
        for (QueryColumn column : columns) {
            byName.computeIfAbsent(column.name(), first -> new ArrayList<>()).add(column);
        }
    }

    Scope(Relation relation) {
        this(relation.columns(), !relation.finite());
    }

    boolean timed() {
        return timed;
    }

    List<QueryColumn> columns() {
        return columns;
    }

    /** Null if no column has that name. */
    @Nullable
    QueryColumn find(Term.Reference reference) {
        Name name = reference.last();
        List<Name> prefix = prefix(reference);
        List<QueryColumn> found = within(byName.getOrDefault(name.value(), List.of()), prefix);
        if (prefix.isEmpty()) {
            found = preferring(
                    keeping(found, column -> column.reach() == Reach.BY_STAR || column.reach() == Reach.BY_NAME),
                    column -> column.record().isEmpty());
        }
        found = matching(found, QueryColumn::name, name);
        if (found.isEmpty() && name.value().regionMatches(true, 0, "COL", 0, 3)) {
            found = matching(within(keeping(columns, QueryColumn::discovered), prefix), QueryColumn::kdaName, name);
        }
        if (found.size() > 1) {
            List<String> meanings = found.stream().map(Scope::spell).distinct().toList();
            throw new SqlException(
                    ErrorCode.AMBIGUOUS_NAME,
                    reference.span(),
                    Wording.excerpt(reference.span()) + " could mean any of " + found.size() + " columns",
                    meanings.size() > 1
                            ? "Write " + Wording.list(meanings, "or") + "."
                            : "Give them different names, or their streams different aliases.");
        }
        return found.isEmpty() ? null : found.get(0);
    }

    QueryColumn require(Term.Reference reference) {
        QueryColumn column = find(reference);
        if (column == null) {
            throw unknown(reference);
        }
        return column;
    }

    /** What {@code *} stands for after {@code prefix}. */
    List<QueryColumn> star(List<Name> prefix) {
        if (prefix.isEmpty()) {
            return keeping(columns, column -> column.reach() == Reach.BY_STAR);
        }
        return keeping(known(prefix), column -> column.reach() != Reach.BY_NAME && !column.isRowtime());
    }

    /** The fields of the record that {@code reference} names, or none if it names no record. */
    List<QueryColumn> fieldsOf(Term.Reference reference) {
        return matching(within(columns, prefix(reference)), QueryColumn::record, reference.last());
    }

    SqlException unknown(Term.Reference reference) {
        Name name = reference.last();
        List<QueryColumn> fields = fieldsOf(reference);
        if (!fields.isEmpty()) {
            return new SqlException(
                    ErrorCode.TYPE_MISMATCH,
                    reference.span(),
                    name + " is a record, not a single value",
                    "Name one of its fields, as in " + spell(fields.get(0)) + ".");
        }
        List<QueryColumn> nearby = known(prefix(reference));
        List<String> owners =
                nearby.stream().map(QueryColumn::qualifier).distinct().toList();
        String message = owners.size() == 1 && !owners.get(0).isEmpty()
                ? Names.quote(owners.get(0)) + " has no column " + name
                : "There is no column " + name;
        List<String> names = nearby.stream().map(QueryColumn::name).toList();
        boolean quoted = name.isQuoted() && Wording.closest(name.value(), names).isEmpty();
        return new SqlException(
                ErrorCode.UNKNOWN_COLUMN,
                name.span(),
                message,
                Wording.suggest(name.value(), names, "columns")
                        + (quoted ? " If it is text, put it in single quotes." : ""));
    }

    private List<QueryColumn> known(List<Name> prefix) {
        List<QueryColumn> found = within(columns, prefix);
        if (found.isEmpty() && !prefix.isEmpty()) {
            Name unknown = prefix.get(within(columns, prefix.subList(0, 1)).isEmpty() ? 0 : prefix.size() - 1);
            List<String> owners = columns.stream()
                    .flatMap(column -> Stream.of(column.qualifier(), column.record()))
                    .filter(owner -> !owner.isEmpty())
                    .toList();
            throw new SqlException(
                    ErrorCode.UNKNOWN_STREAM,
                    unknown.span(),
                    "Nothing in FROM is called " + unknown,
                    Wording.suggest(unknown.value(), owners, "names"));
        }
        return found;
    }

    private static List<Name> prefix(Term.Reference reference) {
        return reference.parts().subList(0, reference.parts().size() - 1);
    }

    /** A prefix is a qualifier, a record, or a qualifier and then a record. */
    private static List<QueryColumn> within(List<QueryColumn> candidates, List<Name> prefix) {
        if (prefix.isEmpty()) {
            return candidates;
        }
        List<QueryColumn> qualified = preferring(
                matching(candidates, QueryColumn::qualifier, prefix.get(0)),
                column -> column.reach() != Reach.BY_WINDOW);
        if (prefix.size() == 1) {
            return qualified.isEmpty() ? matching(candidates, QueryColumn::record, prefix.get(0)) : qualified;
        }
        return prefix.size() == 2 ? matching(qualified, QueryColumn::record, prefix.get(1)) : List.of();
    }

    static List<QueryColumn> matching(List<QueryColumn> candidates, Function<QueryColumn, String> part, Name name) {
        return preferring(
                keeping(candidates, column -> part.apply(column).equalsIgnoreCase(name.value())),
                column -> name.is(part.apply(column)));
    }

    private static List<QueryColumn> preferring(List<QueryColumn> candidates, Predicate<QueryColumn> better) {
        List<QueryColumn> best = keeping(candidates, better);
        return best.isEmpty() ? candidates : best;
    }

    private static List<QueryColumn> keeping(List<QueryColumn> candidates, Predicate<QueryColumn> test) {
        return candidates.stream().filter(test).toList();
    }

    private static String spell(QueryColumn column) {
        return Stream.of(column.qualifier(), column.record(), column.name())
                .filter(part -> !part.isEmpty())
                .map(Names::quote)
                .collect(Collectors.joining("."));
    }
}
