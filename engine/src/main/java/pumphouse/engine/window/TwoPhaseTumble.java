package pumphouse.engine.window;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import pumphouse.engine.aggregate.Accumulator;
import pumphouse.engine.operator.Bounds;
import pumphouse.engine.operator.KeyedOperator;
import pumphouse.engine.operator.KeyedOutput;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.KeyTable;
import pumphouse.engine.state.SavedState;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.rows.WordColumn;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.plan.Aggregate;
import pumphouse.sql.plan.PlanNode;

/**
 * A GROUP BY with no key but its window, for a cluster. Rows get a made-up key, the <em>salt</em>. The first phase
 * aggregates by salt, on many machines, and the second merges each window's partial results as soon as they come.
 */
public final class TwoPhaseTumble {
    private static final int SALTS = 1024;

    private final PlanNode.Tumble node;
    private final Schema input;
    private final Supplier<WindowCutter> cutters;

    public TwoPhaseTumble(PlanNode.Tumble node, Supplier<WindowCutter> cutters) {
        this.node = node;
        this.input = node.input().schema();
        this.cutters = cutters;
    }

    /** Whether time alone ends the windows, no key depends on a column, and the order of rows changes no result. */
    public static boolean suits(PlanNode.Tumble node) {
        return node.window().dataKeys().isEmpty()
                && !node.window().timeKeys().isEmpty()
                && node.keys().stream().allMatch(key -> !dependsOnData(node.input(), key))
                && node.aggregates().stream()
                        .allMatch(aggregate ->
                                ignoresOrder(aggregate, node.input().schema()));
    }

    private static boolean dependsOnData(PlanNode step, int column) {
        return !(step instanceof PlanNode.Project project)
                || project.columns()
                        .get(column)
                        .contains(value -> value instanceof Expression.ColumnRef read
                                && dependsOnData(project.input(), read.index()));
    }

    /** A floating sum is rounded differently in another order. */
    private static boolean ignoresOrder(Aggregate aggregate, Schema input) {
        return switch (aggregate.kind()) {
            case COUNT, MIN, MAX, ANY, EVERY -> true;
            case SUM, AVG -> !Accumulator.argumentType(aggregate, input).kind().isFloating();
            default -> false;
        };
    }

    /** The input's columns, then the salt. */
    public Schema salted() {
        return input.concat(Schema.of(new Field("SALT", SqlType.BIGINT)));
    }

    /** The plan's keys, then the salt. */
    public List<Integer> saltedKeys() {
        List<Integer> keys = new ArrayList<>(node.keys());
        keys.add(input.size());
        return keys;
    }

    /** What the first phase emits: {@link #saltedKeys}, then the aggregates' state. */
    public Schema partial() {
        return salted().select(saltedKeys()).concat(Schema.of(new Field("PARTIAL", SqlType.VARBINARY)));
    }

    public Schema result() {
        return node.schema();
    }

    /** The salt comes from the log's time, so it is the same in every run, and rows that came together stay together. */
    public Slice salt(Slice rows, Bounds logClock) {
        long[] salts = new long[rows.size()];
        for (int row = 0; row < salts.length; row++) {
            salts[row] = Math.floorMod(logClock.after()[rows.causes()[row]], SALTS);
        }
        return rows.withRows(rows.rows().with(List.of(new WordColumn(salts))));
    }

    public KeyedOperator firstPhase() {
        return new TumbleOperator(
                new Grouping(salted(), saltedKeys(), node.aggregates()), cutters.get(), false, Groups::closePartly);
    }

    public KeyedOperator secondPhase() {
        return new Merge();
    }

    /** All of a window's partial results have one cause, and so come in one step: nothing is kept between steps. */
    private final class Merge implements KeyedOperator {
        private final Grouping grouping = new Grouping(input, node.keys(), node.aggregates());
        private final List<Integer> keys =
                IntStream.range(0, node.keys().size()).boxed().toList();

        @Override
        public void process(Input partials, KeyedOutput output) {
            Slice slice = partials.slice();
            Batch keyColumns = slice.rows().select(keys);
            Column states = slice.rows().column(keys.size() + 1);
            KeyTable.Probe probe = new Groups(grouping, 0).keys().probe(keyColumns);
            for (int row = 0; row < slice.size(); ) {
                int first = row;
                Groups window = new Groups(grouping, 0);
                for (; row < slice.size() && slice.times()[row] == slice.times()[first]; row++) {
                    window.addPartial(probe, row, (byte[]) requireNonNull(states.get(row)));
                }
                output.add(window.closeAll(slice.times()[first], slice.causes()[first], output));
            }
        }

        @Override
        public Frozen freeze() {
            return Frozen.NOTHING;
        }

        @Override
        public void restore(SavedState state) {}
    }
}
