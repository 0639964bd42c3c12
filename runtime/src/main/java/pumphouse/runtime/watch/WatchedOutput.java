package pumphouse.runtime.watch;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import pumphouse.engine.ErrorOrigin;
import pumphouse.engine.Output;
import pumphouse.rows.Batch;
import pumphouse.rows.Schema;
import pumphouse.sql.Names;
import pumphouse.sql.plan.Columns;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.Source;
import pumphouse.sql.plan.Table;

/** Keeps the last rows of every stream of a dataflow, on their way to another output. Any thread may read them. */
public final class WatchedOutput implements Output {
    private final Plan plan;
    private final Output next;
    private final Map<String, RecentRows> streams = new HashMap<>();

    /** Of a source it keeps only the columns that are decoded. */
    public WatchedOutput(Plan plan, Output next) {
        this.plan = plan;
        this.next = next;
        plan.streamSchemas().forEach((name, schema) -> keep(name, schema, column -> true));
        plan.tables().stream()
                .filter(table -> !table.isView())
                .forEach(table -> keep(table.feed(), table.schema(), column -> true));
        for (Source source : plan.sources()) {
            keep(
                    source.name(),
                    source.schema(),
                    column -> Columns.readBy(source.columns().get(column)).stream()
                            .allMatch(source.readFields()::contains));
        }
    }

    /** Those of a source, a stream, {@code error_stream}, or what is written to a table or a view. */
    public Optional<RecentRows> rowsOf(String name) {
        return plan.tables().stream()
                .filter(table -> table.name().equals(name) && !streams.containsKey(name))
                .map(Table::feed)
                .findFirst()
                .or(() -> Names.match(name, streams.keySet()))
                .map(streams::get);
    }

    @Override
    public void accept(String stream, Batch rows, long[] rowtimes) {
        Objects.requireNonNull(streams.get(stream)).add(rows, rowtimes);
        next.accept(stream, rows, rowtimes);
    }

    @Override
    public void acceptErrors(Batch rows, long[] rowtimes, List<Optional<ErrorOrigin>> origins) {
        Objects.requireNonNull(streams.get(Plan.ERROR_STREAM)).add(rows, rowtimes);
        next.acceptErrors(rows, rowtimes, origins);
    }

    private void keep(String name, Schema schema, IntPredicate columns) {
        streams.put(
                name,
                new RecentRows(
                        schema,
                        IntStream.range(0, schema.size())
                                .filter(columns)
                                .boxed()
                                .toList()));
    }
}
