package pumphouse.connectors;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Batch;
import pumphouse.rows.BatchBuilder;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.sql.Environment;
import pumphouse.sql.SqlCompiler;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.Sink;
import pumphouse.sql.plan.Source;
import pumphouse.sql.text.SqlText;

/** Opens the connectors that SQL declares, on a clock that the test moves. */
public final class Bench implements InstantSource {
    private final Surroundings surroundings;
    private final List<Parcel.Refusal> refused = new ArrayList<>();
    private volatile Instant now = Instant.parse("2024-03-01T10:00:00Z");
    private int parcels;

    /** A source counts as deployed when it is first opened. */
    private final Map<String, Long> deployed = new HashMap<>();

    public Bench() {
        this(Surroundings.of(Path.of(""), Map.of()));
    }

    public Bench(Surroundings surroundings) {
        this.surroundings = surroundings;
    }

    @Override
    public Instant instant() {
        return now;
    }

    public void pass(Duration time) {
        now = now.plus(time);
    }

    /** Compiles and checks. */
    public Plan plan(String sql) {
        Plan plan = SqlCompiler.compile(List.of(new SqlText("test.sql", sql)), Environment.NONE);
        ConnectorChecks.check(plan, surroundings);
        return plan;
    }

    public Settings settings(Source source) {
        return new Settings(source.layout().options(), surroundings);
    }

    /** Makes now the moment of the deploy, for a source that is opened later. */
    public void deploy(String sql) {
        deployed.put(sql, millis());
    }

    public RecordSource source(String sql, byte @Nullable [] position) throws Exception {
        return source(sql, position, Map.of());
    }

    public RecordSource source(String sql, byte @Nullable [] position, Map<String, byte[]> notes) throws Exception {
        Source source = plan(sql).sources().get(0);
        Settings settings = settings(source);
        return Connectors.of(source)
                .orElseThrow()
                .open(new SourceConnector.Context(
                        settings,
                        source,
                        settings.get(CommonOptions.SOURCE_START),
                        deployed.computeIfAbsent(sql, first -> millis()),
                        position,
                        this,
                        notes));
    }

    public Destination sink(String sql) throws Exception {
        Plan plan = plan(sql);
        Sink sink = plan.sinks().get(0);
        Settings settings = new Settings(sink.options(), surroundings);
        return Connectors.of(sink)
                .orElseThrow()
                .open(new SinkConnector.Context(
                        settings, Cargo.of(sink, plan, settings), "test", "sink", "0".repeat(32), this));
    }

    /** Rows whose columns are all text. */
    public Parcel parcel(List<? extends List<? extends @Nullable String>> rows) {
        Schema schema = new Schema(IntStream.range(0, rows.get(0).size())
                .mapToObj(column -> new Field("c" + column, SqlType.VARCHAR))
                .toList());
        BatchBuilder builder = new BatchBuilder(schema, rows.size());
        rows.forEach(row -> builder.add(row.toArray()));
        return parcel(builder.build());
    }

    /** Rows for the sink of {@code sql}, with values as {@code Column.get} gives them. */
    public Parcel parcelFor(String sql, List<? extends List<?>> rows) {
        Plan plan = plan(sql);
        Sink sink = plan.sinks().get(0);
        Cargo cargo = Cargo.of(sink, plan, new Settings(sink.options(), surroundings));
        BatchBuilder builder = new BatchBuilder(cargo.schema(), rows.size());
        rows.forEach(row -> builder.add(row.toArray()));
        return parcel(builder.build());
    }

    /** Rows of text such as {@code a|null}. */
    public Parcel parcelOf(String... rows) {
        return parcel(Stream.of(rows)
                .map(row -> Stream.of(row.split("\\|", -1))
                        .map(value -> value.equals("null") ? null : value)
                        .toList())
                .toList());
    }

    public Parcel parcel(Batch rows) {
        int number = ++parcels;
        return new Parcel(
                "%032x".formatted(number),
                number,
                rows,
                new long[rows.size()],
                millis(),
                0,
                row -> number + "-" + row,
                refused::addAll,
                new Parcel.Headway(0));
    }

    public List<Parcel.Refusal> refused() {
        return refused;
    }
}
