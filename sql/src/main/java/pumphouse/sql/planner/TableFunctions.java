package pumphouse.sql.planner;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.rows.TimeField;
import pumphouse.rows.TypeKind;
import pumphouse.sql.expression.Casts;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.expression.Expressions;
import pumphouse.sql.expression.TimeExpressions;
import pumphouse.sql.plan.Aggregate;
import pumphouse.sql.plan.Columns;
import pumphouse.sql.plan.PlanNode;
import pumphouse.sql.plan.SortKey;
import pumphouse.sql.plan.TableFunction;
import pumphouse.sql.plan.TableFunction.OutputOrder;
import pumphouse.sql.plan.Tumbling;
import pumphouse.sql.syntax.Name;
import pumphouse.sql.syntax.Term;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/** Plans one call of a table function. */
final class TableFunctions {
    private static final int MOST_DIMENSIONS = 30;
    private static final int LONGEST_WINDOW_SECONDS = 3_600;
    private static final String FOREST = "numberOfTrees, subSampleSize, timeDecay, shingleSize";

    /** The parameters that follow the cursor. Only those of the forests may be left out. */
    private static final Map<String, String> PARAMETERS = new TreeMap<>(Map.of(
            "TOP_K_ITEMS_TUMBLING", "column, k, seconds",
            "COUNT_DISTINCT_ITEMS_TUMBLING", "column, seconds",
            "GROUP_RANK", "rankBy, rankOut, sortOrder, outputOrder, maxIdle, outputMax",
            "RANDOM_CUT_FOREST", FOREST,
            "RANDOM_CUT_FOREST_WITH_EXPLANATION", FOREST + ", withDirectionality",
            "HOTSPOTS", "windowSize, scanRadius, minimumPoints"));

    static final Set<String> NAMES = Collections.unmodifiableSet(PARAMETERS.keySet());

    private final Term.Call call;
    private final Constants constants;
    private final List<String> parameters;
    private final List<QueryColumn> columns = new ArrayList<>();
    private final Pipeline pipeline;

    TableFunctions(QueryPlanner queries, Term.Call call) {
        this.call = call;
        constants = queries.constants();
        parameters = parameters(call);
        Term.Cursor cursor = (Term.Cursor) call.arguments().get(0);
        Relation rows = queries.plan(cursor.query()).withoutRowtime();
        if (rows.finite()) {
            throw invalid(cursor.span(), call.name() + " reads a stream, not a table", "Select from a stream.");
        }
        // The functions report columns by name, so the node gets just the cursor's, under the cursor's names.
        pipeline = new Pipeline(rows);
        List<Expression> values =
                rows.columns().stream().map(QueryColumn::value).toList();
        Schema schema = Columns.schema(rows.columns().stream()
                .map(column -> new Field(column.name(), column.value().type()))
                .toList());
        pipeline.restart(
                pipeline.project(values, schema),
                values.stream().map(pipeline::trend).toList());
        rows.columns().forEach(column -> columns.add(column.withValue(pipeline.ref(columns.size()))));
    }

    private static List<String> parameters(Term.Call call) {
        String list = PARAMETERS.get(call.function());
        if (list == null) {
            throw new SqlException(
                    ErrorCode.UNKNOWN_FUNCTION,
                    call.name().span(),
                    "There is no table function " + call.name(),
                    Wording.suggest(call.function(), NAMES, "table functions"));
        }
        List<String> parameters = List.of(list.split(", "));
        int given = call.arguments().size() - 1;
        boolean counted =
                given == parameters.size() || (list.startsWith(FOREST) && given >= 0 && given < parameters.size());
        boolean plain =
                call.form().isEmpty() && call.word() == null && call.modifiers().equals(Term.Modifiers.NONE);
        if (!counted || !plain || !(call.arguments().get(0) instanceof Term.Cursor)) {
            throw invalid(
                    call.span(),
                    call.name() + " takes a cursor and " + (list.startsWith(FOREST) ? "up to " : "")
                            + Wording.count(parameters.size(), "constant"),
                    "Write " + call.function() + "(CURSOR(SELECT STREAM ...), " + list + ").");
        }
        return parameters;
    }

    Relation plan() {
        return switch (call.function()) {
            case "TOP_K_ITEMS_TUMBLING" -> topItems();
            case "COUNT_DISTINCT_ITEMS_TUMBLING" -> countDistinct();
            case "GROUP_RANK" -> groupRank();
            case "HOTSPOTS" -> hotspots();
            default -> forest(call.function().endsWith("EXPLANATION"));
        };
    }

    private Relation topItems() {
        Expression value = column(1);
        int k = whole(2, 1, 100_000);
        Expression text = value.type().kind().isText()
                ? value
                : Binder.at(call.arguments().get(1).span(), () -> Casts.cast(value, SqlType.VARCHAR));
        pipeline.filter(Expressions.not(Expressions.isNull(value)));
        List<Integer> keys = List.of(pipeline.column(text));
        Aggregate count = Aggregates.simple(Aggregate.Kind.COUNT, null, false, SqlType.BIGINT)
                .over(pipeline);
        Schema schema = Schema.of(new Field("ITEM", text.type()), new Field("ITEM_COUNT", SqlType.BIGINT));
        PlanNode counts = new PlanNode.Tumble(pipeline.node(), seconds(3), keys, List.of(count), schema);
        List<SortKey> mostFirst = List.of(new SortKey(1, true, false));
        return Relation.of(new PlanNode.GroupSort(counts, null, mostFirst, k, false, schema), false, call.span());
    }

    private Relation countDistinct() {
        Aggregate count = Aggregates.simple(Aggregate.Kind.COUNT, column(1), true, SqlType.BIGINT)
                .over(pipeline);
        Schema schema = Schema.of(new Field("NUMBER_OF_DISTINCT_ITEMS", SqlType.BIGINT));
        PlanNode counts = new PlanNode.Tumble(pipeline.node(), seconds(2), List.of(), List.of(count), schema);
        return Relation.of(counts, false, call.span());
    }

    private Tumbling seconds(int argument) {
        Expression size = Expression.Literal.interval(whole(argument, 1, LONGEST_WINDOW_SECONDS), TimeField.SECOND);
        return Trends.window(pipeline, List.of(TimeExpressions.step(new Expression.Rowtime(), size)));
    }

    private Relation groupRank() {
        Expression rankBy = column(1);
        if (rankBy.type().kind() == TypeKind.GEO_POINT) {
            throw invalid(call.arguments().get(1).span(), "Points have no order", "Rank by a number or by text.");
        }
        OutputOrder sortOrder = order(3);
        if (sortOrder == OutputOrder.ARRIVAL) {
            throw invalid(call.arguments().get(3).span(), subject(3) + " must be 'asc' or 'desc'", "Choose one.");
        }
        TableFunction rank = new TableFunction.GroupRank(
                pipeline.column(rankBy),
                sortOrder == OutputOrder.DESCENDING,
                order(4),
                whole(5, 0, Integer.MAX_VALUE),
                whole(6, 0, Integer.MAX_VALUE));
        return apply(rank, List.of(new Field(text(2), SqlType.INTEGER)));
    }

    private OutputOrder order(int argument) {
        return switch (text(argument).toLowerCase(Locale.ROOT)) {
            case "asc", "ascending" -> OutputOrder.ASCENDING;
            case "desc", "descending" -> OutputOrder.DESCENDING;
            default -> OutputOrder.ARRIVAL;
        };
    }

    private Relation forest(boolean explained) {
        int given = call.arguments().size() - 1;
        int trees = given < 1 ? 100 : whole(1, 1, 1_000);
        int sampleSize = given < 2 ? 256 : whole(2, 10, 1_000);
        int timeDecay = given < 3 ? 100_000 : whole(3, sampleSize + 1, Integer.MAX_VALUE);
        int shingleSize = given < 4 ? 1 : whole(4, 1, 30);
        boolean directional = given == 5 && constants.truth(call.arguments().get(5), subject(5));
        List<Field> added = new ArrayList<>(List.of(new Field("ANOMALY_SCORE", SqlType.DOUBLE)));
        if (explained) {
            added.add(new Field("ANOMALY_EXPLANATION", SqlType.varchar(20_480)));
        }
        return apply(
                new TableFunction.RandomCutForest(
                        dimensions(), trees, sampleSize, timeDecay, shingleSize, explained, directional),
                added);
    }

    private Relation hotspots() {
        int windowSize = whole(1, 100, 1_000);
        double scanRadius = constants.number(call.arguments().get(2), subject(2), "above 0", radius -> radius > 0);
        return apply(
                new TableFunction.Hotspots(dimensions(), windowSize, scanRadius, whole(3, 2, windowSize)),
                List.of(new Field("HOTSPOTS_RESULT", SqlType.VARCHAR)));
    }

    private Relation apply(TableFunction function, List<Field> added) {
        pipeline.extend(new PlanNode.Apply(pipeline.node(), function, Columns.append(pipeline.schema(), added)));
        added.forEach(field -> columns.add(QueryColumn.of(field.name(), pipeline.ref(columns.size()), call.span())));
        return pipeline.relation(columns);
    }

    private List<Integer> dimensions() {
        List<Integer> numbers = IntStream.range(0, columns.size())
                .filter(column -> pipeline.field(column).type().kind().isNumber())
                .boxed()
                .toList();
        if (numbers.isEmpty() || numbers.size() > MOST_DIMENSIONS) {
            throw invalid(
                    call.arguments().get(0).span(),
                    call.name() + " takes 1 to " + MOST_DIMENSIONS + " numeric columns, not " + numbers.size(),
                    "Select the numbers that it should look at in the cursor. CAST any that are text.");
        }
        return numbers;
    }

    private Expression column(int argument) {
        String name = text(argument);
        Span span = call.arguments().get(argument).span();
        Term.Reference reference = new Term.Reference(List.of(new Name(name, name, span)), span);
        return new Scope(columns, false).require(reference).value();
    }

    private String text(int argument) {
        return constants.text(call.arguments().get(argument), subject(argument));
    }

    private int whole(int argument, int least, int most) {
        return constants.whole(call.arguments().get(argument), subject(argument), least, most);
    }

    private String subject(int argument) {
        return "The " + parameters.get(argument - 1) + " of " + call.function();
    }

    private static SqlException invalid(Span span, String message, String hint) {
        return new SqlException(ErrorCode.INVALID_ARGUMENT, span, message, hint);
    }
}
