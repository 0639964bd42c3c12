package pumphouse.runtime.script;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import pumphouse.engine.Output;
import pumphouse.engine.table.TableRows;
import pumphouse.rows.Batch;
import pumphouse.rows.Schema;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.text.Span;

/** Everything that an application has emitted, by stream. */
final class Transcript implements Output {
    private final Map<String, Schema> schemas;
    private final Map<String, List<Row>> rows = new HashMap<>();

    private final Plan plan;
    private final Map<String, List<Fed>> feeds = new HashMap<>();

    private record Fed(Batch rows, long[] rowtimes) {}

    Transcript(Plan plan) {
        this.plan = plan;
        schemas = plan.streamSchemas();
    }

    @Override
    public void accept(String stream, Batch batch, long[] rowtimes) {
        Schema schema = requireNonNull(schemas.get(stream));
        feeds.computeIfAbsent(stream, name -> new ArrayList<>()).add(new Fed(batch, rowtimes));
        for (int row = 0; row < batch.size(); row++) {
            rowsOf(stream).add(Row.of(schema, batch, row, rowtimes[row]));
        }
    }

    /** What the table or view that {@code stream} feeds holds now; empty if it feeds none. */
    Optional<List<Row>> tableRows(String stream) {
        return plan.tableFedBy(stream).map(table -> {
            TableRows contents = new TableRows(table, requireNonNull(schemas.get(stream)), System::currentTimeMillis);
            List<Batch> batches = new ArrayList<>();
            feeds.getOrDefault(stream, List.of()).forEach(fed -> batches.addAll(contents.add(fed.rows, fed.rowtimes)));
            batches.addAll(contents.finish());
            return batches.stream()
                    .flatMap(batch ->
                            IntStream.range(0, batch.size()).mapToObj(row -> Row.of(table.schema(), batch, row, 0)))
                    .toList();
        });
    }

    Set<String> streams() {
        return schemas.keySet();
    }

    List<Row> rowsOf(String stream) {
        return rows.computeIfAbsent(stream, name -> new ArrayList<>());
    }

    /** Fails at the first row in which {@code other}, got another {@code way}, differs from this. */
    void requireSame(Transcript other, Way way, Span blame) {
        for (String stream : streams()) {
            List<Row> expected = rowsOf(stream);
            List<Row> actual = other.rowsOf(stream);
            int index = Arrays.mismatch(expected.toArray(), actual.toArray());
            if (index >= 0) {
                throw ScriptFailure.mismatch(
                        blame,
                        "row %s of %s changes when the case is run %s".formatted(index + 1, stream, way),
                        index < expected.size() ? expected.get(index).toString() : "nothing",
                        index < actual.size() ? actual.get(index).toString() : "nothing");
            }
        }
    }
}
