package pumphouse.engine.aggregate;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.state.SlotState;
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
    private @Nullable Object[] objects = new Object[0];

    Pick(Rule rule, boolean skipsNulls, SqlType type) {
        super(2);
        this.rule = rule;
        this.skipsNulls = skipsNulls;
        floating = type.kind().isFloating();
        holdsObjects = type.kind().isObject();
    }

    @Override
    public void add(int slot, Column values, int row, long time) {
        if (values instanceof WordColumn column) {
            offer(slot, column.nulls()[row] ? NULL : VALUE, column.values()[row], null);
        } else {
            offer(slot, values.isNull(row) ? NULL : VALUE, 0, values.get(row));
        }
    }

    @Override
    public void merge(int slot, Accumulator later, int laterSlot) {
        long content = later.get(laterSlot, CONTENT);
        if (content != NOTHING) {
            offer(slot, content, later.get(laterSlot, WORD), holdsObjects ? ((Pick) later).objects[laterSlot] : null);
        }
    }

    @Override
    public void result(int slot, Column results, int row) {
        if (get(slot, CONTENT) != VALUE) {
            results.setNull(row);
        } else if (results instanceof WordColumn column) {
            column.setWord(row, get(slot, WORD));
        } else {
            results.set(row, objects[slot]);
        }
    }

    private void offer(int slot, long content, long word, @Nullable Object object) {
        if ((content == NULL && skipsNulls) || (get(slot, CONTENT) != NOTHING && !replaces(slot, word, object))) {
            return;
        }
        set(slot, CONTENT, content);
        set(slot, WORD, word);
        if (holdsObjects) {
            objects[slot] = object;
        }
    }

    private boolean replaces(int slot, long word, @Nullable Object object) {
        if (rule == Rule.FIRST || rule == Rule.LAST) {
            return rule == Rule.LAST;
        }
        int order = object == null
                ? ValueOrder.compareWords(floating, word, get(slot, WORD))
                : ValueOrder.compareObjects(object, requireNonNull(objects[slot]));
        return rule == Rule.LEAST ? order < 0 : order > 0;
    }

    @Override
    public void ensureCapacity(int slots) {
        super.ensureCapacity(slots);
        if (holdsObjects && slots > objects.length) {
            objects = Arrays.copyOf(objects, SlotState.grown(objects.length, slots));
        }
    }

    @Override
    public void clear(int slot) {
        super.clear(slot);
        if (holdsObjects) {
            objects[slot] = null;
        }
    }

    @Override
    public void move(int from, int to) {
        if (holdsObjects) {
            objects[to] = objects[from];
        }
        super.move(from, to);
    }

    @Override
    public SlotWriter freeze() {
        @Nullable Object[] frozen = objects.clone();
        SlotWriter frozenObjects = (slot, output) -> output.writeValue(holdsObjects ? frozen[slot] : null);
        return SlotWriter.all(List.of(super.freeze(), frozenObjects));
    }

    @Override
    public void restore(int slot, StateInput input) {
        super.restore(slot, input);
        Object object = input.readValue();
        if (holdsObjects) {
            objects[slot] = object;
        }
    }
}
