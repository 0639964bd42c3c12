package pumphouse.engine.table;

import java.util.List;
import pumphouse.engine.aggregate.Accumulator;
import pumphouse.engine.operator.Bounds;
import pumphouse.engine.operator.KeyedOperator;
import pumphouse.engine.operator.KeyedOutput;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.KeyTable;
import pumphouse.engine.state.SavedState;
import pumphouse.engine.state.SlotState;
import pumphouse.engine.state.TimeQueue;
import pumphouse.engine.state.Words;
import pumphouse.rows.Column;
import pumphouse.rows.Schema;
import pumphouse.rows.WordColumn;
import pumphouse.sql.plan.PlanNode;

/**
 * Keeps the aggregates of each key for good, and emits them as they are after each row and as they were before it.
 *
 * <p>It takes rows as they come, however late, as a view does. With a retention, a key is forgotten once the stream's
 * bound is that far past its newest row.
 */
public final class AccumulateOperator implements KeyedOperator {
    private final PlanNode.Accumulate node;
    private final KeyTable keys;
    private final List<Accumulator> accumulators;
    private final Words expiresAfter = new Words(1);
    private final SlotState state;
    private final TimeQueue expiries = new TimeQueue();
    private long bound = Bounds.NONE;

    public AccumulateOperator(PlanNode.Accumulate node) {
        this.node = node;
        Schema input = node.input().schema();
        keys = new KeyTable(input.select(node.keys()), 0);
        accumulators = node.aggregates().stream()
                .map(aggregate -> Accumulator.of(aggregate, input))
                .toList();
        state = SlotState.all(List.of(expiresAfter, SlotState.all(accumulators)));
    }

    @Override
    public void process(Input input, KeyedOutput output) {
        Slice slice = input.slice();
        KeyTable.Probe probe = keys.probe(slice.rows().select(node.keys()));
        List<Column> arguments = node.aggregates().stream()
                .map(aggregate -> Accumulator.argument(aggregate, slice))
                .toList();
        List<Column> after = results(slice.size());
        List<Column> before = results(slice.size());
        WordColumn existed = new WordColumn(slice.size());
        int[] slots = new int[slice.size()];
        // Rows are added in runs, each of which ends where a slot may be freed.
        for (int from = 0, row = 0; from < slots.length; from = row) {
            forgetBefore(timeOnArrival(slice, row));
            do {
                int known = keys.size();
                slots[row] = keys.findOrAdd(probe, row);
                existed.setWord(row, keys.size() == known ? 1 : 0);
                touch(slots[row], keys.size() > known, slice.times()[row]);
                row++;
            } while (row < slots.length && (expiries.isEmpty() || expiries.firstTime() >= timeOnArrival(slice, row)));
            for (int index = 0; index < accumulators.size(); index++) {
                accumulators
                        .get(index)
                        .addEach(
                                slots,
                                arguments.get(index),
                                slice.times(),
                                from,
                                row,
                                before.get(index),
                                after.get(index),
                                output);
            }
        }
        bound = slice.bounds().last();
        forgetBefore(bound);
        output.stampLike(input);
        output.add(probe.keys().with(after).with(before).with(List.of(existed)));
    }

    private long timeOnArrival(Slice slice, int row) {
        int cause = slice.causes()[row];
        long[] bounds = slice.bounds().after();
        return Math.max(cause == 0 ? bound : bounds[cause - 1], Math.min(slice.times()[row], bounds[cause]));
    }

    private List<Column> results(int size) {
        return node.aggregates().stream()
                .map(aggregate -> Column.of(aggregate.type(), size))
                .toList();
    }

    private void touch(int slot, boolean isNew, long time) {
        long expiry = node.retention() == 0 ? Bounds.END : Bounds.plus(time, node.retention());
        if (isNew) {
            state.ensureCapacity(slot + 1);
            schedule(slot, expiry);
        }
        expiresAfter.set(slot, 0, isNew ? expiry : Math.max(expiry, expiresAfter.get(slot, 0)));
    }

    private void schedule(int slot, long expiry) {
        if (expiry != Bounds.END) {
            expiries.add(expiry, 0, slot);
        }
    }

    private void forgetBefore(long now) {
        while (!expiries.isEmpty() && expiries.firstTime() < now) {
            int slot = expiries.removeFirst();
            if (expiresAfter.get(slot, 0) < now) {
                state.clear(slot);
                keys.remove(slot);
            } else {
                schedule(slot, expiresAfter.get(slot, 0));
            }
        }
    }

    @Override
    public long bytes() {
        return keys.bytes() + state.bytes() + expiries.bytes();
    }

    @Override
    public Frozen freeze() {
        return Frozen.ofShared(bound).and(keys.freeze().entries(state.freeze()));
    }

    @Override
    public void restore(SavedState saved) {
        bound = saved.shared().readLong();
        saved.forEachEntry((order, input) -> {
            int slot = keys.restoreKey(input);
            state.ensureCapacity(slot + 1);
            state.restore(slot, input);
            schedule(slot, expiresAfter.get(slot, 0));
        });
    }
}
