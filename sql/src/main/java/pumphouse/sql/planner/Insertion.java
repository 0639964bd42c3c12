package pumphouse.sql.planner;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.rows.TypeKind;
import pumphouse.sql.Names;
import pumphouse.sql.expression.Casts;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.plan.Aggregate;
import pumphouse.sql.plan.PlanNode;
import pumphouse.sql.plan.SlidingFunction;
import pumphouse.sql.syntax.Name;
import pumphouse.sql.syntax.Statement;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.SqlException;

/** Fits the rows of a pump's query to its stream: by position, with each value assigned to its column. */
final class Insertion {
    private final Statement.CreatePump pump;
    private final Schema schema;
    private final Guesses guesses;
    private final List<String> targets;
    private final List<QueryColumn> items;

    private Insertion(Statement.CreatePump pump, Schema schema, Relation rows, Guesses guesses) {
        this.pump = pump;
        this.guesses = guesses;
        this.schema = schema;
        targets = new ArrayList<>(pump.columns().isEmpty() ? schema.names() : listed());
        items = new ArrayList<>(rows.columns());
    }

    static PlanNode plan(Statement.CreatePump pump, Schema schema, Relation rows, Guesses guesses) {
        return new Insertion(pump, schema, rows, guesses).plan(rows);
    }

    /** The item as the time of a row. */
    static Expression asRowtime(QueryColumn item) {
        TypeKind kind = item.value().type().kind();
        if (kind == TypeKind.TIMESTAMP || kind == TypeKind.NULL || (item.discovered() && kind.isText())) {
            return Casts.cast(item.value(), SqlType.TIMESTAMP);
        }
        throw new SqlException(
                ErrorCode.TYPE_MISMATCH,
                item.span(),
                "ROWTIME is a TIMESTAMP, and cannot be " + item.value().type(),
                "Convert it with CAST, TO_TIMESTAMP or CHAR_TO_TIMESTAMP.");
    }

    private PlanNode plan(Relation rows) {
        matchCounts();
        Pipeline pipeline = new Pipeline(rows);
        pipeline.flow();
        Map<String, QueryColumn> filling = new HashMap<>();
        for (int position = 0; position < targets.size(); position++) {
            filling.put(targets.get(position), items.get(position));
        }
        QueryColumn time = filling.get(QueryColumn.ROWTIME);
        if (time != null) {
            pipeline.setRowtime(asRowtime(time));
        }
        filling.put(
                QueryColumn.ROWTIME,
                QueryColumn.of(
                        QueryColumn.ROWTIME,
                        new Expression.Rowtime(),
                        pump.target().span()));
        boolean sums = sumsDecimals(rows.node());
        List<Expression> values = new ArrayList<>();
        for (Field field : schema.fields()) {
            QueryColumn item = filling.get(field.name());
            values.add(item == null ? leftOut(field) : Binder.at(item.span(), () -> assign(item, field, sums)));
        }
        return pipeline.project(values, schema);
    }

    private List<String> listed() {
        Set<String> known = new LinkedHashSet<>(schema.names());
        known.add(QueryColumn.ROWTIME);
        List<Name> listed = new ArrayList<>();
        for (Name name : pump.columns()) {
            String column = Names.match(name.value(), known)
                    .orElseThrow(() -> new SqlException(
                            ErrorCode.UNKNOWN_COLUMN,
                            name.span(),
                            pump.target() + " has no column " + name,
                            Wording.suggest(name.value(), schema.names(), "columns")));
            listed.add(new Name(column, name.spelling(), name.span()));
        }
        ColumnLists.checkDistinct(listed);
        return listed.stream().map(Name::value).toList();
    }

    /** Where the counts differ by one, a ROWTIME on the longer side is what has no partner. */
    private void matchCounts() {
        if (items.size() == targets.size() + 1) {
            items.stream().filter(QueryColumn::isRowtime).findFirst().ifPresent(items::remove);
        } else if (items.size() == targets.size() - 1 && pump.columns().isEmpty()) {
            targets.remove(QueryColumn.ROWTIME);
        }
        if (items.size() == targets.size()) {
            return;
        }
        boolean tooMany = items.size() > targets.size();
        List<String> names = targets.stream().map(Names::quote).toList();
        throw new SqlException(
                ErrorCode.COLUMN_COUNT,
                tooMany ? items.get(targets.size()).span() : pump.target().span(),
                "The query gives " + Wording.count(items.size(), "value") + " for "
                        + Wording.count(targets.size(), "column") + " of " + pump.target(),
                tooMany
                        ? "Values go to columns by position, and the columns are " + Wording.list(names, "and") + "."
                        : "Nothing is left for " + Wording.list(names.subList(items.size(), names.size()), "and")
                                + ". To leave columns NULL, list the others after the stream's name.");
    }

    private Expression leftOut(Field field) {
        if (!field.nullable()) {
            throw new SqlException(
                    ErrorCode.COLUMN_COUNT,
                    pump.target().span(),
                    "Column " + Names.quote(field.name()) + " is NOT NULL, and the pump gives it no value",
                    "Add it to the list of columns.");
        }
        return new Expression.Literal(field.type(), null);
    }

    /**
     * A discovered type is a guess, so it yields to the column's wherever text is on one side. But a cast would respell a
     * time or a truth value: those are refused here, so that {@link Guesses} has them read as the text that they were.
     */
    private Expression assign(QueryColumn item, Field field, boolean sumsDecimals) {
        guesses.noteUse(item);
        Expression value = item.value();
        TypeKind from = value.type().kind();
        TypeKind to = field.type().kind();
        boolean guessed = item.discovered()
                && (from.isText() || (from.isNumber() && to.isText()) || (from.isDatetime() && to.isDatetime()))
                && !Casts.canAssign(value.type(), field.type());
        return Casts.assign(
                guessed ? Casts.cast(value, field.type()) : value, field, sumsDecimals && from == TypeKind.DECIMAL);
    }

    /** Whether a DECIMAL below {@code root} may be out of the range of its type. Views share their nodes. */
    private static boolean sumsDecimals(PlanNode root) {
        Set<PlanNode> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<PlanNode> waiting = new ArrayDeque<>(List.of(root));
        while (!waiting.isEmpty()) {
            PlanNode node = waiting.pop();
            if (seen.add(node)) {
                if (aggregates(node)
                        .anyMatch(each ->
                                each.kind() == Aggregate.Kind.SUM && each.type().kind() == TypeKind.DECIMAL)) {
                    return true;
                }
                waiting.addAll(node.inputs());
            }
        }
        return false;
    }

    private static Stream<Aggregate> aggregates(PlanNode node) {
        if (node instanceof PlanNode.Over over) {
            return over.functions().stream()
                    .flatMap(function -> function instanceof SlidingFunction.OfAggregate sliding
                            ? Stream.of(sliding.aggregate())
                            : Stream.empty());
        } else if (node instanceof PlanNode.Tumble tumble) {
            return tumble.aggregates().stream();
        } else if (node instanceof PlanNode.Stagger stagger) {
            return stagger.aggregates().stream();
        } else if (node instanceof PlanNode.Hop hop) {
            return hop.aggregates().stream();
        }
        return node instanceof PlanNode.Session session ? session.aggregates().stream() : Stream.empty();
    }
}
