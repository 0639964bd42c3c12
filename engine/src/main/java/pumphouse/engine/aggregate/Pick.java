package pumphouse.engine.aggregate;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.operator.KeyedOutput;
import pumphouse.engine.state.RowStore;
import pumphouse.engine.state.SlotWriter;
import pumphouse.engine.state.StateInput;
import pumphouse.rows.Column;
import pumphouse.rows.SqlType;
import pumphouse.rows.ValueOrder;
import pumphouse.rows.WordColumn;

/** The aggregates that keep one of their values: MIN, MAX, FIRST_VALUE and LAST_VALUE, and with them EVERY and ANY. */
final class Pick extends Accumulator {
    /** Which value stays. */
    enum Rule {
        LEAST,
        GREATEST,
        FIRST,
        LAST
    }

    private static final int CONTENT = 0;
    private static final int WORD = 1;

    private static final long NOTHING = 0;
    private static final long NULL = 1;
    private static final long VALUE = 2;

    private final Rule rule;
    private final boolean skipsNulls;
    private final boolean floating;
    private final boolean holdsObjects;
    private final RowStore objects;

    Pick(Rule rule, boolean skipsNulls, SqlType type) {
        super(2);
        this.rule = rule;
        this.skipsNulls = skipsNulls;
        floating = type.kind().isFloating();
        holdsObjects = type.kind().isObject();
        objects = holdsObjects ? RowStore.of(type) : RowStore.of();
    }

    @Override
    public void add(int slot, Column values, int row, long time) {
        if (values instanceof WordColumn column) {
            offer(slot, column.nulls()[row] ? NULL : VALUE, column.values()[row], null);
        } else {
            offer(slot, values.isNull(row) ? NULL : VALUE, 0, values.get(row));
        }
    }

    /** A copy of the inherited loop, for the reason that {@link Count#addAll} gives. */
    @Override
    public void addEach(
            int[] slots,
            Column values,
            long[] times,
            int from,
            int to,
            @Nullable Column previous,
            Column results,
            KeyedOutput output) {
        for (int row = from; row < to; row++) {
            if (previous != null) {
                result(slots[row], previous, row);
            }
            add(slots[row], values, row, 0);
            result(slots[row], results, row);
        }
    }

    @Override
    public void merge(int slot, Accumulator later, int laterSlot) {
        long content = later.get(laterSlot, CONTENT);
        if (content != NOTHING) {
            offer(slot, content, later.get(laterSlot, WORD), holdsObjects ? ((Pick) later).object(laterSlot) : null);
        }
    }

    @Override
    public void result(int slot, Column results, int row) {
        if (get(slot, CONTENT) != VALUE) {
            results.setNull(row);
        } else if (results instanceof WordColumn column) {
            column.setWord(row, get(slot, WORD));
        } else {
            results.set(row, object(slot));
        }
    }

    private @Nullable Object object(int slot) {
        return objects.column(0).get(slot);
    }

    private void offer(int slot, long content, long word, @Nullable Object object) {
        if ((content == NULL && skipsNulls) || (get(slot, CONTENT) != NOTHING && !replaces(slot, word, object))) {
            return;
        }
        set(slot, CONTENT, content);
        set(slot, WORD, word);
        if (holdsObjects) {
            objects.changing(slot, 0).set(slot, object);
        }
    }

    private boolean replaces(int slot, long word, @Nullable Object object) {
        if (rule == Rule.FIRST || rule == Rule.LAST) {
            return rule == Rule.LAST;
        }
        if (object != null && object == object(slot)) {
            return false;
        }
        int order = object == null
                ? ValueOrder.compareWords(floating, word, get(slot, WORD))
                : ValueOrder.compareObjects(object, requireNonNull(object(slot)));
        return rule == Rule.LEAST ? order < 0 : order > 0;
    }

    @Override
    public void ensureCapacity(int slots) {
        super.ensureCapacity(slots);
        objects.ensureCapacity(slots);
    }

    @Override
    public void clear(int slot) {
        super.clear(slot);
        objects.clear(slot);
    }

    @Override
    public void move(int from, int to) {
        objects.move(from, to);
        super.move(from, to);
    }

    @Override
    public long bytes() {
        return super.bytes() + objects.bytes();
    }

    @Override
    public SlotWriter freeze() {
        return SlotWriter.all(List.of(super.freeze(), objects.freeze()));
    }

    @Override
    public void restore(int slot, StateInput input) {
        super.restore(slot, input);
        objects.restore(slot, input);
    }
}
