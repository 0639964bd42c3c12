package pumphouse.engine;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import pumphouse.engine.expression.Projection;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.rows.WordColumn;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.plan.Source;

/** Computes a source's event times ahead of the dataflow, for a runner that sorts rows by them. Confined to one thread. */
public final class EventTimes {
    private final Projection projection;
    private final long startTime;

    public EventTimes(Source source, long startTime) {
        this.startTime = startTime;
        Expression time = requireNonNull(source.eventTime()).time();
        Expression overFields = time.mapLeaves(leaf ->
                leaf instanceof Expression.ColumnRef column ? source.columns().get(column.index()) : leaf);
        projection = Projection.compile(null, List.of(overFields), startTime);
    }

    /** The source's columns as they are, followed by its event time. */
    public static List<Expression> columnsThenTime(Source source, Source.EventTime eventTime) {
        Schema schema = source.schema();
        Stream<Expression> columns = IntStream.range(0, schema.size())
                .mapToObj(index -> new Expression.ColumnRef(index, schema.type(index)));
        return Stream.concat(columns, Stream.of(eventTime.time())).toList();
    }

    /** The time of each decoded row. It is NULL where a row has none, which the dataflow will report. */
    public WordColumn of(Batch decodedRows) {
        long[] rowtimes = new long[decodedRows.size()];
        Arrays.fill(rowtimes, startTime);
        Projection.Result result = projection.apply(decodedRows, rowtimes, (row, error) -> {});
        int[] selected = result.selected();
        if (selected == null) {
            return result.rows().words(0);
        }
        WordColumn times = (WordColumn) Column.ofNulls(SqlType.TIMESTAMP, decodedRows.size());
        for (int row = 0; row < result.rows().size(); row++) {
            times.copy(selected[row], result.rows().column(0), row);
        }
        return times;
    }
}
