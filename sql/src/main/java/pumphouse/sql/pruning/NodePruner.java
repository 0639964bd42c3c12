package pumphouse.sql.pruning;

import static pumphouse.sql.plan.Columns.list;
import static pumphouse.sql.plan.Columns.range;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import pumphouse.rows.Schema;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.plan.Aggregate;
import pumphouse.sql.plan.JoinCondition;
import pumphouse.sql.plan.JoinSide;
import pumphouse.sql.plan.PlanNode;
import pumphouse.sql.plan.PlanNode.Alert;
import pumphouse.sql.plan.PlanNode.Apply;
import pumphouse.sql.plan.PlanNode.Distinct;
import pumphouse.sql.plan.PlanNode.GroupSort;
import pumphouse.sql.plan.PlanNode.Hop;
import pumphouse.sql.plan.PlanNode.Once;
import pumphouse.sql.plan.PlanNode.Over;
import pumphouse.sql.plan.PlanNode.Project;
import pumphouse.sql.plan.PlanNode.Scan;
import pumphouse.sql.plan.PlanNode.Session;
import pumphouse.sql.plan.PlanNode.SetRowtime;
import pumphouse.sql.plan.PlanNode.Stagger;
import pumphouse.sql.plan.PlanNode.StreamJoin;
import pumphouse.sql.plan.PlanNode.TableJoin;
import pumphouse.sql.plan.PlanNode.TimeSort;
import pumphouse.sql.plan.PlanNode.Tumble;
import pumphouse.sql.plan.PlanNode.Unary;
import pumphouse.sql.plan.SlidingFunction;
import pumphouse.sql.plan.SortKey;
import pumphouse.sql.plan.TableFunction;
import pumphouse.sql.plan.Tumbling;

/** Rebuilds one node for {@link Pruner}, given which of its columns are wanted. */
final class NodePruner implements PlanNode.Visitor<Pruned> {
    /** Builds a grouping node of one kind. */
    private interface GroupBuilder {
        PlanNode build(Pruned input, List<Aggregate> aggregates, Schema schema);
    }

    /** The inputs of a join, the old numbers of their columns side by side, and its condition over those. */
    private record Joined(Pruned left, Pruned right, List<Integer> columns, JoinCondition condition) {}

    private final Pruner pruner;
    private final BitSet wanted;

    NodePruner(Pruner pruner, BitSet wanted) {
        this.pruner = pruner;
        this.wanted = wanted;
    }

    @Override
    public Pruned scan(Scan node) {
        int width = node.schema().size() - node.metadata().size();
        pruner.columnsRead()
                .computeIfAbsent(node.stream(), first -> new BitSet())
                .or(wanted.get(0, width));
        List<PlanNode.Metadata> metadata =
                from(wanted, width).stream().mapToObj(node.metadata()::get).toList();
        List<Integer> columns = list(plus(range(0, width), list(wanted)));
        return new Pruned(new Scan(node.stream(), metadata, node.schema().select(columns)), columns);
    }

    @Override
    public Pruned tableScan(PlanNode.TableScan node) {
        return Pruned.whole(node);
    }

    @Override
    public Pruned values(PlanNode.Values node) {
        // They read nothing, but each use of them counts towards the size of the plan.
        pruner.readBy(node.rows().stream().flatMap(List::stream));
        return Pruned.whole(node);
    }

    @Override
    public Pruned once(Once node) {
        Pruned input = passing(node, List.of());
        return input.under(new Once(input.node(), input.schema()));
    }

    @Override
    public Pruned project(Project node) {
        List<Integer> columns = list(wanted);
        List<Expression> values = columns.stream().map(node.columns()::get).toList();
        BitSet read = pruner.readBy(Stream.concat(values.stream(), Stream.ofNullable(node.filter())));
        Pruned input = pruner.atLeast(node.input(), read);
        Expression filter = node.filter() == null ? null : input.at(node.filter());
        List<Expression> moved = values.stream().map(input::at).toList();
        return new Pruned(Projects.of(input.node(), filter, moved, node.schema().select(columns)), columns);
    }

    @Override
    public Pruned setRowtime(SetRowtime node) {
        Pruned input = passing(node, List.of(node.column()));
        return input.under(new SetRowtime(input.node(), input.at(node.column()), input.schema()));
    }

    @Override
    public Pruned union(PlanNode.Union node) {
        List<PlanNode> inputs = node.inputs().stream()
                .map(input -> pruner.exactly(input, wanted).node())
                .toList();
        return new Pruned(new PlanNode.Union(inputs, node.schema().select(list(wanted))), list(wanted));
    }

    @Override
    public Pruned tumble(Tumble node) {
        return groups(
                node,
                node.keys(),
                node.aggregates(),
                (input, aggregates, schema) ->
                        new Tumble(input.node(), input.at(node.window()), input.at(node.keys()), aggregates, schema));
    }

    @Override
    public Pruned stagger(Stagger node) {
        return groups(
                node,
                node.keys(),
                node.aggregates(),
                (input, aggregates, schema) ->
                        new Stagger(input.node(), node.range(), input.at(node.keys()), aggregates, schema));
    }

    @Override
    public Pruned hop(Hop node) {
        return groups(
                node,
                node.keys(),
                node.aggregates(),
                (input, aggregates, schema) ->
                        new Hop(input.node(), node.range(), node.every(), input.at(node.keys()), aggregates, schema));
    }

    @Override
    public Pruned session(Session node) {
        return groups(
                node,
                node.keys(),
                node.aggregates(),
                (input, aggregates, schema) ->
                        new Session(input.node(), node.gap(), input.at(node.keys()), aggregates, schema));
    }

    /** The data keys of a window are among the keys. */
    private Pruned groups(Unary node, List<Integer> keys, List<Aggregate> all, GroupBuilder builder) {
        int end = keys.size() + all.size();
        List<Aggregate> aggregates =
                wanted.get(keys.size(), end).stream().mapToObj(all::get).toList();
        List<Integer> arguments = aggregates.stream().map(Aggregate::argument).toList();
        Pruned input = pruner.exactly(node.input(), plus(plus(new BitSet(), keys), arguments));
        BitSet kept = plus(range(0, keys.size()), list(wanted));
        kept.set(end, node.schema().size());
        List<Aggregate> moved = aggregates.stream().map(input::at).toList();
        return new Pruned(builder.build(input, moved, node.schema().select(list(kept))), list(kept));
    }

    @Override
    public Pruned inTimeOrder(PlanNode.InTimeOrder node) {
        Pruned input = passing(node, List.of());
        return input.under(new PlanNode.InTimeOrder(input.node(), input.schema()));
    }

    @Override
    public Pruned accumulate(PlanNode.Accumulate node) {
        PlanNode input = pruner.prune(node.input());
        return Pruned.whole(
                new PlanNode.Accumulate(input, node.keys(), node.aggregates(), node.retention(), node.schema()));
    }

    @Override
    public Pruned rank(PlanNode.Rank node) {
        Pruned input = sorting(node, node.keys(), node.order());
        List<Integer> columns =
                list(plus(range(node.input().schema().size(), node.schema().size()), input.columns()));
        return new Pruned(
                new PlanNode.Rank(
                        input.node(),
                        input.at(node.keys()),
                        input.sortKeys(node.order()),
                        node.newestFirst(),
                        node.limit(),
                        node.schema().select(columns)),
                columns);
    }

    @Override
    public Pruned over(Over node) {
        List<SlidingFunction> functions = from(wanted, node.input().schema().size()).stream()
                .mapToObj(node.functions()::get)
                .toList();
        if (functions.isEmpty()) {
            return pruner.atLeast(node.input(), wanted);
        }
        List<Integer> read = new ArrayList<>(node.keys());
        for (SlidingFunction function : functions) {
            if (function instanceof SlidingFunction.Navigation call) {
                read.addAll(List.of(call.argument(), call.offset(), call.fallback()));
            } else if (function instanceof SlidingFunction.OfAggregate call) {
                read.add(call.aggregate().argument());
            }
        }
        Pruned input = passing(node, read);
        List<Integer> columns = list(plus(wanted, input.columns()));
        List<SlidingFunction> moved = functions.stream().map(input::at).toList();
        return new Pruned(
                new Over(
                        input.node(),
                        input.at(node.keys()),
                        moved,
                        node.schema().select(columns)),
                columns);
    }

    @Override
    public Pruned distinct(Distinct node) {
        Pruned input = passing(node, node.keys());
        return input.under(new Distinct(input.node(), input.at(node.window()), input.at(node.keys()), input.schema()));
    }

    @Override
    public Pruned groupSort(GroupSort node) {
        Tumbling window = node.window();
        Pruned input = sorting(node, window == null ? List.of() : window.dataKeys(), node.keys());
        Tumbling moved = window == null ? null : input.at(window);
        return input.under(new GroupSort(
                input.node(), moved, input.sortKeys(node.keys()), node.limit(), node.withTies(), input.schema()));
    }

    @Override
    public Pruned timeSort(TimeSort node) {
        Pruned input = sorting(node, List.of(node.column()), node.furtherKeys());
        List<SortKey> moved = input.sortKeys(node.furtherKeys());
        return input.under(new TimeSort(input.node(), input.at(node.column()), node.within(), moved, input.schema()));
    }

    private Pruned sorting(Unary node, List<Integer> reads, List<SortKey> keys) {
        return passing(
                node,
                Stream.concat(reads.stream(), keys.stream().map(SortKey::column))
                        .toList());
    }

    @Override
    public Pruned tableJoin(TableJoin node) {
        boolean exists = node.kind() == PlanNode.TableJoinKind.EXISTS;
        int width = node.input().schema().size();
        if (exists && !wanted.get(width)) {
            return pruner.atLeast(node.input(), wanted);
        }
        Joined sides = join(node, node.condition(), exists ? wanted.get(0, width) : wanted, -1, -1);
        List<Integer> columns = exists ? list(plus(wanted, sides.left().columns())) : sides.columns();
        Schema schema = node.schema().select(columns);
        return new Pruned(
                new TableJoin(sides.left().node(), sides.right().node(), node.kind(), sides.condition(), schema),
                columns);
    }

    @Override
    public Pruned streamJoin(StreamJoin node) {
        int end = node.schema().size() - 1;
        Joined sides = join(
                node,
                node.condition(),
                plus(wanted.get(0, end), versionColumns(node)),
                node.left().endColumn(),
                node.right().endColumn());
        List<Integer> columns = list(plus(range(end, end + 1), sides.columns()));
        JoinSide left = sides.left().side(node.left());
        JoinSide right = sides.right().side(node.right());
        return new Pruned(
                new StreamJoin(left, right, sides.condition(), node.schema().select(columns)), columns);
    }

    /** The columns of a join's row that say which row of a table its right side is. */
    private static List<Integer> versionColumns(StreamJoin node) {
        JoinSide.Versions versions = node.right().versions();
        int width = node.left().input().schema().size();
        return versions == null
                ? List.of()
                : Stream.concat(versions.key().stream(), Stream.of(versions.present()))
                        .filter(column -> column >= 0)
                        .map(column -> width + column)
                        .toList();
    }

    private Joined join(PlanNode node, JoinCondition old, BitSet passed, int leftEnd, int rightEnd) {
        int width = node.inputs().get(0).schema().size();
        BitSet read = plus(pruner.readBy(Stream.ofNullable(old.residual())), list(passed));
        Pruned left =
                pruner.exactly(node.inputs().get(0), plus(plus(read.get(0, width), old.leftKeys()), List.of(leftEnd)));
        Pruned right =
                pruner.exactly(node.inputs().get(1), plus(plus(from(read, width), old.rightKeys()), List.of(rightEnd)));
        List<Integer> columns = new ArrayList<>(left.columns());
        right.columns().forEach(column -> columns.add(width + column));
        Expression residual = old.residual() == null ? null : new Pruned(node, columns).at(old.residual());
        return new Joined(
                left, right, columns, new JoinCondition(left.at(old.leftKeys()), right.at(old.rightKeys()), residual));
    }

    @Override
    public Pruned apply(Apply node) {
        Pruned input = passing(node, reads(node.function()));
        List<Integer> columns =
                list(plus(range(node.input().schema().size(), node.schema().size()), input.columns()));
        return new Pruned(
                new Apply(input.node(), input.at(node.function()), node.schema().select(columns)), columns);
    }

    private static List<Integer> reads(TableFunction function) {
        if (function instanceof TableFunction.RandomCutForest forest) {
            return forest.dimensions();
        }
        return function instanceof TableFunction.Hotspots spots
                ? spots.dimensions()
                : List.of(((TableFunction.GroupRank) function).rankBy());
    }

    @Override
    public Pruned alert(Alert node) {
        List<Integer> read = List.of(node.condition(), node.message(), node.resolveCondition(), node.resolveMessage());
        Pruned input = pruner.exactly(node.input(), plus(plus(new BitSet(), node.keys()), read));
        return Pruned.whole(new Alert(
                input.node(),
                input.at(node.keys()),
                input.at(node.condition()),
                node.holdFor(),
                input.at(node.message()),
                input.at(node.resolveCondition()),
                input.at(node.resolveMessage()),
                node.expireAfter(),
                node.schema()));
    }

    /** The input of a node that passes its columns on, and itself needs those that it {@code reads}. */
    private Pruned passing(Unary node, List<Integer> reads) {
        return pruner.exactly(
                node.input(), plus(wanted.get(0, node.input().schema().size()), reads));
    }

    /** The columns from {@code first} on, counted from there. */
    private static BitSet from(BitSet columns, int first) {
        return columns.get(first, Math.max(first, columns.length()));
    }

    /** Leaves out the -1 that stands for no column. */
    private static BitSet plus(BitSet columns, List<Integer> more) {
        BitSet all = (BitSet) columns.clone();
        more.stream().filter(column -> column >= 0).forEach(all::set);
        return all;
    }
}
