package pumphouse.engine.table;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import java.util.List;
import java.util.function.IntBinaryOperator;
import pumphouse.engine.operator.KeyedOperator;
import pumphouse.engine.operator.KeyedOutput;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.FrozenWords;
import pumphouse.engine.state.KeyTable;
import pumphouse.engine.state.Rings;
import pumphouse.engine.state.RowStore;
import pumphouse.engine.state.SavedState;
import pumphouse.engine.state.SlotAllocator;
import pumphouse.engine.state.SlotWriter;
import pumphouse.engine.state.StateInput;
import pumphouse.engine.state.Words;
import pumphouse.engine.window.RowSorter;
import pumphouse.formats.input.Input;
import pumphouse.rows.Batch;
import pumphouse.rows.Schema;
import pumphouse.rows.WordColumn;
import pumphouse.sql.plan.PlanNode;

/**
 * Keeps the first rows of each key, in some order. When a row enters them, it is emitted with its rank, and so is each
 * row that it has pushed down to another. A rank that has had a row always has one, so nothing need be taken back.
 *
 * <p>A row that does not enter costs one comparison. One that does costs as much as it emits.
 */
public final class RankOperator implements KeyedOperator {
    private final PlanNode.Rank node;
    private final RowSorter sorter;
    private final KeyTable keys;
    private final RowStore rows;
    private final SlotAllocator rowSlots = new SlotAllocator();

    /** For each key, the slots of its rows by rank. Rows thus change rank without being moved. */
    private final Rings ranks;

    private final Words rowOfRank = new RowSlots();

    /** Saves the row in place of its slot. */
    private final class RowSlots extends Words {
        RowSlots() {
            super(1);
        }

        @Override
        public SlotWriter freeze() {
            FrozenWords slots = freezeWords();
            SlotWriter frozenRows = rows.freeze();
            return (element, output) -> frozenRows.write((int) slots.get(element, 0), output);
        }

        @Override
        public void restore(int element, StateInput input) {
            int slot = allocateRow();
            rows.restore(slot, input);
            set(element, 0, slot);
        }
    }

    public RankOperator(PlanNode.Rank node) {
        this.node = node;
        Schema input = node.input().schema();
        sorter = new RowSorter(input, node.order());
        keys = new KeyTable(input.select(node.keys()), 0);
        rows = new RowStore(input);
        ranks = new Rings(rowOfRank);
    }

    @Override
    public void process(Input input, KeyedOutput output) {
        Slice slice = input.slice();
        KeyTable.Probe probe = keys.probe(slice.rows().select(node.keys()));
        rows.ensureCapacity(rowSlots.limit() + slice.size());
        Batch kept = rows.view();
        IntBinaryOperator order = sorter.between(slice.rows(), kept);
        IntArrayList changed = new IntArrayList(slice.size());
        LongArrayList changedRanks = new LongArrayList(slice.size());
        IntArrayList dropped = new IntArrayList();
        for (int row = 0; row < slice.size(); row++) {
            int key = keys.findOrAdd(probe, row);
            ranks.ensureCapacity(key + 1);
            int place = ranks.size(key);
            while (place > 0 && order.applyAsInt(row, rowAt(key, place - 1)) < (node.newestFirst() ? 1 : 0)) {
                place--;
            }
            if (place == node.limit()) {
                continue;
            }
            if (ranks.size(key) < node.limit()) {
                ranks.addLast(key);
            } else {
                dropped.add(rowAt(key, node.limit() - 1));
            }
            int moving = rowSlots.allocate();
            rows.put(moving, slice.rows(), row);
            for (; place < ranks.size(key); place++) {
                int displaced = rowAt(key, place);
                rowOfRank.set(ranks.element(key, place), 0, moving);
                changed.add(moving);
                changedRanks.add(place + 1L);
                output.stamp(slice.times()[row], slice.causes()[row], input.ordinals()[row]);
                moving = displaced;
            }
        }
        output.add(kept.gather(changed.buffer, changed.size()).with(List.of(new WordColumn(changedRanks.buffer))));
        for (int index = 0; index < dropped.size(); index++) {
            rows.clear(dropped.get(index));
            rowSlots.release(dropped.get(index));
        }
    }

    private int rowAt(int key, int place) {
        return (int) rowOfRank.get(ranks.element(key, place), 0);
    }

    private int allocateRow() {
        int slot = rowSlots.allocate();
        rows.ensureCapacity(slot + 1);
        return slot;
    }

    @Override
    public long bytes() {
        return keys.bytes() + ranks.bytes() + rows.bytes() + rowSlots.bytes();
    }

    @Override
    public Frozen freeze() {
        return keys.freeze().entries(ranks.freeze());
    }

    @Override
    public void restore(SavedState saved) {
        saved.forEachEntry((order, input) -> {
            int key = keys.restoreKey(input);
            ranks.ensureCapacity(key + 1);
            ranks.restore(key, input);
        });
    }
}
