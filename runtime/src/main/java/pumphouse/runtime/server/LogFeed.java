package pumphouse.runtime.server;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.Dataflow;
import pumphouse.engine.Fault;
import pumphouse.engine.Step;
import pumphouse.log.Log;
import pumphouse.log.LogException;
import pumphouse.log.LogReader;
import pumphouse.log.LogRecord;
import pumphouse.log.StreamInfo;
import pumphouse.runtime.connect.Refused;

/**
 * Takes the log through one dataflow: the records of its sources, the server's heartbeats and outages, its connectors'
 * reports and refusals, and the errors that its owner replays, all in the log's order. It does the same every time, which is what makes recovery exact.
 */
final class LogFeed {
    /** A step of this size stays in the processor's cache. */
    private static final int STEP_RECORDS = 4096;

    private static final long STEP_BYTES = 1 << 20;

    private final Program program;
    private final Dataflow dataflow;
    private final List<SourceReader> sources = new ArrayList<>();
    private final long clockStream;
    private final long controlStream;
    private final List<StreamInfo> streams;
    private final LogReader reader;
    private @Nullable PastErrors withheld;
    private long recordsTaken;
    private long rowsTaken;
    private @Nullable Long firstLogTime;

    LogFeed(Log log, Program program, StoredApplication stored, Dataflow dataflow, long after) {
        this.program = program;
        this.dataflow = dataflow;
        List<StreamInfo> inputs = new ArrayList<>();
        for (Intake intake : program.intakes()) {
            StreamInfo input = stream(log, intake.stream());
            inputs.add(input);
            sources.add(new SourceReader(
                    intake,
                    input,
                    stored.startAfter().getOrDefault(intake.source().name(), 0L)));
        }
        StreamInfo clock = stream(log, Registry.CLOCK_STREAM);
        StreamInfo control = stream(log, Registry.controlStream(program.name()));
        clockStream = clock.id();
        controlStream = control.id();
        streams = Stream.concat(Stream.of(clock, control), inputs.stream()).toList();
        reader = log.reader(streams, after);
    }

    void withhold(PastErrors errors) {
        withheld = errors;
        dataflow.withhold(errors);
    }

    Dataflow dataflow() {
        return dataflow;
    }

    /** All that it reads. */
    List<StreamInfo> streams() {
        return streams;
    }

    /** The dataflow has had everything up to this position. Any thread may ask, though it may then be a step early. */
    long position() {
        return reader.position();
    }

    /** Any thread may ask. */
    boolean mayHaveMore() {
        return reader.mayHaveMore();
    }

    /** How many records its sources' streams have brought. */
    /** Bad records count too. */
    long rowsTaken() {
        return rowsTaken;
    }

    long recordsTaken() {
        return recordsTaken;
    }

    /** The log time of the first of them. */
    @Nullable
    Long firstLogTime() {
        return firstLogTime;
    }

    /** Takes the next run of the log, no further than {@code upTo}. Returns whether there was any. */
    boolean advance(long upTo) {
        List<LogRecord> records = reader.next(upTo, STEP_RECORDS, STEP_BYTES);
        if (withheld != null && !records.isEmpty()) {
            withheld.cover(
                    records.get(0).logTime(), records.get(records.size() - 1).logTime());
        }
        int runStart = 0;
        for (int index = 0; index < records.size(); index++) {
            LogRecord record = records.get(index);
            SourceReader told = toldBy(record);
            if (told != null || record.stream() == clockStream || record.stream() == controlStream) {
                process(records.subList(runStart, index));
                runStart = index + 1;
                if (told != null) {
                    told.obey(record, dataflow);
                } else {
                    obey(record);
                }
            }
        }
        process(records.subList(runStart, records.size()));
        return !records.isEmpty();
    }

    void advanceTo(long position) {
        while (position() < position) {
            advance(position);
        }
    }

    private @Nullable SourceReader toldBy(LogRecord record) {
        for (int index = 0; index < sources.size(); index++) {
            if (sources.get(index).isTold(record)) {
                return sources.get(index);
            }
        }
        return null;
    }

    private void obey(LogRecord record) {
        if (record.stream() == controlStream) {
            Refused.of(record)
                    .ifPresentOrElse(
                            row -> dataflow.report(
                                    record.logTime(),
                                    new Fault(row.sink(), false, row.reason(), row.rowtime(), row.data())),
                            () -> replay(record, ReplayedError.decode(record.data())));
        } else if (Heartbeats.isOutage(record)) {
            dataflow.outage(record.logTime());
        } else {
            dataflow.heartbeat(record.logTime());
        }
    }

    private void replay(LogRecord record, ReplayedError error) {
        if (error.isOfInput()) {
            LogRecord again = new LogRecord(
                    record.stream(),
                    0,
                    record.position(),
                    record.logTime(),
                    record.partitionKey(),
                    error.data(),
                    record.rowtime());
            List<SourceReader> source = sources.stream()
                    .filter(each -> each.source().name().equals(error.origin().stream()))
                    .toList();
            dataflow.process(step(
                    List.of(again),
                    source,
                    source.stream()
                            .map(each -> each.takeAgain(again, error.origin().portion()))
                            .toList()));
        } else {
            error.asReplay(program).ifPresent(replay -> dataflow.replay(record.logTime(), replay));
        }
    }

    private void process(List<LogRecord> run) {
        if (!run.isEmpty()) {
            firstLogTime = recordsTaken == 0 ? Long.valueOf(run.get(0).logTime()) : firstLogTime;
            recordsTaken += run.size();
            Step step = step(
                    run,
                    sources,
                    sources.stream().map(source -> source.take(run)).toList());
            rowsTaken += step.size();
            dataflow.process(step);
        }
    }

    /** Entries take positions in the order of their records, and those of one record in the order of the sources. */
    static Step step(List<LogRecord> run, List<SourceReader> takers, List<SourceReader.Taken> taken) {
        int[] counts = new int[run.size()];
        taken.forEach(share -> share.countEntries(counts));
        long[] logTimes = new long[IntStream.of(counts).sum()];
        int[] nextPositions = new int[run.size()];
        for (int place = 0, position = 0; place < counts.length; position += counts[place++]) {
            nextPositions[place] = position;
            Arrays.fill(
                    logTimes, position, position + counts[place], run.get(place).logTime());
        }
        List<Step.Arrivals> arrivals = new ArrayList<>();
        for (int index = 0; index < takers.size(); index++) {
            arrivals.add(takers.get(index).place(taken.get(index), nextPositions));
        }
        return new Step(logTimes.length, logTimes, arrivals);
    }

    private static StreamInfo stream(Log log, String name) {
        return log.stream(name).orElseThrow(() -> LogException.noSuchStream(name));
    }
}
