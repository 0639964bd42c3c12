package pumphouse.engine.graph;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.Step;
import pumphouse.engine.alert.AlertOperator;
import pumphouse.engine.analytics.AnomalyOperator;
import pumphouse.engine.analytics.GroupRankOperator;
import pumphouse.engine.analytics.HotspotsOperator;
import pumphouse.engine.expression.PairCondition;
import pumphouse.engine.expression.Projection;
import pumphouse.engine.join.AsOfJoinOperator;
import pumphouse.engine.join.JoinLayout;
import pumphouse.engine.join.StreamJoinOperator;
import pumphouse.engine.join.TableJoinOperator;
import pumphouse.engine.operator.Bounds;
import pumphouse.engine.operator.Operator;
import pumphouse.engine.operator.ProjectOperator;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.sliding.OverOperator;
import pumphouse.engine.table.AccumulateOperator;
import pumphouse.engine.table.RankOperator;
import pumphouse.engine.time.RetimeOperator;
import pumphouse.engine.window.DistinctOperator;
import pumphouse.engine.window.GroupSortOperator;
import pumphouse.engine.window.Grouping;
import pumphouse.engine.window.HopOperator;
import pumphouse.engine.window.KeyWindowOperator;
import pumphouse.engine.window.RowSorter;
import pumphouse.engine.window.RunSortOperator;
import pumphouse.engine.window.TumbleOperator;
import pumphouse.engine.window.TwoPhaseTumble;
import pumphouse.engine.window.WindowCutter;
import pumphouse.rows.Batch;
import pumphouse.rows.Schema;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.plan.JoinCondition;
import pumphouse.sql.plan.JoinSide;
import pumphouse.sql.plan.PlanNode;
import pumphouse.sql.plan.TableFunction;
import pumphouse.sql.plan.Tumbling;

/** Adds the operators of one query to a circuit. A finite relation is computed here and now, in a circuit of its own. */
final class QueryBuilder implements PlanNode.Visitor<Flow> {
    private static final Bounds ENDED = Bounds.constant(1, Bounds.END);

    private final Wiring wiring;
    private final Map<String, Flow> streams;
    private final long startTime;

    /** How often the query reads each stream. */
    private final Map<String, Long> readings;

    private QueryBuilder(PlanNode query, Wiring wiring, Map<String, Flow> streams) {
        readings = query.scans().collect(Collectors.groupingBy(PlanNode.Scan::stream, Collectors.counting()));
        this.wiring = wiring;
        this.streams = streams;
        startTime = wiring.setup().startTime();
    }

    static Flow build(PlanNode query, Wiring wiring, Map<String, Flow> streams) {
        return new QueryBuilder(query, wiring, streams).flowOf(query);
    }

    @Override
    public Flow scan(PlanNode.Scan node) {
        Flow stream = requireNonNull(streams.get(node.stream()), node.stream());
        return wiring.passThrough(
                stream,
                node.schema(),
                new ScanOperator(
                        node,
                        stream,
                        wiring.pump(),
                        wiring.tallies(),
                        wiring.context(),
                        wiring.errors().rejections(wiring.reporter(node.stream()), stream.schema(), false)));
    }

    @Override
    public Flow tableScan(PlanNode.TableScan node) {
        return relation(requireNonNull(wiring.setup().references().get(node.table()), node.table()), node.schema());
    }

    @Override
    public Flow values(PlanNode.Values node) {
        Schema noColumns = Schema.of();
        Flow oneRow = relation(new Batch(1, List.of()), noColumns);
        return wiring.merge(
                node.rows().stream()
                        .map(row -> project(oneRow, null, row, node.schema(), ""))
                        .toList(),
                node.schema());
    }

    @Override
    public Flow once(PlanNode.Once node) {
        Batch rows = evaluate(node.input());
        StepContext context = wiring.context();
        return wiring.constant(node.schema(), inputs -> {
            Step step = context.step();
            return Slice.at(
                    context.isFirst() ? rows : rows.range(0, 0),
                    step.logTimes()[0],
                    0,
                    Bounds.constant(step.size(), Bounds.END));
        });
    }

    @Override
    public Flow project(PlanNode.Project node) {
        // A row can be replayed if it failed straight from a stream, which the pump reads nowhere else.
        String origin = node.input() instanceof PlanNode.Scan scan && readings.getOrDefault(scan.stream(), 0L) == 1
                ? scan.stream()
                : "";
        return project(inputOf(node), node.filter(), node.columns(), node.schema(), origin);
    }

    @Override
    public Flow setRowtime(PlanNode.SetRowtime node) {
        return retime(inputOf(node), node.column(), 0);
    }

    @Override
    public Flow union(PlanNode.Union node) {
        return wiring.merge(node.inputs().stream().map(this::flowOf).toList(), node.schema());
    }

    @Override
    public Flow tumble(PlanNode.Tumble node) {
        if (wiring.circuit().isSpread() && TwoPhaseTumble.suits(node)) {
            return wiring.inTwoPhases(inputOf(node), new TwoPhaseTumble(node, () -> cutter(node.window(), node)));
        }
        Grouping grouping = new Grouping(node.input().schema(), node.keys(), node.aggregates());
        boolean emitsForNoRows = node.keys().isEmpty() && node.window().equals(Tumbling.WHOLE_INPUT);
        return wiring.keyed(
                inputOf(node),
                partitionKeys(node.window(), node.keys()),
                node.schema(),
                () -> new TumbleOperator(grouping, cutter(node.window(), node), emitsForNoRows));
    }

    @Override
    public Flow stagger(PlanNode.Stagger node) {
        Grouping grouping = new Grouping(node.input().schema(), node.keys(), node.aggregates());
        return wiring.keyed(
                inputOf(node), node.keys(), node.schema(), () -> KeyWindowOperator.stagger(grouping, node.range()));
    }

    @Override
    public Flow hop(PlanNode.Hop node) {
        Grouping grouping = new Grouping(node.input().schema(), node.keys(), node.aggregates());
        return wiring.keyed(
                inputOf(node), node.keys(), node.schema(), () -> new HopOperator(grouping, node.range(), node.every()));
    }

    @Override
    public Flow session(PlanNode.Session node) {
        Grouping grouping = new Grouping(node.input().schema(), node.keys(), node.aggregates());
        return wiring.keyed(
                inputOf(node), node.keys(), node.schema(), () -> KeyWindowOperator.session(grouping, node.gap()));
    }

    @Override
    public Flow over(PlanNode.Over node) {
        Schema input = node.input().schema();
        return wiring.keyed(
                inputOf(node),
                node.keys(),
                node.schema(),
                () -> new OverOperator(input, node.keys(), node.functions()));
    }

    @Override
    public Flow distinct(PlanNode.Distinct node) {
        return wiring.keyed(
                inputOf(node),
                partitionKeys(node.window(), node.keys()),
                node.schema(),
                () -> new DistinctOperator(node.schema(), node.keys(), cutter(node.window(), node)));
    }

    @Override
    public Flow groupSort(PlanNode.GroupSort node) {
        RowSorter sorter = new RowSorter(node.schema(), node.keys(), node.limit(), node.withTies());
        Tumbling window = node.window();
        Operator sort =
                window == null ? new RunSortOperator(sorter) : new GroupSortOperator(cutter(window, node), sorter);
        return wiring.unkeyed(inputOf(node), node.schema(), sort);
    }

    @Override
    public Flow timeSort(PlanNode.TimeSort node) {
        Flow sorted = retime(inputOf(node), node.column(), node.within());
        return node.furtherKeys().isEmpty()
                ? sorted
                : wiring.unkeyed(
                        sorted, node.schema(), new RunSortOperator(new RowSorter(node.schema(), node.furtherKeys())));
    }

    @Override
    public Flow tableJoin(PlanNode.TableJoin node) {
        Flow input = flowOf(node.input());
        PairCondition residual = residual(node.condition(), input.schema());
        return wiring.passThrough(
                input,
                node.schema(),
                new TableJoinOperator(node, evaluate(node.table()), residual, wiring.rejecting(input)));
    }

    @Override
    public Flow streamJoin(PlanNode.StreamJoin node) {
        JoinLayout layout = new JoinLayout(node);
        Flow left = joinSide(node.left(), node.condition().leftKeys(), layout, false);
        Flow right = joinSide(node.right(), node.condition().rightKeys(), layout, true);
        JoinSide.Versions versions = node.right().versions();
        // A table's change goes before a row of the same time and cause, which then sees it.
        Flow both = wiring.interleave(versions == null ? List.of(left, right) : List.of(right, left), layout.schema());
        return wiring.keyed(both, layout.isKeyed() ? layout.keyColumns() : List.of(), node.schema(), () -> {
            PairCondition residual =
                    residual(node.condition(), node.left().input().schema());
            return versions == null
                    ? new StreamJoinOperator(layout, residual)
                    : new AsOfJoinOperator(layout, versions, residual);
        });
    }

    @Override
    public Flow apply(PlanNode.Apply node) {
        Schema input = node.input().schema();
        Operator operator;
        if (node.function() instanceof TableFunction.RandomCutForest forest) {
            operator = new AnomalyOperator(forest, input);
        } else if (node.function() instanceof TableFunction.Hotspots hotspots) {
            operator = new HotspotsOperator(hotspots, input);
        } else {
            operator = new GroupRankOperator(
                    (TableFunction.GroupRank) node.function(), input, node.schema(), wiring.context()::logClock);
        }
        return wiring.unkeyed(inputOf(node), node.schema(), operator);
    }

    @Override
    public Flow inTimeOrder(PlanNode.InTimeOrder node) {
        return wiring.inTimeOrder(inputOf(node), List.of());
    }

    @Override
    public Flow accumulate(PlanNode.Accumulate node) {
        return wiring.keyedAsTheyCome(inputOf(node), node.keys(), node.schema(), () -> new AccumulateOperator(node));
    }

    @Override
    public Flow rank(PlanNode.Rank node) {
        return wiring.keyed(inputOf(node), node.keys(), node.schema(), () -> new RankOperator(node));
    }

    @Override
    public Flow alert(PlanNode.Alert node) {
        return wiring.keyed(inputOf(node), node.keys(), node.schema(), () -> new AlertOperator(node));
    }

    private Flow flowOf(PlanNode node) {
        return wiring.circuit().describe(node.accept(this), Trait.of(node));
    }

    private Flow inputOf(PlanNode.Unary node) {
        return flowOf(node.input());
    }

    private Flow project(
            Flow input, @Nullable Expression filter, List<Expression> columns, Schema schema, String origin) {
        Projection projection = Projection.compile(filter, columns, startTime);
        return wiring.passThrough(
                input,
                schema,
                new ProjectOperator(
                        projection,
                        wiring.errors().rejections(wiring.reporter(origin), input.schema(), input.onArrival())));
    }

    private Flow retime(Flow input, int column, long within) {
        Operator operator = new RetimeOperator(input.schema(), column, within, wiring.rejecting(input));
        return input.retimedBy(wiring.circuit().add(operator, input));
    }

    private Flow joinSide(JoinSide side, List<Integer> keys, JoinLayout layout, boolean right) {
        Flow ordered = wiring.inTimeOrder(flowOf(side.input()), keys);
        Flow widened = wiring.passThrough(ordered, layout.schema(), inputs -> layout.widen(inputs.get(0), right));
        return wiring.circuit().describe(widened, Trait.eachRow(keys)).laggingBy(side.following());
    }

    private @Nullable PairCondition residual(JoinCondition condition, Schema left) {
        Expression residual = condition.residual();
        return residual == null ? null : PairCondition.compile(residual, left.size(), startTime);
    }

    private WindowCutter cutter(Tumbling window, PlanNode.Unary node) {
        return new WindowCutter(window, node.input().schema(), startTime);
    }

    /** A window that any key's row can end cannot be divided by key. */
    private static List<Integer> partitionKeys(Tumbling window, List<Integer> keys) {
        return window.dataKeys().isEmpty() && !window.timeKeys().isEmpty() ? keys : List.of();
    }

    private Flow relation(Batch rows, Schema schema) {
        return wiring.constant(schema, inputs -> Slice.at(rows, startTime, 0, ENDED));
    }

    private Batch evaluate(PlanNode relation) {
        Wiring apart = wiring.apart();
        Flow result = build(relation, apart, Map.of());
        return apart.circuit().run()[result.node()].rows();
    }
}
