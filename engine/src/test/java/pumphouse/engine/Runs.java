package pumphouse.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import pumphouse.formats.Decoded;
import pumphouse.rows.BatchBuilder;
import pumphouse.rows.Schema;
import pumphouse.sql.Environment;
import pumphouse.sql.SqlCompiler;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.Source;
import pumphouse.sql.text.SqlText;

/** Runs SQL over events. Each output row is a list of its ROWTIME and then its values. */
final class Runs {
    private static final Decoded.Origins NO_RECORDS = new Decoded.Origins() {
        @Override
        public byte[] record(int row) {
            return null;
        }

        @Override
        public String place(int row) {
            return "events";
        }
    };

    private Runs() {}

    static Plan compile(String sql) {
        return SqlCompiler.compile(List.of(new SqlText("test.sql", sql)), Environment.NONE);
    }

    /** The rows of {@code query}, which reads the sources {@code a} and {@code b} in log time and gives {@code types}. */
    static List<List<Object>> query(String types, String query, List<Event> events) {
        String[] columnTypes = types.split(" ", -1);
        String columns = IntStream.range(0, columnTypes.length)
                .mapToObj(index -> "c" + index + " " + columnTypes[index])
                .collect(Collectors.joining(", "));
        Map<String, List<List<Object>>> streams = everyWay(
                "CREATE SOURCE a %s; CREATE SOURCE b %s; CREATE STREAM o (%s); CREATE PUMP p AS INSERT INTO o %s"
                        .formatted(Event.COLUMNS, Event.COLUMNS, columns, query),
                events);
        assertThat(streams).doesNotContainKey(Plan.ERROR_STREAM);
        return streams.getOrDefault("O", List.of());
    }

    /** Runs one record a step, and then in random steps with restores at random partition counts. All must agree. */
    static Map<String, List<List<Object>>> everyWay(String sql, List<Event> events) {
        Plan plan = compile(sql);
        Map<String, List<List<Object>>> rowByRow = run(plan, events, 1, false);
        assertThat(run(plan, events, 10 * events.size(), false))
                .as("in large steps")
                .isEqualTo(rowByRow);
        assertThat(run(plan, events, 40, true)).as("with restores").isEqualTo(rowByRow);
        assertThat(run(plan, events, 400, true))
                .as("with restores, in longer steps")
                .isEqualTo(rowByRow);
        return rowByRow;
    }

    static Setup setup(int partitions) {
        return new Setup(Event.START, Map.of(), Map.of(), Set.of(), Set.of(), partitions);
    }

    /** A heartbeat comes before each event that follows a long gap, as a server would log one. */
    private static Map<String, List<List<Object>>> run(
            Plan plan, List<Event> events, int largestStep, boolean restores) {
        Map<String, List<List<Object>>> streams = new TreeMap<>();
        Output output = collecting(plan, streams);
        Random random = new Random(events.size());
        Dataflow dataflow = new Dataflow(plan, setup(1), output);
        for (int from = 0, to; from < events.size(); from = to) {
            if (followsGap(events, from)) {
                dataflow.heartbeat(events.get(from).logTime() - 30_000);
            }
            int limit = Math.min(events.size(), from + 1 + random.nextInt(largestStep));
            to = from + 1;
            while (to < limit && !followsGap(events, to)) {
                to++;
            }
            dataflow.process(step(plan, events.subList(from, to)));
            if (restores && random.nextBoolean()) {
                Snapshot snapshot = dataflow.snapshot();
                // What the old one goes on to do must not reach its snapshot.
                Map<String, Integer> sizes = new TreeMap<>();
                streams.forEach((name, rows) -> sizes.put(name, rows.size()));
                dataflow.process(step(plan, events.subList(to, Math.min(events.size(), to + 30))));
                dataflow.finish();
                streams.keySet().retainAll(sizes.keySet());
                streams.forEach((name, rows) ->
                        rows.subList(sizes.get(name), rows.size()).clear());
                dataflow = Dataflow.restore(plan, setup(1 + random.nextInt(4)), output, snapshot.toBytes());
            }
        }
        dataflow.finish();
        return streams;
    }

    private static boolean followsGap(List<Event> events, int index) {
        return index > 0 && events.get(index).logTime() - events.get(index - 1).logTime() > 30_000;
    }

    static Step step(Plan plan, List<Event> events) {
        List<Step.Arrivals> arrivals = new ArrayList<>();
        for (Source source : plan.sources()) {
            int[] positions = IntStream.range(0, events.size())
                    .filter(position -> events.get(position).source().equalsIgnoreCase(source.name()))
                    .toArray();
            BatchBuilder rows = new BatchBuilder(source.layout().schema(), positions.length);
            IntStream.of(positions)
                    .forEach(position -> rows.add(events.get(position).fields()));
            arrivals.add(new Step.Arrivals(
                    source.name(),
                    new Decoded(rows.build(), List.of(), NO_RECORDS),
                    positions,
                    new int[0],
                    null,
                    null));
        }
        return new Step(events.size(), events.stream().mapToLong(Event::logTime).toArray(), arrivals);
    }

    static Output collecting(Plan plan, Map<String, List<List<Object>>> streams) {
        Map<String, Schema> schemas = plan.streamSchemas();
        return (stream, rows, rowtimes) -> {
            for (int row = 0; row < rows.size(); row++) {
                List<Object> values = new ArrayList<>(List.of(rowtimes[row]));
                for (int index = 0; index < rows.columns().size(); index++) {
                    Object value = rows.column(index).get(row);
                    boolean floating = value != null
                            && schemas.get(stream).type(index).kind().isFloating();
                    values.add(floating ? (Object) Double.longBitsToDouble((Long) value) : value);
                }
                streams.computeIfAbsent(stream, name -> new ArrayList<>()).add(values);
            }
        };
    }

    static List<Object> row(Object... values) {
        return Arrays.asList(values);
    }
}
