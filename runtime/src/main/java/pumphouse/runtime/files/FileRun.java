package pumphouse.runtime.files;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.Flushable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import pumphouse.engine.Dataflow;
import pumphouse.engine.EventTimes;
import pumphouse.engine.Output;
import pumphouse.engine.Setup;
import pumphouse.engine.Step;
import pumphouse.rows.Batch;
import pumphouse.runtime.arrival.Block;
import pumphouse.runtime.arrival.Feed;
import pumphouse.runtime.arrival.FeedMerge;
import pumphouse.runtime.arrival.PacedFeed;
import pumphouse.runtime.sort.SortedFeed;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.Source;

/**
 * Takes inputs through an application, to their end.
 *
 * <p>Finished files come first, merged by log time; see {@link Pace} for the time at which each row arrives. Pipes follow,
 * on the real clock. The application runs on the caller's thread. An output that is {@link Flushable} is flushed
 * whenever the run waits for a pipe.
 */
public final class FileRun {
    private static final long HEARTBEAT_MILLIS = 100;
    private static final long SORT_BUDGET_BYTES = 32 << 20;

    private final Plan plan;
    private final Map<String, List<Input>> inputs;
    private final RunSettings settings;
    private final long realStart;
    private final long startTime;
    private final List<Closeable> opened = new ArrayList<>();
    private final Map<String, EmptyColumns> emptyColumns = new LinkedHashMap<>();
    private long logTime = Long.MIN_VALUE;
    private long recordCount;

    /**
     * How a run went.
     *
     * @param records the rows and bad records that were read
     * @param errors the rows of {@code error_stream}, late ones included
     * @param emptyColumns for each source, the fields that were read and were NULL in every row
     */
    public record Totals(long records, long errors, long late, Map<String, List<String>> emptyColumns) {}

    private FileRun(Plan plan, Map<String, List<Input>> inputs, RunSettings settings) {
        this.plan = plan;
        this.inputs = inputs;
        this.settings = settings;
        for (Source source : plan.sources()) {
            emptyColumns.put(source.name(), new EmptyColumns(source.layout().schema(), source.readFields()));
        }
        realStart = settings.clock().millis();
        List<Pace> paces = plan.sources().stream()
                .filter(source -> !inputsOf(source).isEmpty())
                .map(this::paceOf)
                .toList();
        boolean real = !paces.contains(Pace.SIMULATED) && (paces.contains(Pace.LIVE) || paces.contains(Pace.AT_ONCE));
        startTime = settings.start().orElse(real ? realStart : RunSettings.DEFAULT_START);
    }

    /**
     * Runs {@code plan} until every input has ended and every window has closed.
     *
     * @param inputs by the exact name of their source; those of one source follow one another
     * @param references the rows of each reference table; see {@link ReferenceRows}
     */
    public static Totals run(
            Plan plan,
            Map<String, List<Input>> inputs,
            Map<String, Batch> references,
            RunSettings settings,
            Output output)
            throws IOException {
        FileRun run = new FileRun(plan, inputs, settings);
        Dataflow dataflow = new Dataflow(plan, run.setup(references), output);
        try {
            run.readFiles(dataflow);
            run.readPipes(dataflow, output);
        } finally {
            for (Closeable each : run.opened) {
                each.close();
            }
        }
        dataflow.finish();
        Map<String, List<String>> empty = new LinkedHashMap<>();
        run.emptyColumns.forEach((source, columns) -> empty.put(source, columns.names()));
        return new Totals(run.recordCount, dataflow.errorCount(), dataflow.lateCount(), empty);
    }

    private Setup setup(Map<String, Batch> references) {
        Set<String> sorted = new HashSet<>();
        Set<String> partlyDecoded = new HashSet<>();
        for (Source source : plan.sources()) {
            if (paceOf(source) == Pace.SORTED) {
                sorted.add(source.name());
            }
            if (fieldsOf(source).size() < source.layout().fields().size()) {
                partlyDecoded.add(source.name());
            }
        }
        return new Setup(startTime, references, Map.of(), sorted, partlyDecoded, 1);
    }

    private void readFiles(Dataflow dataflow) throws IOException {
        Map<String, Feed> feeds = new LinkedHashMap<>();
        for (Source source : plan.sources()) {
            Pace pace = paceOf(source);
            if (pace == Pace.SORTED) {
                feeds.put(source.name(), sort(source));
            } else if (pace != Pace.LIVE) {
                OpenRecords records = chain(source, inputsOf(source));
                opened.add(records);
                feeds.put(
                        source.name(),
                        pace == Pace.SIMULATED
                                ? new PacedFeed(records, startTime, settings.rate())
                                : new PacedFeed(records, settings.start().orElse(realStart), Double.POSITIVE_INFINITY));
            }
        }
        FeedMerge merge = new FeedMerge(feeds);
        for (Step step = merge.next(); step != null; step = merge.next()) {
            process(step, dataflow);
        }
    }

    private Feed sort(Source source) throws IOException {
        long budget = SORT_BUDGET_BYTES / plan.sources().size();
        SortedFeed feed =
                new SortedFeed(source.layout().schema(), new EventTimes(source, startTime)::of, startTime, budget);
        opened.add(feed);
        for (Input input : inputsOf(source)) {
            try (OpenRecords records = chain(source, List.of(input))) {
                feed.add(input.name(), records);
            }
        }
        return feed;
    }

    private void readPipes(Dataflow dataflow, Output output) throws IOException {
        try (Pipes pipes = new Pipes()) {
            for (Source source : plan.sources()) {
                if (paceOf(source) == Pace.LIVE) {
                    pipes.start(source.name(), chain(source, inputsOf(source)));
                }
            }
            while (pipes.anyOpen()) {
                if (output instanceof Flushable buffered) {
                    buffered.flush();
                }
                Pipes.Delivery delivery = pipes.poll(HEARTBEAT_MILLIS);
                logTime =
                        Math.max(Math.max(logTime, startTime), settings.clock().millis());
                if (delivery == null) {
                    dataflow.heartbeat(logTime);
                } else {
                    process(Block.at(logTime, delivery.records()).toStep(delivery.source()), dataflow);
                }
            }
        }
    }

    private void process(Step step, Dataflow dataflow) {
        recordCount += step.size();
        logTime = step.logTimes()[step.size() - 1];
        for (Step.Arrivals arrivals : step.arrivals()) {
            requireNonNull(emptyColumns.get(arrivals.source()))
                    .watch(arrivals.records().rows());
        }
        dataflow.process(step);
    }

    private OpenRecords chain(Source source, List<Input> some) throws IOException {
        Preprocessors.Function function =
                settings.preprocessors().open(source.name(), source.layout().options());
        return function == null
                ? new InputChain(some, source.layout(), fieldsOf(source), settings.threads())
                : new PreprocessedRecords(some, function, source.layout(), fieldsOf(source));
    }

    /** A sort keeps no record's bytes, so an error in a sorted row must be able to quote the whole row instead. */
    private Set<Integer> fieldsOf(Source source) {
        boolean whole = paceOf(source) == Pace.SORTED || settings.wholeSources().contains(source.name());
        return whole ? source.layout().allFields() : source.readFields();
    }

    private Pace paceOf(Source source) {
        return Pace.of(source, inputsOf(source));
    }

    private List<Input> inputsOf(Source source) {
        return inputs.getOrDefault(source.name(), List.of());
    }
}
