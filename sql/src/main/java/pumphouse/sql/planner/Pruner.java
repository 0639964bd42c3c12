package pumphouse.sql.planner;

import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
import pumphouse.sql.plan.PlanNode.Metadata;
import pumphouse.sql.plan.PlanNode.Once;
import pumphouse.sql.plan.PlanNode.Over;
import pumphouse.sql.plan.PlanNode.Project;
import pumphouse.sql.plan.PlanNode.Scan;
import pumphouse.sql.plan.PlanNode.Session;
import pumphouse.sql.plan.PlanNode.SetRowtime;
import pumphouse.sql.plan.PlanNode.Stagger;
import pumphouse.sql.plan.PlanNode.StreamJoin;
import pumphouse.sql.plan.PlanNode.TableJoin;
import pumphouse.sql.plan.PlanNode.TableJoinKind;
import pumphouse.sql.plan.PlanNode.TableScan;
import pumphouse.sql.plan.PlanNode.TimeSort;
import pumphouse.sql.plan.PlanNode.Tumble;
import pumphouse.sql.plan.PlanNode.Unary;
import pumphouse.sql.plan.PlanNode.Union;
import pumphouse.sql.plan.PlanNode.Values;
import pumphouse.sql.plan.PlanNode.Visitor;
import pumphouse.sql.plan.SlidingFunction;
import pumphouse.sql.plan.SortKey;
import pumphouse.sql.plan.TableFunction;
import pumphouse.sql.plan.Tumbling;
import pumphouse.sql.text.Span;

/**
 * Rebuilds a pump's query without the columns, aggregates and windows that nothing reads, so that no field is decoded,
 * and no value kept in state, in vain. A view that is used twice becomes two trees.
 */
final class Pruner {
    /** A rebuilt node, and for each of its columns the number that it had before, in rising order. */
    private record Kept(PlanNode node, List<Integer> columns) {
        /** Where an old column is now. -1 stands for no column, before and after. */
        int at(int old) {
            return old < 0 ? old : Collections.binarySearch(columns, old);
        }

        List<Integer> at(List<Integer> old) {
            return old.stream().map(this::at).toList();
        }

        Expression at(Expression old) {
            return Columns.renumber(old, this::at);
        }

        Tumbling at(Tumbling old) {
            return new Tumbling(old.timeKeys(), old.endsInclusively(), at(old.dataKeys()));
        }

        Aggregate at(Aggregate old) {
            return new Aggregate(
                    old.kind(), at(old.argument()), old.distinct(), old.ignoreNulls(), old.parameter(), old.type());
        }

        SlidingFunction at(SlidingFunction old) {
            if (old instanceof SlidingFunction.Navigation call) {
                return new SlidingFunction.Navigation(
                        call.direction(),
                        at(call.argument()),
                        at(call.offset()),
                        call.largestOffset(),
                        at(call.fallback()),
                        call.ignoreNulls(),
                        call.frame());
            }
            return new SlidingFunction.OfAggregate(at(((SlidingFunction.OfAggregate) old).aggregate()), old.frame());
        }

        List<SortKey> sortKeys(List<SortKey> old) {
            return old.stream()
                    .map(key -> new SortKey(at(key.column()), key.descending(), key.nullsFirst()))
                    .toList();
        }

        Schema schema() {
            return node.schema();
        }
    }

    /** Builds a grouping node of one kind. */
    private interface GroupBuilder {
        PlanNode build(Kept input, List<Aggregate> aggregates, Schema schema);
    }

    private final Budget budget;
    private final Span pump;
    private final Map<String, BitSet> columnsRead = new LinkedHashMap<>();

    Pruner(Budget budget, Span pump) {
        this.budget = budget;
        this.pump = pump;
    }

    PlanNode prune(PlanNode query) {
        return exactly(query, range(0, query.schema().size())).node();
    }

    /** The columns that the pruned query reads of each stream and source. */
    Map<String, BitSet> columnsRead() {
        return columnsRead;
    }

    /** The node with the {@code wanted} columns, and perhaps others that cost nothing or that it cannot drop. */
    private Kept atLeast(PlanNode node, BitSet wanted) {
        budget.spend(node.schema().size(), pump);
        return budget.descend(pump, () -> node.accept(new Rebuilder(wanted)));
    }

    private Kept exactly(PlanNode node, BitSet wanted) {
        Kept kept = atLeast(node, wanted);
        List<Integer> columns = list(wanted);
        if (kept.columns().equals(columns)) {
            return kept;
        }
        List<Expression> values = columns.stream()
                .map(column -> Columns.ref(kept.schema(), kept.at(column)))
                .toList();
        return new Kept(Projects.of(kept.node(), null, values, node.schema().select(columns)), columns);
    }

    private static BitSet range(int from, int to) {
        BitSet columns = new BitSet();
        columns.set(from, to);
        return columns;
    }

    private static List<Integer> list(BitSet columns) {
        return columns.stream().boxed().toList();
    }

    private static BitSet plus(BitSet columns, Stream<Integer> more) {
        BitSet all = (BitSet) columns.clone();
        more.filter(column -> column >= 0).forEach(all::set);
        return all;
    }

    /** Rebuilds one node, of which the {@code wanted} columns are read. */
    private final class Rebuilder implements Visitor<Kept> {
        private final BitSet wanted;

        Rebuilder(BitSet wanted) {
            this.wanted = wanted;
        }

        @Override
        public Kept scan(Scan node) {
            int width = node.schema().size() - node.metadata().size();
            columnsRead.computeIfAbsent(node.stream(), first -> new BitSet()).or(wanted.get(0, width));
            List<Integer> columns = list(plus(range(0, width), wanted.stream().boxed()));
            List<Metadata> metadata = columns.stream()
                    .skip(width)
                    .map(column -> node.metadata().get(column - width))
                    .toList();
            return new Kept(new Scan(node.stream(), metadata, node.schema().select(columns)), columns);
        }

        @Override
        public Kept tableScan(TableScan node) {
            return whole(node);
        }

        @Override
        public Kept values(Values node) {
            node.rows().forEach(row -> row.forEach(value -> budget.spend(value, pump)));
            return whole(node);
        }

        @Override
        public Kept once(Once node) {
            Kept input = exactly(node.input(), wanted);
            return new Kept(new Once(input.node(), input.schema()), input.columns());
        }

        @Override
        public Kept project(Project node) {
            List<Integer> columns = list(wanted);
            List<Expression> values = columns.stream().map(node.columns()::get).toList();
            BitSet read = new BitSet();
            Stream.concat(values.stream(), Stream.ofNullable(node.filter())).forEach(value -> {
                budget.spend(value, pump);
                Columns.addRead(value, read);
            });
            Kept input = atLeast(node.input(), read);
            Expression filter = node.filter() == null ? null : input.at(node.filter());
            List<Expression> moved = values.stream().map(input::at).toList();
            return new Kept(
                    Projects.of(input.node(), filter, moved, node.schema().select(columns)), columns);
        }

        @Override
        public Kept setRowtime(SetRowtime node) {
            Kept input = passing(node, Stream.of(node.column()));
            return new Kept(new SetRowtime(input.node(), input.at(node.column()), input.schema()), input.columns());
        }

        @Override
        public Kept union(Union node) {
            List<PlanNode> inputs = node.inputs().stream()
                    .map(input -> exactly(input, wanted).node())
                    .toList();
            return new Kept(new Union(inputs, node.schema().select(list(wanted))), list(wanted));
        }

        @Override
        public Kept tumble(Tumble node) {
            return groups(
                    node,
                    node.keys(),
                    node.aggregates(),
                    (input, aggregates, schema) -> new Tumble(
                            input.node(), input.at(node.window()), input.at(node.keys()), aggregates, schema));
        }

        @Override
        public Kept stagger(Stagger node) {
            return groups(
                    node,
                    node.keys(),
                    node.aggregates(),
                    (input, aggregates, schema) ->
                            new Stagger(input.node(), node.range(), input.at(node.keys()), aggregates, schema));
        }

        @Override
        public Kept hop(Hop node) {
            return groups(
                    node,
                    node.keys(),
                    node.aggregates(),
                    (input, aggregates, schema) -> new Hop(
                            input.node(), node.range(), node.every(), input.at(node.keys()), aggregates, schema));
        }

        @Override
        public Kept session(Session node) {
            return groups(
                    node,
                    node.keys(),
                    node.aggregates(),
                    (input, aggregates, schema) ->
                            new Session(input.node(), node.gap(), input.at(node.keys()), aggregates, schema));
        }

        /** The data keys of a window are among the keys. */
        private Kept groups(Unary node, List<Integer> keys, List<Aggregate> all, GroupBuilder builder) {
            int end = keys.size() + all.size();
            List<Aggregate> aggregates =
                    wanted.get(keys.size(), end).stream().mapToObj(all::get).toList();
            Stream<Integer> read =
                    Stream.concat(keys.stream(), aggregates.stream().map(Aggregate::argument));
            Kept input = exactly(node.input(), plus(new BitSet(), read));
            BitSet kept = range(0, keys.size());
            kept.or(wanted);
            kept.set(end, node.schema().size());
            List<Aggregate> moved = aggregates.stream().map(input::at).toList();
            return new Kept(builder.build(input, moved, node.schema().select(list(kept))), list(kept));
        }

        @Override
        public Kept over(Over node) {
            int width = node.input().schema().size();
            List<SlidingFunction> functions =
                    appended(width).stream().mapToObj(node.functions()::get).toList();
            if (functions.isEmpty()) {
                return atLeast(node.input(), wanted);
            }
            Stream<Integer> read = functions.stream()
                    .flatMap(function -> function instanceof SlidingFunction.Navigation call
                            ? Stream.of(call.argument(), call.offset(), call.fallback())
                            : Stream.of(((SlidingFunction.OfAggregate) function)
                                    .aggregate()
                                    .argument()));
            Kept input = passing(node, Stream.concat(node.keys().stream(), read));
            List<Integer> columns = list(plus(wanted, input.columns().stream()));
            List<SlidingFunction> moved = functions.stream().map(input::at).toList();
            return new Kept(
                    new Over(
                            input.node(),
                            input.at(node.keys()),
                            moved,
                            node.schema().select(columns)),
                    columns);
        }

        @Override
        public Kept distinct(Distinct node) {
            Kept input = passing(node, node.keys().stream());
            return new Kept(
                    new Distinct(input.node(), input.at(node.window()), input.at(node.keys()), input.schema()),
                    input.columns());
        }

        @Override
        public Kept groupSort(GroupSort node) {
            Tumbling window = node.window();
            Stream<Integer> dataKeys = window == null ? Stream.empty() : window.dataKeys().stream();
            Kept input =
                    passing(node, Stream.concat(dataKeys, node.keys().stream().map(SortKey::column)));
            Tumbling moved = window == null ? null : input.at(window);
            return new Kept(
                    new GroupSort(input.node(), moved, input.sortKeys(node.keys()), node.limit(), input.schema()),
                    input.columns());
        }

        @Override
        public Kept timeSort(TimeSort node) {
            Stream<Integer> further = node.furtherKeys().stream().map(SortKey::column);
            Kept input = passing(node, Stream.concat(Stream.of(node.column()), further));
            List<SortKey> moved = input.sortKeys(node.furtherKeys());
            return new Kept(
                    new TimeSort(input.node(), input.at(node.column()), node.within(), moved, input.schema()),
                    input.columns());
        }

        @Override
        public Kept tableJoin(TableJoin node) {
            boolean exists = node.kind() == TableJoinKind.EXISTS;
            int width = node.input().schema().size();
            if (exists && !wanted.get(width)) {
                return atLeast(node.input(), wanted);
            }
            Joined sides = new Joined(node, node.condition(), exists ? wanted.get(0, width) : wanted, -1, -1);
            List<Integer> columns = exists ? list(plus(wanted, sides.left.columns().stream())) : sides.columns();
            return new Kept(
                    new TableJoin(
                            sides.left.node(),
                            sides.right.node(),
                            node.kind(),
                            sides.condition(),
                            node.schema().select(columns)),
                    columns);
        }

        @Override
        public Kept streamJoin(StreamJoin node) {
            int end = node.schema().size() - 1;
            Joined sides = new Joined(
                    node,
                    node.condition(),
                    wanted.get(0, end),
                    node.left().endColumn(),
                    node.right().endColumn());
            List<Integer> columns =
                    Stream.concat(sides.columns().stream(), Stream.of(end)).toList();
            return new Kept(
                    new StreamJoin(
                            side(node.left(), sides.left),
                            side(node.right(), sides.right),
                            sides.condition(),
                            node.schema().select(columns)),
                    columns);
        }

        private static JoinSide side(JoinSide old, Kept input) {
            return new JoinSide(
                    input.node(), old.preceding(), old.following(), old.rows(), input.at(old.endColumn()), old.outer());
        }

        @Override
        public Kept apply(Apply node) {
            Kept input;
            TableFunction function;
            if (node.function() instanceof TableFunction.RandomCutForest old) {
                input = passing(node, old.dimensions().stream());
                function = new TableFunction.RandomCutForest(
                        input.at(old.dimensions()),
                        old.trees(),
                        old.sampleSize(),
                        old.timeDecay(),
                        old.shingleSize(),
                        old.explained(),
                        old.directional());
            } else if (node.function() instanceof TableFunction.Hotspots old) {
                input = passing(node, old.dimensions().stream());
                function = new TableFunction.Hotspots(
                        input.at(old.dimensions()), old.windowSize(), old.scanRadius(), old.minimumPoints());
            } else {
                TableFunction.GroupRank old = (TableFunction.GroupRank) node.function();
                input = passing(node, Stream.of(old.rankBy()));
                function = new TableFunction.GroupRank(
                        input.at(old.rankBy()), old.descending(), old.outputOrder(), old.maxIdle(), old.outputMax());
            }
            List<Integer> columns =
                    list(plus(range(node.input().schema().size(), node.schema().size()), input.columns().stream()));
            return new Kept(new Apply(input.node(), function, node.schema().select(columns)), columns);
        }

        @Override
        public Kept alert(Alert node) {
            Stream<Integer> read =
                    Stream.of(node.condition(), node.message(), node.resolveCondition(), node.resolveMessage());
            Kept input = exactly(node.input(), plus(new BitSet(), Stream.concat(node.keys().stream(), read)));
            return whole(new Alert(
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
        private Kept passing(Unary node, Stream<Integer> reads) {
            return exactly(
                    node.input(), plus(wanted.get(0, node.input().schema().size()), reads));
        }

        /** The wanted columns from {@code first} on, counted from there. */
        private BitSet appended(int first) {
            return wanted.get(first, Math.max(first, wanted.length()));
        }

        private static Kept whole(PlanNode node) {
            return new Kept(node, list(range(0, node.schema().size())));
        }
    }

    /** The two inputs of a join, each with the columns that are wanted of it or that the join needs. */
    private final class Joined {
        private final JoinCondition old;
        private final int width;
        private final Kept left;
        private final Kept right;

        Joined(PlanNode join, JoinCondition old, BitSet wanted, int leftEnd, int rightEnd) {
            this.old = old;
            width = join.inputs().get(0).schema().size();
            BitSet read = (BitSet) wanted.clone();
            if (old.residual() != null) {
                budget.spend(old.residual(), pump);
                Columns.addRead(old.residual(), read);
            }
            BitSet ofRight = read.get(width, Math.max(width, read.length()));
            left = exactly(
                    join.inputs().get(0),
                    plus(read.get(0, width), Stream.concat(old.leftKeys().stream(), Stream.of(leftEnd))));
            right = exactly(
                    join.inputs().get(1), plus(ofRight, Stream.concat(old.rightKeys().stream(), Stream.of(rightEnd))));
        }

        List<Integer> columns() {
            return Stream.concat(
                            left.columns().stream(), right.columns().stream().map(column -> width + column))
                    .toList();
        }

        JoinCondition condition() {
            List<Integer> columns = columns();
            Expression residual = old.residual() == null
                    ? null
                    : Columns.renumber(old.residual(), column -> Collections.binarySearch(columns, column));
            return new JoinCondition(left.at(old.leftKeys()), right.at(old.rightKeys()), residual);
        }
    }
}
