package pumphouse.flink.job;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.Fault;
import pumphouse.engine.Step;
import pumphouse.engine.spread.Cause;
import pumphouse.engine.spread.Causes;
import pumphouse.engine.spread.ReaderTask;
import pumphouse.engine.spread.Seat;
import pumphouse.engine.spread.Signal;
import pumphouse.log.LogRecord;
import pumphouse.runtime.cluster.JobDescription;
import pumphouse.runtime.connect.Inbound;
import pumphouse.runtime.connect.Refused;
import pumphouse.runtime.server.SourceReader;

/**
 * A task of a job's first stage. It merges its lanes by log time, and so goes no faster than the slowest: heartbeats
 * keep a quiet one moving.
 *
 * <p>Later stages hold its rows until every other reader has come as far. So it stays within a number of records of the
 * slowest, and its snapshots name a place that the slowest has passed: rows that were being held are read again rather
 * than saved. Confined to one thread.
 */
public final class Reader implements Partitions.Receiver {
    private static final int MOST_RECORDS_AHEAD = 1 << 17;
    private static final int STEP_RECORDS = 4096;

    private final List<LaneQueue> queues = new ArrayList<>();
    private final List<SourceReader> sources;
    private final ReaderTask task;
    private final List<LaneQueue.Entry> data = new ArrayList<>();

    /** The end of each step that the slowest reader may not have passed, and before them the last that it has. */
    private final Deque<Bookmark> bookmarks = new ArrayDeque<>();

    private record Bookmark(Cause frontier, long records, long[] offsets, long[] logTimes) {}

    /** There is one of {@code states} for each of {@code lanes}, of which there may be none. */
    public Reader(Job job, Seat seat, List<Job.Lane> lanes, List<LaneState> states) {
        sources = job.sourceReaders();
        task = new ReaderTask(job.blueprint(), seat);
        for (int index = 0; index < lanes.size(); index++) {
            queues.add(new LaneQueue(lanes.get(index), states.get(index)));
            task.restore(lanes.get(index).number(), states.get(index).memory());
        }
        addBookmark(Cause.BEFORE_ALL, 0);
    }

    @Override
    public boolean wants(int lane) {
        return queues.get(lane).hasRoom();
    }

    @Override
    public void accept(int lane, LogRecord record, @Nullable Signal signal) {
        queues.get(lane).add(record, signal);
    }

    @Override
    public void end(int lane) {
        queues.get(lane).end();
    }

    /** It has sent everything up to here. */
    public Cause frontier() {
        return bookmarks.getLast().frontier;
    }

    /** Whether it must wait for the other readers. */
    public boolean isFarAhead() {
        return bookmarks.getLast().records - bookmarks.getFirst().records > MOST_RECORDS_AHEAD;
    }

    /** Whether its snapshots would name an earlier place than it has reached. */
    public boolean isAhead() {
        return bookmarks.size() > 1;
    }

    /** Tells that every reader has sent everything up to {@code least}. */
    public void passedByAll(Cause least) {
        Bookmark passed = bookmarks.removeFirst();
        while (!bookmarks.isEmpty() && !bookmarks.getFirst().frontier.isAfter(least)) {
            passed = bookmarks.removeFirst();
        }
        bookmarks.addFirst(passed);
    }

    /** Whether it has a record that no lane can still bring an earlier one than. */
    public boolean canStep() {
        return earliest().filter(queue -> !queue.isEmpty()).isPresent();
    }

    /** Takes one step of records, or none, and sends their rows. */
    public void step() {
        int count = 0;
        boolean again = false;
        while (count < STEP_RECORDS) {
            LaneQueue queue = earliest().orElse(null);
            if (queue == null || queue.isEmpty() || (count > 0 && queue.nextIsReadAgain() != again)) {
                break;
            }
            again = queue.nextIsReadAgain();
            long run = queue.nextRun();
            do {
                take(queue.lane(), queue.take());
            } while (++count < STEP_RECORDS
                    && !queue.isEmpty()
                    && queue.nextRun() == run
                    && queue.nextIsReadAgain() == again);
        }
        processData();
        Cause frontier = earliest().map(LaneQueue::frontier).orElse(Cause.AFTER_ALL);
        if (frontier.isAfter(frontier())) {
            task.send(frontier, again);
            addBookmark(frontier, bookmarks.getLast().records + count);
        }
    }

    /** Where to resume, for each lane. */
    public List<LaneState> snapshot() {
        Bookmark passed = bookmarks.getFirst();
        return IntStream.range(0, queues.size())
                .mapToObj(index -> new LaneState(
                        queues.get(index).lane().identity(),
                        passed.offsets[index],
                        passed.logTimes[index],
                        queues.get(index).counted(),
                        task.save(queues.get(index).lane().number())))
                .toList();
    }

    private Optional<LaneQueue> earliest() {
        LaneQueue earliest = null;
        for (LaneQueue queue : queues) {
            if (earliest == null || queue.nextRun() < earliest.nextRun()) {
                earliest = queue;
            }
        }
        return Optional.ofNullable(earliest);
    }

    private void take(Job.Lane lane, LaneQueue.Entry entry) {
        Signal signal = entry.signal();
        JobDescription.Kind kind = lane.input().kind();
        if (signal != null) {
            processData();
            task.signal(entry.cause(), signal);
        } else if (kind == JobDescription.Kind.CONTROL) {
            processData();
            Refused.of(entry.record())
                    .map(row -> new Fault(row.sink(), false, row.reason(), row.rowtime(), row.data()))
                    .ifPresent(fault -> task.report(entry.cause(), fault));
        } else if (kind == JobDescription.Kind.PLAIN || !obeys(entry)) {
            data.add(entry);
        }
    }

    /** Returns whether the record is a connector's report, or one that it rejected. */
    private boolean obeys(LaneQueue.Entry entry) {
        Optional<SourceReader> told =
                sources.stream().filter(source -> source.isTold(entry.record())).findFirst();
        told.ifPresent(source -> {
            processData();
            source.obey(entry.record(), new SourceReader.Listener() {
                @Override
                public void report(String name, Inbound.Report report) {
                    task.report(entry.cause(), name, report.partitions(), report.caughtUp());
                }

                @Override
                public void report(Fault fault) {
                    task.report(entry.cause(), fault);
                }
            });
        });
        return told.isPresent();
    }

    private void processData() {
        if (data.isEmpty()) {
            return;
        }
        int[] entries = new int[data.size()];
        Step step = SourceReader.step(data.stream().map(LaneQueue.Entry::record).toList(), sources, entries);
        Causes causes = new Causes();
        for (int index = 0; index < entries.length; index++) {
            for (int entry = 0; entry < entries[index]; entry++) {
                causes.add(data.get(index).run(), data.get(index).record().position(), entry);
            }
        }
        data.clear();
        task.process(step, causes);
    }

    private void addBookmark(Cause frontier, long records) {
        bookmarks.add(new Bookmark(
                frontier,
                records,
                queues.stream().mapToLong(LaneQueue::offset).toArray(),
                queues.stream().mapToLong(LaneQueue::logTime).toArray()));
    }
}
