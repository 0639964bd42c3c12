package pumphouse.engine.spread;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import pumphouse.engine.Counts;
import pumphouse.engine.Part;
import pumphouse.engine.state.Frozen;
import pumphouse.rows.Batch;

/** Delivers the tapped rows of some key groups, each tap's in order. The first task also keeps the application's counts. */
public final class OutputTask implements Task {
    private final Blueprint blueprint;
    private final Inbox inbox;
    private final List<Cut.Link> links;
    private final Delivery delivery;
    private final Map<Part, Counts> counts = new LinkedHashMap<>();

    /** Takes the next rows that a {@link Tap} has packed. */
    @FunctionalInterface
    public interface Delivery {
        void accept(int tap, Batch packed, long[] rowtimes);
    }

    /** Continues from the bytes of the task's key groups, of which a new application has none. */
    public OutputTask(Blueprint blueprint, Seat seat, Delivery delivery, List<byte[]> keyGroups) {
        this.blueprint = blueprint;
        this.delivery = delivery;
        Cut cut = blueprint.cut();
        inbox = new Inbox(cut, seat, Cause.BEFORE_ALL);
        links = cut.linksInto(seat.stage()).toList();
        if (seat.task() == 0) {
            cut.graph().parts().forEach(part -> counts.put(part, new Counts(0, 0, 0, 0)));
        }
        TaskState.read(blueprint, keyGroups)
                .getOrDefault(TaskState.OWN, List.of())
                .forEach(state -> state.forEachEntry((order, input) -> count(Parcel.readCounts(input))));
    }

    @Override
    public void receive(byte[] bytes) {
        Parcel parcel = Parcel.read(bytes);
        inbox.add(parcel);
        count(parcel.counts());
    }

    @Override
    public void advance() {
        if (inbox.advance()) {
            for (Cut.Link link : links) {
                inbox.take(link.channel()).ifPresent(rows -> deliver(link.to(), rows));
            }
        }
    }

    private void deliver(int tap, RankedRows rows) {
        long notBefore = blueprint.taps().get(tap).notBefore();
        int first = 0;
        while (first < rows.size() && Cause.logTimeOf(rows.ranks()[0][first]) < notBefore) {
            first++;
        }
        if (first < rows.size()) {
            RankedRows wanted = rows.range(first, rows.size());
            delivery.accept(tap, wanted.rows(), wanted.times());
        }
    }

    /** All that the log gives up to here has been delivered, and nothing after. Empty until that is known. */
    public Optional<Cause> reached() {
        return Optional.of(Collections.max(List.of(inbox.reached(), inbox.floor())))
                .filter(cause -> cause.isAfter(Cause.BEFORE_ALL));
    }

    /** Of the first task only. Those of sources may be a little ahead of {@link #reached}. */
    public Map<Part, Counts> counts() {
        return new LinkedHashMap<>(counts);
    }

    @Override
    public TaskState freeze() {
        Map<Part, Counts> frozen = counts();
        Frozen state = TaskState.inFirstKeyGroup(output -> Parcel.writeCounts(frozen, output));
        return new TaskState(blueprint, Map.of(TaskState.OWN, List.of(state)));
    }

    private void count(Map<Part, Counts> more) {
        more.forEach((part, added) -> counts.computeIfPresent(
                part,
                (same, sum) -> new Counts(
                        sum.rowsIn() + added.rowsIn(),
                        sum.rowsOut() + added.rowsOut(),
                        sum.errors() + added.errors(),
                        sum.late() + added.late())));
    }
}
