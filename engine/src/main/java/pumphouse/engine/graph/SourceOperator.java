package pumphouse.engine.graph;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.EventTimes;
import pumphouse.engine.Setup;
import pumphouse.engine.Step;
import pumphouse.engine.expression.Projection;
import pumphouse.engine.operator.Bounds;
import pumphouse.engine.operator.Operator;
import pumphouse.engine.operator.ProjectOperator;
import pumphouse.engine.operator.Rejections;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.SavedState;
import pumphouse.engine.state.StateOutput;
import pumphouse.engine.time.EventClock;
import pumphouse.engine.time.TimeErrors;
import pumphouse.formats.Decoded;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.rows.ObjectColumn;
import pumphouse.rows.WordColumn;
import pumphouse.sql.plan.PlanNode;
import pumphouse.sql.plan.Source;

/**
 * Brings a source's records into the graph: reports the bad ones, computes columns, and gives each row its time.
 *
 * <p>It emits the source's columns and then, if some pump reads them, its {@link PlanNode.Metadata}.
 */
final class SourceOperator implements Operator {
    static final List<PlanNode.Metadata> METADATA = List.of(PlanNode.Metadata.values());

    private final Source source;
    private final StepContext context;
    private final ErrorLog errors;
    private final ErrorLog.Reporter reporter;
    private final Operator columns;
    private final @Nullable Operator eventTimes;
    private final Rejections withoutTime;
    private final Rejections withheld;
    private final boolean withMetadata;

    /** Null where the bound is the log's time: with no event time, or where rows come sorted and it is the log's time. */
    private final @Nullable EventClock clock;

    SourceOperator(Source source, boolean withMetadata, Wiring wiring) {
        Setup setup = wiring.setup();
        this.source = source;
        this.context = wiring.context();
        this.errors = wiring.errors();
        this.reporter = wiring.reporter(source.name());
        this.withMetadata = withMetadata;
        columns = new ProjectOperator(
                Projection.compile(null, source.columns(), setup.startTime()),
                errors.rejections(reporter, source.layout().schema(), true));
        withheld = errors.rejections(reporter, source.layout().schema(), false);
        withoutTime = errors.rejections(reporter, source.schema(), true);
        Source.EventTime eventTime = source.eventTime();
        eventTimes = eventTime == null
                ? null
                : new ProjectOperator(
                        Projection.compile(null, EventTimes.columnsThenTime(source, eventTime), setup.startTime()),
                        withoutTime);
        clock = eventTime == null || setup.sortedSources().contains(source.name())
                ? null
                : new EventClock(eventTime, setup.shardCounts().getOrDefault(source.name(), 1));
    }

    @Nullable
    EventClock clock() {
        return clock;
    }

    @Override
    public Slice process(List<Slice> inputs) {
        Step.Arrivals arrivals = context.arrivalsOf(source.name());
        Slice slice = columns.process(List.of(
                arrivals == null
                        ? Slice.empty(source.layout().schema(), context.logBounds())
                        : context.sifted(admit(arrivals), "", source.name(), withheld)));
        if (eventTimes != null) {
            slice = inEventTime(eventTimes.process(List.of(slice)));
        }
        if (clock != null) {
            slice = slice.withBounds(advance(clock, slice, arrivals));
        }
        return withMetadata ? slice.withRows(slice.rows().with(metadata(slice, arrivals))) : slice;
    }

    private Slice admit(Step.Arrivals arrivals) {
        List<Decoded.BadRecord> bad = arrivals.records().badRecords();
        for (int index = 0; index < bad.size(); index++) {
            errors.addBadRecord(
                    reporter,
                    arrivals.badPositions()[index],
                    bad.get(index),
                    arrivals.records().origins().portion(bad.get(index).rowsBefore() + index));
        }
        Batch rows = arrivals.records().rows();
        reporter.tallies().rowsIn += rows.size() + bad.size();
        long[] times = rows.size() == context.step().size()
                ? context.step().logTimes()
                : logTimesAt(arrivals.positions(), rows.size());
        return new Slice(rows, times, arrivals.positions(), context.logBounds());
    }

    /** Takes the last column as ROWTIME. */
    private Slice inEventTime(Slice timed) {
        int width = source.schema().size();
        WordColumn times = timed.rows().words(width);
        Slice arrived =
                timed.withRows(new Batch(timed.size(), timed.rows().columns().subList(0, width)));
        int[] kept = new int[timed.size()];
        int count = 0;
        for (int row = 0; row < timed.size(); row++) {
            if (times.isNull(row)) {
                withoutTime.reject(arrived, row, TimeErrors.missing("the rowtime column"));
            } else {
                kept[count++] = row;
            }
        }
        Slice slice = new Slice(arrived.rows(), times.values(), arrived.causes(), arrived.bounds());
        return count == slice.size() ? slice : slice.gather(kept, count);
    }

    private Bounds advance(EventClock eventClock, Slice slice, Step.@Nullable Arrivals arrivals) {
        Step step = context.step();
        if (context.phase() != StepContext.Phase.RECORDS) {
            eventClock.advanceTo(context.phase() == StepContext.Phase.END ? Bounds.END : eventClock.greatestTime());
        }
        int[] shards = arrivals == null ? null : arrivals.shards();
        int[] records = shards == null ? new int[0] : recordsOf(slice, arrivals);
        long[] after = new long[step.size()];
        long bound = eventClock.bound();
        for (int position = 0, row = 0; position < after.length; position++) {
            if (row < slice.size() && slice.causes()[row] == position) {
                int shard = shards == null ? 0 : shards[records[row]];
                bound = eventClock.observe(
                        shard, slice.times()[row++], step.logTimes()[position], context.uptimeAt(position));
            }
            after[position] = bound;
        }
        return new Bounds(after.length, after);
    }

    private List<Column> metadata(Slice slice, Step.@Nullable Arrivals arrivals) {
        List<Column> metadata = new ArrayList<>(List.of(new WordColumn(logTimesAt(slice.causes(), slice.size()))));
        Batch envelope = arrivals == null ? null : arrivals.envelope();
        if (envelope == null) {
            metadata.addAll(Collections.nCopies(METADATA.size() - 1, new ObjectColumn(slice.size())));
        } else {
            metadata.addAll(
                    envelope.gather(recordsOf(slice, arrivals), slice.size()).columns());
        }
        return metadata;
    }

    /** For each row that is left, its index among those that arrived. */
    private static int[] recordsOf(Slice slice, Step.@Nullable Arrivals arrivals) {
        int[] positions = requireNonNull(arrivals).positions();
        int[] records = new int[slice.size()];
        for (int row = 0, record = 0; row < records.length; record++) {
            if (positions[record] == slice.causes()[row]) {
                records[row++] = record;
            }
        }
        return records;
    }

    private long[] logTimesAt(int[] positions, int count) {
        long[] logTimes = context.step().logTimes();
        long[] times = new long[count];
        for (int row = 0; row < count; row++) {
            times[row] = logTimes[positions[row]];
        }
        return times;
    }

    @Override
    public Frozen freeze() {
        StateOutput saved = new StateOutput();
        if (clock != null) {
            clock.save(saved);
        }
        return sink -> sink.shared().writeNested(saved);
    }

    @Override
    public void restore(SavedState state) {
        if (clock != null) {
            clock.restore(state.shared().readNested());
        }
    }
}
