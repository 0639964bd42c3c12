package pumphouse.engine.alert;

import java.util.List;
import java.util.stream.IntStream;
import pumphouse.engine.operator.Bounds;
import pumphouse.engine.operator.KeyedOperator;
import pumphouse.engine.operator.KeyedOutput;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.FrozenWords;
import pumphouse.engine.state.KeyTable;
import pumphouse.engine.state.RowStore;
import pumphouse.engine.state.SavedState;
import pumphouse.engine.state.SlotState;
import pumphouse.engine.state.TimeQueue;
import pumphouse.engine.state.Words;
import pumphouse.rows.Batch;
import pumphouse.rows.BatchBuilder;
import pumphouse.rows.SqlType;
import pumphouse.rows.WordColumn;
import pumphouse.sql.plan.PlanNode;

/**
 * Follows each key from normal through <em>pending</em>, while its condition (or its silence) has not yet lasted long
 * enough, to <em>firing</em>, and back. It emits a row when a key fires, resolves or expires. Normal keys cost nothing.
 *
 * <p>A timer that is due at a row's time goes first. A condition that is NULL changes nothing. The end of the input is
 * not a silence: timers run only as far as the time that the rows showed.
 *
 * <p>A key has one timer in the queue, which may be earlier than it should be; it is then set again when it comes due.
 */
public final class AlertOperator implements KeyedOperator {
    private static final int FIRING = 0;

    /** When a pending key fires, or a firing key fired. */
    private static final int FIRES_AT = 1;

    private static final int LAST_ROW_TIME = 2;
    private static final int LAST_ROW_ORDINAL = 3;

    private static final int QUEUED_TIME = 0;
    private static final int QUEUED_ORDINAL = 1;
    private static final long NOT_QUEUED = -1;

    private final PlanNode.Alert alert;
    private final KeyTable keys;
    private final Words facts = new Words(4);
    private final RowStore messages = RowStore.of(SqlType.VARCHAR);
    private final SlotState state = SlotState.all(List.of(facts, messages));
    private final TimeQueue timers = new TimeQueue();
    private final Words queued = new Words(2);
    private BatchBuilder changes;

    public AlertOperator(PlanNode.Alert alert) {
        this.alert = alert;
        keys = new KeyTable(alert.input().schema().select(alert.keys()), 0);
        changes = new BatchBuilder(alert.schema(), 0);
    }

    @Override
    public void process(Input input, KeyedOutput output) {
        Slice slice = input.slice();
        KeyTable.Probe probe = keys.probe(slice.rows().select(alert.keys()));
        for (int row = 0; row < slice.size(); row++) {
            runTimers(slice.times()[row], slice.bounds(), output);
            int slot = keys.find(probe, row);
            if (slot != KeyTable.ABSENT && facts.get(slot, FIRING) != 0) {
                slot = takeWhileFiring(slot, input, row, output);
                if (slot != KeyTable.ABSENT || !watchesSilence()) {
                    continue;
                }
            }
            takeWhileQuiet(slot, probe, input, row, output);
        }
        long now = slice.bounds().last();
        runTimers(now == Bounds.END ? input.latestTime() : now, slice.bounds(), output);
        output.add(changes.build());
        changes = new BatchBuilder(alert.schema(), 0);
    }

    /** Returns the key's slot, or ABSENT if the row resolved its alert. */
    private int takeWhileFiring(int slot, Input input, int row, KeyedOutput output) {
        Batch rows = input.slice().rows();
        boolean resolves = alert.resolveCondition() >= 0
                ? is(true, rows, alert.resolveCondition(), row)
                : watchesSilence() || is(false, rows, alert.condition(), row);
        if (!resolves) {
            noteRow(slot, input, row);
            return slot;
        }
        if (alert.resolveMessage() >= 0) {
            messages.changing(slot, 0).copy(slot, rows.column(alert.resolveMessage()), row);
        }
        output.stamp(input.slice().times()[row], input.slice().causes()[row], input.ordinals()[row]);
        addChange(slot, "resolved");
        forget(slot);
        return KeyTable.ABSENT;
    }

    private void takeWhileQuiet(int existing, KeyTable.Probe probe, Input input, int row, KeyedOutput output) {
        Batch rows = input.slice().rows();
        if (!watchesSilence() && !is(true, rows, alert.condition(), row)) {
            if (existing != KeyTable.ABSENT && is(false, rows, alert.condition(), row)) {
                forget(existing);
            } else if (existing != KeyTable.ABSENT) {
                noteRow(existing, input, row);
            }
            return;
        }
        long time = input.slice().times()[row];
        int slot = existing != KeyTable.ABSENT ? existing : reserve(keys.findOrAdd(probe, row));
        if (existing == KeyTable.ABSENT || watchesSilence()) {
            facts.set(slot, FIRES_AT, Bounds.plus(time, alert.holdFor()));
        }
        messages.changing(slot, 0)
                .set(
                        slot,
                        alert.message() < 0
                                ? null
                                : rows.column(alert.message()).get(row));
        if (alert.holdFor() == 0) {
            facts.set(slot, FIRING, 1);
            output.stamp(time, input.slice().causes()[row], input.ordinals()[row]);
            addChange(slot, "firing");
        }
        noteRow(slot, input, row);
    }

    private void noteRow(int slot, Input input, int row) {
        facts.set(slot, LAST_ROW_TIME, input.slice().times()[row]);
        facts.set(slot, LAST_ROW_ORDINAL, input.ordinals()[row]);
        schedule(slot);
    }

    private void runTimers(long now, Bounds bounds, KeyedOutput output) {
        while (timers.hasDue(now)) {
            long time = timers.firstTime();
            long ordinal = timers.firstOrder();
            int slot = timers.removeFirst();
            if (queued.get(slot, QUEUED_ORDINAL) != ordinal || queued.get(slot, QUEUED_TIME) != time) {
                continue;
            }
            queued.set(slot, QUEUED_ORDINAL, NOT_QUEUED);
            if (ordinal != facts.get(slot, LAST_ROW_ORDINAL)) {
                schedule(slot);
            } else if (facts.get(slot, FIRING) != 0) {
                output.stamp(time, bounds.firstReaching(time), ordinal);
                addChange(slot, "expired");
                forget(slot);
            } else if (time == facts.get(slot, FIRES_AT)) {
                facts.set(slot, FIRING, 1);
                output.stamp(time, bounds.firstReaching(time), ordinal);
                addChange(slot, "firing");
                schedule(slot);
            } else {
                forget(slot);
            }
        }
    }

    private void schedule(int slot) {
        long due = due(slot);
        boolean earlierQueued = queued.get(slot, QUEUED_ORDINAL) != NOT_QUEUED && queued.get(slot, QUEUED_TIME) <= due;
        if (due != Bounds.END && !earlierQueued) {
            queued.set(slot, QUEUED_TIME, due);
            queued.set(slot, QUEUED_ORDINAL, facts.get(slot, LAST_ROW_ORDINAL));
            timers.add(due, facts.get(slot, LAST_ROW_ORDINAL), slot);
        }
    }

    /** When the key next changes if no row comes, or {@link Bounds#END}. A silence expires counting from its firing. */
    private long due(int slot) {
        long firesAt = facts.get(slot, FIRES_AT);
        long silentSince = Math.max(facts.get(slot, LAST_ROW_TIME), watchesSilence() ? firesAt : Bounds.NONE);
        long expiresAt = alert.expireAfter() == 0 ? Bounds.END : Bounds.plus(silentSince, alert.expireAfter());
        return facts.get(slot, FIRING) != 0 ? expiresAt : Math.min(firesAt, expiresAt);
    }

    private boolean watchesSilence() {
        return alert.condition() < 0;
    }

    private static boolean is(boolean truth, Batch rows, int column, int row) {
        WordColumn values = rows.words(column);
        return !values.isNull(row) && (values.values()[row] != 0) == truth;
    }

    private void addChange(int slot, String newState) {
        int row = changes.addRows(1);
        Batch stored = keys.keys();
        int keyCount = alert.keys().size();
        for (int index = 0; index < keyCount; index++) {
            changes.column(index).copy(row, stored.column(index), slot);
        }
        changes.column(keyCount).set(row, newState);
        changes.column(keyCount + 1).copy(row, messages.column(0), slot);
    }

    private int reserve(int slot) {
        state.ensureCapacity(slot + 1);
        queued.ensureCapacity(slot + 1);
        queued.set(slot, QUEUED_ORDINAL, NOT_QUEUED);
        return slot;
    }

    private void forget(int slot) {
        state.clear(slot);
        queued.set(slot, QUEUED_ORDINAL, NOT_QUEUED);
        keys.remove(slot);
    }

    /** Adds a row for each key that is firing: the alert's columns, and then when it fired. */
    public void addFiring(BatchBuilder rows) {
        Batch stored = keys.keys();
        int keyCount = alert.keys().size();
        for (int slot : keys.slotsInUse()) {
            if (facts.get(slot, FIRING) != 0) {
                int row = rows.addRows(1);
                for (int index = 0; index < keyCount; index++) {
                    rows.column(index).copy(row, stored.column(index), slot);
                }
                rows.column(keyCount).set(row, "firing");
                rows.column(keyCount + 1).copy(row, messages.column(0), slot);
                rows.column(keyCount + 2).set(row, facts.get(slot, FIRES_AT));
            }
        }
    }

    /** Asks every key, since the queue's times may be out of date. Only an idle source needs this. */
    @Override
    public long lastTimer() {
        if (timers.isEmpty()) {
            return Bounds.NONE;
        }
        return IntStream.of(keys.slotsInUse())
                .mapToLong(this::due)
                .filter(due -> due != Bounds.END)
                .max()
                .orElse(Bounds.NONE);
    }

    @Override
    public long bytes() {
        return keys.bytes() + state.bytes() + timers.bytes() + queued.bytes();
    }

    @Override
    public Frozen freeze() {
        FrozenWords frozenFacts = facts.freezeWords();
        return keys.freeze().entries(slot -> frozenFacts.get(slot, LAST_ROW_ORDINAL), state.freeze());
    }

    @Override
    public void restore(SavedState saved) {
        saved.forEachEntry((order, input) -> {
            int slot = reserve(keys.restoreKey(input));
            state.restore(slot, input);
            schedule(slot);
        });
    }
}
