package pumphouse.embed;

import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.JsonRows;
import pumphouse.rows.Batch;
import pumphouse.rows.JavaValues;
import pumphouse.rows.Schema;

/** One row of a stream. Immutable. */
public final class Row {
    private final Schema schema;
    private final Batch batch;
    private final int index;
    private final long rowtime;

    Row(Schema schema, Batch batch, int index, long rowtime) {
        this.schema = schema;
        this.batch = batch;
        this.index = index;
        this.rowtime = rowtime;
    }

    public Instant rowtime() {
        return Instant.ofEpochMilli(rowtime);
    }

    public List<String> columns() {
        return schema.names();
    }

    /**
     * A value, or null for NULL. It is a {@code Boolean}, an {@code Integer} (for TINYINT and SMALLINT too), a {@code Long}, a {@code
     * BigDecimal}, a {@code Float}, a {@code Double}, a {@code String}, a {@code byte[]}, a {@code LocalDate}, a {@code LocalTime}, an
     * {@code Instant} or a {@link pumphouse.rows.GeoPoint}.
     *
     * @param column matches exactly, or else ignoring case
     * @throws IllegalArgumentException if there is no such column
     */
    public @Nullable Object get(String column) {
        int place = columns().indexOf(Application.find("column", column, columns()));
        Object stored = batch.column(place).get(index);
        return stored == null ? null : JavaValues.of(schema.type(place), stored);
    }

    /** As a JSON object, as {@code pumphouse run} prints it. */
    @Override
    public String toString() {
        return new String(JsonRows.toBytes(schema, batch, index), StandardCharsets.UTF_8);
    }
}
