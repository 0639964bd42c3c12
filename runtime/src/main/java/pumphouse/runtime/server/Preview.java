package pumphouse.runtime.server;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.Dataflow;
import pumphouse.engine.Fault;
import pumphouse.engine.Setup;
import pumphouse.engine.Step;
import pumphouse.log.LogRecord;
import pumphouse.log.NewRecord;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamLog;
import pumphouse.log.Tally;
import pumphouse.runtime.files.FileContents;
import pumphouse.runtime.watch.NewestRecords;
import pumphouse.runtime.watch.WatchedOutput;
import pumphouse.sql.Names;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.Source;

/**
 * A draft that runs over the newest records of its sources' streams. It writes nothing, and starts no connector.
 *
 * <p>It has no thread: it works only in {@link #advance}, and then on a bounded number of records. So it costs nothing while
 * nobody looks, and it jumps ahead in a stream that is faster than its watcher. Any thread may call any method.
 */
public final class Preview {
    /** From each stream, at the start and in each advance; and from a sample, between two checks of the state's size. */
    static final int MOST_RECORDS = 10_000;

    static final long MOST_STATE_BYTES = 32 << 20;

    private static final long MOST_RECORD_BYTES = 8 << 20;

    /** A sample is dated back by this much, so that its windows close at once. */
    private static final Duration SAMPLE_AGE = Duration.ofHours(1);

    private final StreamLog log;
    private final Plan plan;
    private final List<Intake> intakes;
    private final WatchedOutput output;
    private final Map<Intake, SourceReader> readers = new LinkedHashMap<>();
    private final Map<Long, Tally> reached = new HashMap<>();
    private @Nullable Dataflow dataflow;
    private long time;
    private Progress progress = new Progress(0, 0, null);

    /** {@code problem} says why it has ended, and is null until then. */
    public record Progress(
            long records, long skippedRecords, @Nullable String problem) {}

    /** As in {@link Drafts#preview}. */
    Preview(StreamLog log, Program program, Deployment.@Nullable File sample, @Nullable String sampled) {
        this.log = log;
        plan = decodingEverything(program.plan());
        intakes = IntStream.range(0, plan.sources().size())
                .mapToObj(index ->
                        program.intakes().get(index).reading(plan.sources().get(index)))
                .toList();
        output = new WatchedOutput(plan, (stream, rows, rowtimes) -> {});
        List<LogRecord> recent = newRecords();
        time = (recent.isEmpty() ? log.now() : recent.get(0).logTime()) - (sample == null ? 0 : SAMPLE_AGE.toMillis());
        Map<String, Integer> shardCounts = new HashMap<>();
        intakes.forEach(intake -> log.stream(intake.stream())
                .ifPresent(stream -> shardCounts.put(intake.source().name(), intake.shardCountIn(stream))));
        dataflow =
                new Dataflow(plan, new Setup(time, program.references(), shardCounts, Set.of(), Set.of(), 1), output);
        if (sample != null) {
            takeSample(sample, intakeCalled(sampled));
        }
        take(recent, List.copyOf(readers.values()));
        passTime();
    }

    public Plan plan() {
        return plan;
    }

    public WatchedOutput output() {
        return output;
    }

    /** Takes what has arrived since the last call, and lets time pass. It blocks. */
    public synchronized Progress advance() {
        if (dataflow != null) {
            List<LogRecord> records = newRecords();
            take(records, List.copyOf(readers.values()));
            passTime();
        }
        return progress;
    }

    private List<LogRecord> newRecords() {
        Map<Long, StreamInfo> streams = new LinkedHashMap<>();
        for (Intake intake : intakes) {
            log.stream(intake.stream()).ifPresent(stream -> {
                streams.put(stream.id(), stream);
                readers.compute(
                        intake,
                        (same, reader) -> reader != null && reader.stream() == stream.id()
                                ? reader
                                : new SourceReader(intake, stream, 0));
            });
        }
        List<LogRecord> records = new ArrayList<>();
        streams.forEach((id, stream) -> {
            NewestRecords newest = NewestRecords.of(log, stream, reached.get(id), MOST_RECORDS, MOST_RECORD_BYTES);
            reached.put(id, newest.reached());
            records.addAll(newest.records());
            progress = new Progress(progress.records, progress.skippedRecords + newest.skipped(), progress.problem);
        });
        records.sort(Comparator.comparingLong(LogRecord::logTime).thenComparingLong(LogRecord::position));
        return records;
    }

    private Intake intakeCalled(@Nullable String source) {
        List<String> names = plan.sources().stream().map(Source::name).toList();
        return (source == null ? names.stream().findFirst() : Names.match(source, names))
                .map(name -> intakes.get(names.indexOf(name)))
                .orElseThrow(() -> new ApplicationException(
                        ApplicationException.Reason.INVALID,
                        "The draft has no source " + (source == null ? "" : source + " ") + "to give the sample to"));
    }

    private void takeSample(Deployment.File sample, Intake intake) {
        StreamInfo stream = new StreamInfo(0, sample.name(), time, Duration.ZERO, List.of(), 0, new TreeMap<>());
        FileContents contents = FileContents.read(
                sample.name(), sample.content(), intake.source().layout());
        List<LogRecord> records = new ArrayList<>();
        for (byte[] data : contents.records()) {
            records.add(new LogRecord(
                    stream.id(), intake.share().index(), records.size() + 1, time, "", data, NewRecord.NO_ROWTIME));
        }
        contents.omissions().forEach(omission -> report(intake, omission));
        List<SourceReader> reader = List.of(new SourceReader(intake.unsupplied(), stream, 0));
        for (int from = 0; from < records.size() && dataflow != null; from += MOST_RECORDS) {
            take(records.subList(from, Math.min(from + MOST_RECORDS, records.size())), reader);
        }
        if (!contents.isWhole()) {
            report(
                    intake,
                    "%s has %s. Only its first %d records are used"
                            .formatted(sample.name(), FileContents.EXCESS, records.size()));
        }
    }

    private void report(Intake intake, String problem) {
        run(running -> running.report(time, new Fault(intake.source().name(), true, problem, time, new byte[0])));
    }

    /** A record may have been dated before the last heartbeat, and yet have been committed after it. */
    private void take(List<LogRecord> records, List<SourceReader> sources) {
        if (records.isEmpty()) {
            return;
        }
        progress = new Progress(progress.records + records.size(), progress.skippedRecords, progress.problem);
        run(running -> {
            Step step = LogFeed.step(
                    records,
                    sources,
                    sources.stream().map(source -> source.take(records)).toList());
            for (int position = 0; position < step.size(); position++) {
                time = Math.max(time, step.logTimes()[position]);
                step.logTimes()[position] = time;
            }
            running.process(step);
            if (running.stateBytes().values().stream()
                            .mapToLong(Long::longValue)
                            .sum()
                    > MOST_STATE_BYTES) {
                end("The preview's state passed %d MB, which is its limit. Deploy the draft to run it in full"
                        .formatted(MOST_STATE_BYTES >> 20));
            }
        });
    }

    private void passTime() {
        time = Math.max(time, log.now());
        run(running -> running.heartbeat(time));
    }

    private void run(Consumer<Dataflow> work) {
        try {
            Optional.ofNullable(dataflow).ifPresent(work);
        } catch (RuntimeException | VirtualMachineError failure) {
            end(Worker.describe(failure));
        }
    }

    private void end(String problem) {
        dataflow = null;
        progress = new Progress(progress.records, progress.skippedRecords, problem);
    }

    /** So that a source shows all its columns, and not only those that a pump reads. */
    private static Plan decodingEverything(Plan plan) {
        List<Source> sources = plan.sources().stream().map(Source::readingAll).toList();
        return new Plan(sources, plan.references(), plan.streams(), plan.tables(), plan.sinks(), plan.warnings());
    }
}
