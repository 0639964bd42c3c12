package pumphouse.engine.spread;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.Step;
import pumphouse.engine.graph.StepContext;
import pumphouse.engine.operator.Bounds;
import pumphouse.engine.operator.Slice;
import pumphouse.formats.Decoded;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.rows.ObjectColumn;
import pumphouse.rows.Schema;

/** Runs the operators of one stage on the rows of some key groups. */
public final class StageTask implements Task {
    private static final RankedRows NO_CHANGES = RankedRows.empty(Schema.of(), Cause.WIDTH);

    private final Blueprint blueprint;
    private final Cut cut;
    private final Seat seat;
    private final Timers timers;
    private final Inbox inbox;
    private final Outbox outbox;
    private final Segment segment;
    private final List<Cut.Link> links;
    private final Map<Integer, Long> lastBounds = new HashMap<>();
    private @Nullable Cause asked;

    /** Continues from the bytes of the task's key groups, of which a new application has none. */
    public StageTask(Blueprint blueprint, Seat seat, Timers timers, List<byte[]> keyGroups) {
        this.blueprint = blueprint;
        this.seat = seat;
        this.timers = timers;
        cut = blueprint.cut();
        cut.graph().discardErrors();
        inbox = new Inbox(cut, seat, Cause.BEFORE_ALL);
        outbox = new Outbox(cut, seat);
        segment = new Segment(blueprint, cut, seat, outbox);
        segment.restore(TaskState.read(blueprint, keyGroups));
        links = cut.linksInto(seat.stage()).toList();
    }

    @Override
    public void receive(byte[] bytes) {
        Parcel parcel = Parcel.read(bytes);
        inbox.add(parcel);
        if (parcel.asksTimers()) {
            asked = parcel.frontier();
        }
    }

    @Override
    public void advance() {
        if (!inbox.advance()) {
            return;
        }
        Map<Integer, RankedRows> due = new HashMap<>();
        Stream.concat(Stream.of(Cut.LOG), links.stream().map(Cut.Link::channel))
                .flatMap(channel -> Stream.of(channel, Parcel.boundsOf(channel)))
                .forEach(channel -> inbox.take(channel).ifPresent(rows -> due.put(channel, rows)));
        if (!due.isEmpty()) {
            run(due);
        }
        outbox.send(inbox.reached());
        if (inbox.reached().equals(asked)) {
            timers.answer(seat.stage(), seat.task(), inbox.reached(), segment.lastTimers());
        }
    }

    @Override
    public TaskState freeze() {
        return segment.freeze();
    }

    private void run(Map<Integer, RankedRows> due) {
        Timeline timeline = Timeline.EMPTY;
        for (RankedRows rows : due.values()) {
            timeline = timeline.with(rows);
        }
        Bounds logBounds = boundsOf(Cut.LOG, due, timeline);
        Map<List<Integer>, RankedSlice> inputs = new HashMap<>();
        List<Step.Arrivals> arrivals = new ArrayList<>();
        Column records = new ObjectColumn(timeline.size());
        for (Cut.Link link : links) {
            boolean ofErrors = link.from() == Cut.ERRORS;
            Bounds bounds = ofErrors ? logBounds : boundsOf(link.channel(), due, timeline);
            RankedRows rows = due.get(link.channel());
            RankedSlice input = timeline.place(rows != null ? rows : noRowsOf(link), bounds);
            if (link.onArrival() && rows != null) {
                arrivals.add(arrivalsOf(link, input, records));
                Batch own = new Batch(
                        rows.size(),
                        rows.rows().columns().subList(0, link.schema().size()));
                input = new RankedSlice(input.slice().withRows(own), input.ranks());
            }
            inputs.put(List.of(link.to(), link.input()), input);
        }
        Step step = new Step(timeline.size(), timeline.logTimes(), arrivals);
        cut.graph().context().begin(step, StepContext.Phase.RECORDS, null, 0, false);
        segment.passOn(segment.run(timeline, new Arrived(inputs)), timeline, records);
    }

    private record Arrived(Map<List<Integer>, RankedSlice> inputs) implements Segment.Supply {}

    private RankedRows noRowsOf(Cut.Link link) {
        return RankedRows.empty(
                link.schema(),
                link.from() == Cut.ERRORS
                        ? Cause.WIDTH
                        : cut.placement(link.from()).width());
    }

    private Bounds boundsOf(int channel, Map<Integer, RankedRows> due, Timeline timeline) {
        Bounds bounds = timeline.boundsFrom(
                due.getOrDefault(Parcel.boundsOf(channel), NO_CHANGES), lastBounds.getOrDefault(channel, Bounds.NONE));
        lastBounds.put(channel, bounds.last());
        return bounds;
    }

    /** Lets an error name the record of a row, and quote it if it has come along. Notes those that have in {@code records}. */
    private Step.Arrivals arrivalsOf(Cut.Link link, RankedSlice input, Column records) {
        Slice slice = input.slice();
        Column sent = slice.rows().column(link.schema().size());
        for (int row = 0; row < slice.size(); row++) {
            records.copy(slice.causes()[row], sent, row);
        }
        Decoded.Origins origins = new Decoded.Origins() {
            @Override
            public byte @Nullable [] record(int row) {
                return (byte[]) sent.get(row);
            }

            @Override
            public String place(int row) {
                return blueprint.places().of(Cause.laneOf(input.ranks()[0][row]), input.ranks()[1][row]);
            }
        };
        Set<String> sources =
                cut.graph().nodes().get(link.to()).inputs().get(link.input()).clocks();
        return new Step.Arrivals(
                Collections.min(sources),
                new Decoded(slice.rows(), List.of(), origins),
                slice.causes(),
                new int[0],
                null,
                null);
    }
}
