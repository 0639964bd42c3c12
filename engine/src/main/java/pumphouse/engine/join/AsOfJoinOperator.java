package pumphouse.engine.join;

import com.carrotsearch.hppc.IntArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.expression.PairCondition;
import pumphouse.engine.operator.Bounds;
import pumphouse.engine.operator.KeyedOperator;
import pumphouse.engine.operator.KeyedOutput;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.FrozenWords;
import pumphouse.engine.state.KeyTable;
import pumphouse.engine.state.RowStore;
import pumphouse.engine.state.SavedState;
import pumphouse.engine.state.SlotWriter;
import pumphouse.engine.state.TimeQueue;
import pumphouse.engine.state.Words;
import pumphouse.formats.input.Input;
import pumphouse.rows.Batch;
import pumphouse.rows.BatchBuilder;
import pumphouse.rows.Field;
import pumphouse.rows.RowException;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.rows.WordColumn;
import pumphouse.sql.plan.JoinSide;

/**
 * Joins each row of a stream, at once, to the rows that a table of the same application holds at its time.
 *
 * <p>The table's changes and the stream's rows reach it as one stream, in a {@link JoinLayout}. A change replaces the row
 * with its primary key, and emits nothing. Matches come in the order of their last change.
 */
public final class AsOfJoinOperator implements KeyedOperator {
    private static final int END = 0;
    private static final int ORDINAL = 1;
    private static final int PRESENT = 2;

    private final JoinLayout layout;
    private final JoinSide.Versions versions;
    private final @Nullable PairCondition residual;

    /** Gives each row of the table its slot: by its primary key or, where rows are only added, by its ordinal. */
    private final KeyTable identities;

    private final KeyLists lists;
    private final RowStore rows;
    private final Words facts = new Words(3);
    private final TimeQueue expiries = new TimeQueue();

    public AsOfJoinOperator(JoinLayout layout, JoinSide.Versions versions, @Nullable PairCondition residual) {
        this.layout = layout;
        this.versions = versions;
        this.residual = residual;
        Schema table = layout.schemaOf(true);
        identities = new KeyTable(
                versions.replace() ? table.select(versions.key()) : Schema.of(new Field("ORDINAL", SqlType.BIGINT)), 0);
        lists = new KeyLists(layout.schema().select(layout.keyColumns()));
        rows = new RowStore(table);
    }

    @Override
    public void process(Input input, KeyedOutput output) {
        Slice slice = input.slice();
        KeyTable.Probe probe = lists.keys().probe(slice.rows().select(layout.keyColumns()));
        boolean[] nullKeys = JoinKeys.withNull(probe.keys());
        long[] sides = layout.sides(slice.rows());
        long[] ends = layout.ends(slice.rows());
        Batch streamRows = layout.columnsOf(slice.rows(), false);
        Batch changes = layout.columnsOf(slice.rows(), true);
        KeyTable.Probe identity = identities.probe(
                versions.replace()
                        ? changes.select(versions.key())
                        : new Batch(slice.size(), List.of(new WordColumn(input.ordinals()))));
        rows.ensureCapacity(identities.slotLimit() + slice.size());
        if (residual != null) {
            residual.bind(streamRows.columns(), rows.view().columns());
        }
        Matches matches = new Matches(input, output, layout.schemaOf(true));
        for (int row = 0; row < slice.size(); row++) {
            expireBefore(slice.times()[row]);
            if (sides[row] == 0) {
                matches.find(row, nullKeys[row] ? KeyLists.NO_ROW : lists.first(probe, row));
                continue;
            }
            int known = identities.size();
            int slot = identities.findOrAdd(identity, row);
            if (identities.size() == known) {
                lists.remove(slot);
            }
            rows.put(slot, changes, row);
            boolean present =
                    versions.present() < 0 || changes.words(versions.present()).values()[row] != 0;
            enter(
                    slot,
                    identities.size() > known,
                    lists.keys().findOrAdd(probe, row),
                    ends[row],
                    input.ordinals()[row],
                    present);
        }
        expireBefore(slice.bounds().last());
        Batch left = streamRows
                .with(List.of(new WordColumn(ends)))
                .gather(matches.streamRows.buffer, matches.streamRows.size());
        int width = streamRows.width();
        output.add(new Batch(left.size(), left.columns().subList(0, width))
                .with(matches.tableRows.build().columns())
                .with(List.of(left.column(width))));
    }

    /** The results of one step. A table's row is copied at once, since a later change in the step may replace it. */
    private final class Matches {
        final Input input;
        final KeyedOutput output;
        final IntArrayList streamRows = new IntArrayList();
        final BatchBuilder tableRows;
        final Batch held = rows.view();

        Matches(Input input, KeyedOutput output, Schema table) {
            this.input = input;
            this.output = output;
            tableRows = new BatchBuilder(table, 0);
        }

        void find(int row, int first) {
            int before = streamRows.size();
            for (int slot = first; slot != KeyLists.NO_ROW; slot = lists.next(slot)) {
                try {
                    if (facts.get(slot, PRESENT) == 0 || (residual != null && !residual.test(row, slot))) {
                        continue;
                    }
                } catch (RowException error) {
                    output.fail(streamRows.size(), error);
                }
                tableRows.addRange(held, slot, slot + 1);
                add(row);
            }
            if (streamRows.size() == before && layout.side(false).outer()) {
                tableRows.add(new Object[held.width()]);
                add(row);
            }
        }

        private void add(int row) {
            streamRows.add(row);
            output.stamp(input.slice().times()[row], input.slice().causes()[row], input.ordinals()[row]);
        }
    }

    private void enter(int slot, boolean isNew, int key, long end, long ordinal, boolean present) {
        facts.ensureCapacity(slot + 1);
        facts.set(slot, END, end);
        facts.set(slot, ORDINAL, ordinal);
        facts.set(slot, PRESENT, present ? 1 : 0);
        lists.add(key, slot);
        if (isNew && end != Bounds.END) {
            expiries.add(end, 0, slot);
        }
    }

    /** A row that has changed since its expiry was set just gets a new one. */
    private void expireBefore(long now) {
        while (!expiries.isEmpty() && expiries.firstTime() < now) {
            int slot = expiries.removeFirst();
            if (facts.get(slot, END) < now) {
                lists.remove(slot);
                rows.clear(slot);
                identities.remove(slot);
            } else {
                expiries.add(facts.get(slot, END), 0, slot);
            }
        }
    }

    @Override
    public long bytes() {
        return identities.bytes() + lists.bytes() + rows.bytes() + facts.bytes() + expiries.bytes();
    }

    @Override
    public Frozen freeze() {
        KeyTable.FrozenKeys frozenIdentities = identities.freeze();
        KeyLists.FrozenLists frozenLists = lists.freeze();
        FrozenWords frozenFacts = facts.freezeWords();
        SlotWriter frozenRows = rows.freeze();
        return sink -> {
            for (int slot : frozenIdentities.slots().get()) {
                sink.entry(frozenLists.keyGroup(slot), frozenFacts.get(slot, ORDINAL), output -> {
                    frozenIdentities.keys().write(slot, output);
                    frozenLists.writeKey(slot, output);
                    output.writeLong(frozenFacts.get(slot, END));
                    output.writeLong(frozenFacts.get(slot, PRESENT));
                    frozenRows.write(slot, output);
                });
            }
        };
    }

    @Override
    public void restore(SavedState state) {
        state.forEachEntry((ordinal, input) -> {
            int slot = identities.restoreKey(input);
            enter(slot, true, lists.keys().restoreKey(input), input.readLong(), ordinal, input.readBoolean());
            rows.ensureCapacity(slot + 1);
            rows.restore(slot, input);
        });
    }
}
