package pumphouse.flink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.IntSupplier;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.Counts;
import pumphouse.engine.Dataflow;
import pumphouse.engine.ErrorOrigin;
import pumphouse.engine.Output;
import pumphouse.engine.Part;
import pumphouse.engine.Step;
import pumphouse.engine.spread.Signal;
import pumphouse.flink.job.Job;
import pumphouse.flink.job.Outgoing;
import pumphouse.flink.job.Partitions;
import pumphouse.log.LogRecord;
import pumphouse.log.NewRecord;
import pumphouse.log.kafka.KafkaRecords;
import pumphouse.rows.Batch;
import pumphouse.rows.Schema;
import pumphouse.runtime.cluster.JobDescription;
import pumphouse.runtime.cluster.Progress;
import pumphouse.runtime.script.Recording;
import pumphouse.runtime.script.Script;
import pumphouse.runtime.script.ScriptCase;
import pumphouse.runtime.server.OutletCodec;
import pumphouse.runtime.server.SourceReader;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.Source;
import pumphouse.sql.text.SqlText;

/**
 * An application with a whole log for it, and what the embedded runner makes of that log. Each source has a topic of its
 * own, and each stream is written to a topic of its name.
 *
 * @param log the records of each lane, by its name
 */
record Case(String title, Job job, Map<String, List<Case.Logged>> log) {
    static final String TABLES = "tables";

    private static final String HEARTBEATS = "heartbeats";

    /** Comes last among records of one time, as {@code !end} does in a script. */
    private static final String END = "end";

    /** {@code signal} is null for data. */
    record Logged(LogRecord record, @Nullable Signal signal) {}

    /** What a run wrote to each partition, in order, and what it counted. */
    record Written(Map<String, List<String>> records, Map<Part, Counts> counts) {
        Written() {
            this(new TreeMap<>(), new HashMap<>());
        }

        synchronized void add(Outgoing record) {
            if (record.isMarker()) {
                Progress.read(record.data()).counts().forEach(part -> counts.put(part.part(), part.counts()));
            } else {
                records.computeIfAbsent(record.topic() + "/" + record.partition(), first -> new ArrayList<>())
                        .add(record.rowtime() + " " + record.key() + " " + new String(record.data(), UTF_8));
            }
        }

        /** Names the first record that differs, since there may be thousands. */
        void assertSameAs(Written expected, String title) {
            assertThat(records.keySet()).as(title).isEqualTo(expected.records.keySet());
            expected.records.forEach((partition, wanted) -> {
                List<String> found = records.get(partition);
                int first = Math.max(0, Arrays.mismatch(found.toArray(), wanted.toArray()));
                assertThat(found.stream().skip(first).limit(3))
                        .as("%s: %s, from record %s", title, partition, first)
                        .containsExactlyElementsOf(
                                wanted.stream().skip(first).limit(3).toList());
            });
            assertThat(counts).as(title).isEqualTo(expected.counts);
        }
    }

    /** Every case of the project's scripts that runs anything. */
    static List<Case> ofScripts() throws IOException {
        Path root = Path.of(System.getProperty("pumphouse.root"));
        List<ScriptCase> scripts = new ArrayList<>();
        for (String folder : List.of("runtime/src/test/sql", "examples")) {
            for (Path script : Script.findAll(root.resolve(folder))) {
                scripts.addAll(Script.read(script));
            }
        }
        try (Stream<Path> docs = Files.walk(root.resolve("docs"))) {
            for (Path page : docs.filter(file -> file.toString().endsWith(".md"))
                    .sorted()
                    .toList()) {
                scripts.addAll(
                        Script.parseBlocks(new SqlText(page.toString(), Files.readString(page)), page.getParent()));
            }
        }
        List<Case> cases = new ArrayList<>();
        for (ScriptCase script : scripts) {
            script.recordings().forEach(recording -> cases.add(of(recording)));
        }
        return cases;
    }

    static Case of(Recording recording) {
        List<JobDescription.Input> inputs = new ArrayList<>();
        inputs.add(input(0, JobDescription.Kind.CONTROL, HEARTBEATS, 1));
        for (Source source : recording.plan().sources()) {
            int shards = recording.setup().shardCounts().getOrDefault(source.name(), 1);
            inputs.add(input(inputs.size(), JobDescription.Kind.PLAIN, source.name(), shards));
        }
        inputs.add(input(inputs.size(), JobDescription.Kind.CONTROL, END, 1));
        JobDescription description = new JobDescription(
                JobDescription.FORMAT_VERSION,
                UUID.randomUUID().toString(),
                1,
                recording.setup().startTime(),
                List.of(),
                Map.of(),
                Map.of(),
                Set.of(),
                Map.of(),
                Map.of(),
                "",
                inputs,
                recording.plan().streamSchemas().entrySet().stream()
                        .map(stream -> new JobDescription.Output(
                                stream.getKey(),
                                stream.getKey(),
                                1,
                                "json",
                                stream.getValue().names(),
                                stream.getKey().equals(Plan.ERROR_STREAM)))
                        .toList(),
                List.of(),
                TABLES,
                List.of());
        Job job = new Job(description, recording.plan(), recording.setup().references());
        Case made = new Case(recording.title(), job, new HashMap<>());
        job.lanes().forEach(lane -> made.log.put(lane.name(), new ArrayList<>()));
        recording.log().forEach(made::append);
        return made;
    }

    /** Its job, with these parts of the description replaced. */
    Job changed(
            long generation, Set<Part> kept, List<JobDescription.Input> inputs, List<JobDescription.SinkOutput> sinks) {
        JobDescription old = job.description();
        return new Job(
                new JobDescription(
                        old.version(),
                        old.name(),
                        generation,
                        old.startTime(),
                        old.texts(),
                        old.references(),
                        old.samples(),
                        kept,
                        old.kafka(),
                        old.flink(),
                        old.group(),
                        inputs,
                        old.outputs(),
                        sinks,
                        old.tablesTopic(),
                        old.feeds()),
                job.plan(),
                job.references());
    }

    /** What the embedded runner gives, one record at a time. */
    Written expected() {
        Written written = new Written();
        Dataflow dataflow = new Dataflow(job.plan(), job.setup(), new Encoder(job, written));
        List<SourceReader> sources = job.sourceReaders();
        List<Logged> merged = job.lanes().stream()
                .flatMap(lane -> log.get(lane.name()).stream())
                .sorted(Comparator.comparingLong(logged -> logged.record.logTime()))
                .toList();
        LogRecord obeyed = null;
        for (Logged logged : merged) {
            LogRecord record = logged.record;
            if (logged.signal == null) {
                dataflow.process(SourceReader.step(List.of(record), sources, new int[1]));
            } else if (logged.signal == Signal.HEARTBEAT && follows(obeyed, record)) {
                dataflow.process(new Step(1, new long[] {record.logTime()}, List.of()));
            } else if (logged.signal == Signal.HEARTBEAT) {
                obeyed = record;
                dataflow.heartbeat(record.logTime());
            } else if (logged.signal == Signal.OUTAGE) {
                dataflow.outage(record.logTime());
            } else {
                dataflow.finish();
            }
        }
        written.counts.putAll(dataflow.counts());
        return written;
    }

    /** A heartbeat soon after that of another partition only tells the time. */
    private static boolean follows(@Nullable LogRecord earlier, LogRecord heartbeat) {
        return earlier != null
                && (earlier.stream() != heartbeat.stream() || earlier.shard() != heartbeat.shard())
                && heartbeat.logTime() < earlier.logTime() + 250;
    }

    /** Gives a few records of each lane at each poll, and then ends it. */
    Partitions open(List<Job.Lane> lanes, long[] offsets, IntSupplier few) {
        long[] next = offsets.clone();
        return new Partitions() {
            @Override
            public void poll(Duration patience, Receiver receiver) {
                for (int lane = 0; lane < next.length; lane++) {
                    List<Logged> records = log.get(lanes.get(lane).name());
                    for (int left = few.getAsInt(); left > 0 && next[lane] < records.size(); left--) {
                        Logged logged = records.get((int) next[lane]++);
                        receiver.accept(lane, logged.record, logged.signal);
                    }
                    if (next[lane] == records.size()) {
                        receiver.end(lane);
                    }
                }
            }

            @Override
            public void publish(long[] published) {}

            @Override
            public void close() {}
        };
    }

    private void append(Recording.Event event) {
        if (event instanceof Recording.Put put) {
            append(put.source(), put.shard(), put.time(), Objects.requireNonNullElse(put.key(), ""), put.text(), null);
        } else {
            Signal signal = ((Recording.Told) event).signal();
            append(signal == Signal.FINISH ? END : HEARTBEATS, 0, event.time(), "", "", signal);
        }
    }

    private void append(String topic, int partition, long time, String key, String text, @Nullable Signal signal) {
        long stream = job.description().inputs().stream()
                .filter(input -> input.topic().equals(topic))
                .findFirst()
                .orElseThrow()
                .streamId();
        List<Logged> lane = log.get(topic + "/" + partition);
        lane.add(new Logged(
                new LogRecord(
                        stream, partition, lane.size() + 1, time, key, text.getBytes(UTF_8), NewRecord.NO_ROWTIME),
                signal));
    }

    static JobDescription.Input input(int number, JobDescription.Kind kind, String topic, int partitions) {
        List<JobDescription.Reader> readers = kind == JobDescription.Kind.CONTROL
                ? List.of()
                : List.of(new JobDescription.Reader(topic, 0, 1, Long.MIN_VALUE));
        return new JobDescription.Input(
                number, kind, topic, topic, number, Collections.nCopies(partitions, 0L), readers);
    }

    /** Writes the embedded runner's rows as the server does. */
    private static final class Encoder implements Output {
        private final Written written;
        private final Map<String, List<Channel>> channels = new HashMap<>();

        private record Channel(String topic, OutletCodec codec, ToIntFunction<NewRecord> partitioner) {}

        Encoder(Job job, Written written) {
            this.written = written;
            for (JobDescription.Output output : job.description().outputs()) {
                Schema schema = job.plan().streamSchemas().get(output.stream());
                channels.computeIfAbsent(output.stream(), first -> new ArrayList<>())
                        .add(new Channel(
                                output.topic(),
                                new OutletCodec(output.format(), schema, output.keepsErrors()),
                                KafkaRecords.partitioner(output.partitions())));
            }
        }

        @Override
        public void accept(String stream, Batch rows, long[] rowtimes) {
            write(stream, rows, rowtimes, List.of());
        }

        @Override
        public void acceptErrors(Batch rows, long[] rowtimes, List<Optional<ErrorOrigin>> origins) {
            write(Plan.ERROR_STREAM, rows, rowtimes, origins);
        }

        private void write(String stream, Batch rows, long[] rowtimes, List<Optional<ErrorOrigin>> origins) {
            for (Channel channel : channels.getOrDefault(stream, List.of())) {
                for (int row = 0; row < rows.size(); row++) {
                    NewRecord record = channel.codec.encode(rows, row, origins, rowtimes[row]);
                    int partition = channel.partitioner.applyAsInt(record);
                    written.add(new Outgoing(
                            channel.topic, partition, record.partitionKey(), record.data(), record.rowtime(), false));
                }
            }
        }
    }
}
