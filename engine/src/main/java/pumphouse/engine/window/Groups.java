package pumphouse.engine.window;

import java.util.ArrayList;
import java.util.List;
import pumphouse.engine.aggregate.Accumulator;
import pumphouse.engine.operator.KeyedOperator;
import pumphouse.engine.operator.KeyedOutput;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.FrozenWords;
import pumphouse.engine.state.KeyTable;
import pumphouse.engine.state.SlotState;
import pumphouse.engine.state.SlotWriter;
import pumphouse.engine.state.StateInput;
import pumphouse.engine.state.StateOutput;
import pumphouse.engine.state.Words;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.rows.ObjectColumn;

/** The open groups of a window: a key and its aggregates in each slot. */
final class Groups {
    private final Grouping grouping;
    private final KeyTable keys;
    private final List<Accumulator> accumulators;

    /** For each slot, the ordinal that places its result among those of the same time. */
    private final Words ordinals = new Words(1);

    private final SlotState state;

    /** A step's rows, prepared once for all the windows that they fall in. {@code slots} is filled as they are placed. */
    record Rows(KeyedOperator.Input input, KeyTable.Probe probe, List<Column> arguments, int[] slots) {}

    Groups(Grouping grouping, int expectedKeys) {
        this.grouping = grouping;
        keys = new KeyTable(grouping.input().select(grouping.keys()), expectedKeys);
        accumulators = grouping.aggregates().stream()
                .map(aggregate -> Accumulator.of(aggregate, grouping.input()))
                .toList();
        state = SlotState.all(accumulators);
        reserve(expectedKeys);
    }

    KeyTable keys() {
        return keys;
    }

    long ordinal(int slot) {
        return ordinals.get(slot, 0);
    }

    void setOrdinal(int slot, long ordinal) {
        ordinals.ensureCapacity(slot + 1);
        ordinals.set(slot, 0, ordinal);
    }

    Rows prepare(KeyedOperator.Input input) {
        Slice slice = input.slice();
        List<Column> arguments = grouping.aggregates().stream()
                .map(aggregate -> Accumulator.argument(aggregate, slice))
                .toList();
        return new Rows(input, keys.probe(slice.rows().select(grouping.keys())), arguments, new int[slice.size()]);
    }

    /** Adds rows to their keys' groups. A new group takes the ordinal of its first row. No slot may have been freed. */
    void add(Rows rows, int from, int to) {
        int[] slots = rows.slots();
        int unused = keys.size();
        for (int row = from; row < to; row++) {
            slots[row] = keys.findOrAdd(rows.probe(), row);
            if (slots[row] == unused) {
                setOrdinal(unused++, rows.input().ordinals()[row]);
            }
        }
        accumulate(rows, from, to);
    }

    /** Adds rows whose slots have been found. */
    void accumulate(Rows rows, int from, int to) {
        reserve(keys.slotLimit());
        for (int index = 0; index < accumulators.size(); index++) {
            accumulators
                    .get(index)
                    .addAll(
                            rows.slots(),
                            rows.arguments().get(index),
                            rows.input().slice().times(),
                            from,
                            to);
        }
    }

    /** Adds the groups of {@code later}, whose rows came after these. Neither may have freed a slot. */
    void merge(Groups later) {
        KeyTable.Probe probe = keys.probe(later.keys.keys());
        int[] slots = new int[later.keys.size()];
        int unused = keys.size();
        for (int laterSlot = 0; laterSlot < slots.length; laterSlot++) {
            slots[laterSlot] = keys.findOrAdd(probe, laterSlot);
            if (slots[laterSlot] == unused) {
                setOrdinal(unused++, later.ordinal(laterSlot));
            }
        }
        reserve(keys.slotLimit());
        for (int index = 0; index < accumulators.size(); index++) {
            Accumulator accumulator = accumulators.get(index);
            for (int laterSlot = 0; laterSlot < slots.length; laterSlot++) {
                accumulator.merge(slots[laterSlot], later.accumulators.get(index), laterSlot);
            }
        }
    }

    /** Opens the one group of a grouping that has no keys, though no row has come. */
    void openEmptyGroup() {
        setOrdinal(keys.findOrAdd(keys.probe(new Batch(1, List.of())), 0), 0);
        reserve(1);
    }

    /** Stamps every group, in first-seen order, and returns their rows. No slot may have been freed. */
    Batch closeAll(long time, int cause, KeyedOutput output) {
        int[] slots = new int[keys.size()];
        output.expect(slots.length);
        for (int slot = 0; slot < slots.length; slot++) {
            slots[slot] = slot;
            output.stamp(time, cause, ordinal(slot));
        }
        return results(slots, slots.length, output);
    }

    /** The keys and aggregates of some groups, as the next batch for {@code output}, which is told of failures. */
    Batch results(int[] slots, int count, KeyedOutput output) {
        List<Column> columns = new ArrayList<>();
        for (int index = 0; index < accumulators.size(); index++) {
            Accumulator accumulator = accumulators.get(index);
            Column column = Column.of(grouping.aggregates().get(index).type(), count);
            for (int row = 0; row < count; row++) {
                accumulator.resultOrFail(slots[row], column, row, output);
            }
            columns.add(column);
        }
        return keys.keys().gather(slots, count).with(columns);
    }

    /** As {@link #closeAll}, but gives after the keys one column of bytes: the aggregates, for {@link #addPartial}. */
    Batch closePartly(long time, int cause, KeyedOutput output) {
        SlotWriter writer = state.freeze();
        Column partials = new ObjectColumn(keys.size());
        for (int slot = 0; slot < keys.size(); slot++) {
            output.stamp(time, cause, ordinal(slot));
            StateOutput bytes = new StateOutput();
            writer.write(slot, bytes);
            partials.set(slot, bytes.toBytes());
        }
        return keys.keys().range(0, keys.size()).with(List.of(partials));
    }

    /** Adds the aggregates of a group that was closed partly, to the group of the key at {@code row}. */
    void addPartial(KeyTable.Probe probe, int row, byte[] partial) {
        Groups later = new Groups(grouping, 1);
        later.state.restore(0, new StateInput(partial, 0, partial.length));
        int slot = keys.findOrAdd(probe, row);
        reserve(keys.slotLimit());
        setOrdinal(slot, slot);
        for (int index = 0; index < accumulators.size(); index++) {
            accumulators.get(index).merge(slot, later.accumulators.get(index), 0);
        }
    }

    /** Frees a slot that has been unlinked from its key. */
    void release(int slot) {
        state.clear(slot);
        keys.release(slot);
    }

    long bytes() {
        return keys.bytes() + ordinals.bytes() + state.bytes();
    }

    /** Saves each group as an entry: what {@code prefix} writes, and then what {@link #restore} reads. */
    Frozen freeze(SlotWriter prefix) {
        KeyTable.FrozenKeys frozenKeys = keys.freeze();
        FrozenWords frozenOrdinals = ordinals.freezeWords();
        SlotWriter content = SlotWriter.all(List.of(prefix, frozenKeys.keys(), state.freeze()));
        return sink -> {
            for (int slot : frozenKeys.slots().get()) {
                sink.entry(
                        frozenKeys.keyGroup(slot), frozenOrdinals.get(slot, 0), output -> content.write(slot, output));
            }
        };
    }

    /** Restores one group, and returns its slot. */
    int restore(long ordinal, StateInput input) {
        int slot = keys.restoreKey(input);
        reserve(slot + 1);
        setOrdinal(slot, ordinal);
        state.restore(slot, input);
        return slot;
    }

    private void reserve(int slots) {
        ordinals.ensureCapacity(slots);
        state.ensureCapacity(slots);
    }
}
