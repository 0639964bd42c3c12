package pumphouse.embed;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.Dataflow;
import pumphouse.engine.Setup;
import pumphouse.engine.Step;
import pumphouse.formats.Decoded;
import pumphouse.formats.RecordDecoder;
import pumphouse.rows.Batch;
import pumphouse.runtime.application.UsageException;
import pumphouse.runtime.files.Bindings;
import pumphouse.runtime.files.Input;
import pumphouse.runtime.files.Offers;
import pumphouse.sql.Explain;
import pumphouse.sql.Names;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.text.SqlText;

/**
 * An application that runs in memory, on the thread that calls it.
 *
 * <pre>{@code
 * Application app = Application.fromPath(Path.of("taxi.sql")).on("rides", System.out::println).start();
 * app.put("fares", "{\"fare\": 12.5}");
 * app.finish();
 * }</pre>
 *
 * <p>A call returns once the listeners have had every row that follows from it. Nothing is stored, and no connector starts.
 * One thread may use it at a time. It holds nothing that must be closed.
 */
public final class Application {
    private final Map<String, RecordDecoder> decoders = new LinkedHashMap<>();
    private final InstantSource clock;
    private final Listeners listeners;
    private final String fingerprint;
    private final long startTime;
    private final Dataflow dataflow;
    private long time;
    private boolean finished;

    private Application(Builder builder, byte @Nullable [] snapshot) {
        Bindings bindings = Bindings.compile(builder.definition, new Offers(), builder.references(), Map.of());
        Plan plan = bindings.plan();
        plan.sources()
                .forEach(source -> decoders.put(
                        source.name(),
                        RecordDecoder.of(source.layout(), source.layout().allFields())));
        listeners = new Listeners(plan);
        builder.listeners.forEach(entry -> listeners.add(entry.getKey(), entry.getValue()));
        clock = builder.clock;
        fingerprint = Explain.of(plan);
        Saved saved = snapshot == null ? null : Saved.read(snapshot, fingerprint);
        time = saved == null ? clock.millis() : saved.time();
        startTime = saved == null ? time : saved.startTime();
        Setup setup = new Setup(startTime, load(bindings), Map.of(), Set.of(), Set.of(), 1);
        if (saved == null) {
            dataflow = new Dataflow(plan, setup, listeners);
        } else {
            dataflow = Dataflow.restore(plan, setup, listeners, saved.state());
            dataflow.outage(now());
        }
    }

    /** Paths in the SQL are relative to the working folder. */
    public static Builder fromSql(String sql) {
        return new Builder(new pumphouse.runtime.application.Application(
                "application", Path.of(""), List.of(new SqlText("application", sql)), List.of()));
    }

    /** A {@code .sql} file, a folder of them, or an AWS definition of one application. */
    public static Builder fromPath(Path path) throws IOException {
        var all = pumphouse.runtime.application.Application.readAll(path, Map.of());
        if (all.size() > 1) {
            throw new IllegalArgumentException(
                    path + " defines several applications. Take one out with 'pumphouse import'.");
        }
        return new Builder(all.get(0));
    }

    /** As {@link #put(String, List)}, for records that are text. */
    public void put(String source, String... records) {
        put(
                source,
                Stream.of(records)
                        .map(record -> record.getBytes(StandardCharsets.UTF_8))
                        .toList());
    }

    /**
     * Gives a source records in its format, which arrive at the clock's time. Many at once are much faster than one by one.
     *
     * @throws BadRowsException if rows failed, and nothing listens to {@code error_stream}
     */
    public void put(String source, List<byte[]> records) {
        String name = find("source", source, decoders.keySet());
        Decoded decoded = Objects.requireNonNull(decoders.get(name)).decode(name, records);
        List<Decoded.BadRecord> bad = decoded.badRecords();
        int[] badPositions = IntStream.range(0, bad.size())
                .map(index -> bad.get(index).rowsBefore() + index)
                .toArray();
        long[] times = new long[decoded.rows().size() + bad.size()];
        Arrays.fill(times, now());
        int[] positions = IntStream.range(0, times.length)
                .filter(position -> Arrays.binarySearch(badPositions, position) < 0)
                .toArray();
        dataflow.process(new Step(
                times.length, times, List.of(new Step.Arrivals(name, decoded, positions, badPositions, null, null))));
        listeners.deliver();
    }

    /** Lets time pass up to the clock's. Windows and alerts on a quiet source wait for this, so call it regularly. */
    public void tick() {
        dataflow.heartbeat(now());
        listeners.deliver();
    }

    /** Ends the input, which closes every window. After it, only this can be called: again, if a listener has thrown. */
    public void finish() {
        if (!finished) {
            finished = true;
            dataflow.finish();
        }
        listeners.deliver();
    }

    /** Its state, for {@link Builder#restore}. Rows that a throwing listener has left waiting are delivered first. */
    public byte[] snapshot() {
        requireRunning();
        listeners.deliver();
        return new Saved(startTime, time, dataflow.snapshot().toBytes()).toBytes(fingerprint);
    }

    static String find(String kind, String name, Collection<String> names) {
        return Names.match(name, names)
                .orElseThrow(() -> new IllegalArgumentException(
                        UsageException.unknown(kind, name, List.copyOf(names)).getMessage()));
    }

    /** It never goes back, whatever the clock does. */
    private long now() {
        requireRunning();
        time = Math.max(time, clock.millis());
        return time;
    }

    private void requireRunning() {
        if (finished) {
            throw new IllegalStateException("The application has finished.");
        }
    }

    private static Map<String, Batch> load(Bindings bindings) {
        Map<String, Batch> tables = new HashMap<>();
        try {
            bindings.loadReferences().forEach((table, loaded) -> {
                if (!loaded.badRecords().isEmpty()) {
                    throw new IllegalArgumentException(
                            loaded.badRecords().get(0).message());
                }
                tables.put(table, loaded.rows());
            });
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        } catch (UsageException noFile) {
            throw new IllegalArgumentException(
                    String.valueOf(noFile.getMessage()).replaceAll("--reference (.*)=FILE", "reference(\"$1\", file)"),
                    noFile);
        }
        return tables;
    }

    /** Sets an application up. One builder may start any number. */
    public static final class Builder {
        private final pumphouse.runtime.application.Application definition;
        private final Map<String, Path> references = new LinkedHashMap<>();
        private final List<Map.Entry<String, Consumer<Row>>> listeners = new ArrayList<>();
        private InstantSource clock = InstantSource.system();

        private Builder(pumphouse.runtime.application.Application definition) {
            this.definition = definition;
        }

        /** Listens to a source, a stream, an alert or {@code error_stream}. */
        public Builder on(String stream, Consumer<Row> listener) {
            listeners.add(Map.entry(stream, listener));
            return this;
        }

        /** The rows of a reference table, in place of its {@code path}. */
        public Builder reference(String table, Path file) {
            references.put(table, file);
            return this;
        }

        /** By default, the system's. */
        public Builder clock(InstantSource source) {
            clock = source;
            return this;
        }

        /**
         * Compiles the SQL, and loads the reference tables.
         *
         * @throws pumphouse.sql.text.SqlException if the SQL is wrong
         * @throws IllegalArgumentException if a name matches nothing, or a reference table has no file or a bad row
         */
        public Application start() {
            return new Application(this, null);
        }

        /**
         * As {@link #start}, but goes on from a {@link Application#snapshot}. The time since then is not idle time. Rows that
         * have fallen due meanwhile are delivered by the next call.
         *
         * @throws IllegalArgumentException if it is damaged, or of other SQL
         */
        public Application restore(byte[] snapshot) {
            return new Application(this, snapshot);
        }

        private Offers references() {
            Offers offers = new Offers();
            references.forEach((table, file) -> offers.add(table, Input.of(file)));
            return offers;
        }
    }
}
