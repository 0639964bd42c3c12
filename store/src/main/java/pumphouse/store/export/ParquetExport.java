package pumphouse.store.export;

import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;
import pumphouse.store.Dialect;
import pumphouse.store.query.QueryException;
import pumphouse.store.query.ResultColumn;
import pumphouse.store.query.ResultType;
import pumphouse.store.query.Rows;

/**
 * Rows as a Parquet file. Whichever store they come from, they are gathered on disk by a DuckDB of their own, which writes
 * the file; so nothing is sent before the last row has been read. An array becomes JSON text.
 */
public final class ParquetExport {
    private static final long LARGEST_GATHERING = 1L << 30;
    private static final int ROWS_BETWEEN_CHECKS = 10_000;
    private static final int MOST_DIGITS = 38;

    private final Rows rows;
    private final List<ResultColumn> columns;
    private final Path gathering;
    /** PostgreSQL fixes no scale for what it computes, so decimals are gathered as text and measured. */
    private final int[] scales;

    private final int[] wholeDigits;

    private ParquetExport(Rows rows, Path gathering) {
        this.rows = rows;
        this.gathering = gathering;
        columns = rows.columns();
        scales =
                columns.stream().mapToInt(column -> Math.max(0, column.scale())).toArray();
        wholeDigits = new int[columns.size()];
    }

    /** Its files in the folder {@code scratch} are gone when it returns. */
    public static void write(Rows rows, Path scratch, OutputStream out) throws IOException {
        String name = UUID.randomUUID().toString();
        Path gathering = scratch.resolve(name + ".duckdb");
        Path file = scratch.resolve(name + ".parquet");
        try {
            new ParquetExport(rows, gathering).writeTo(file);
            Files.copy(file, out);
        } catch (SQLException failure) {
            throw new QueryException("58030", "The Parquet file could not be made: " + failure.getMessage());
        } finally {
            Files.deleteIfExists(gathering);
            Files.deleteIfExists(file);
        }
    }

    private void writeTo(Path file) throws SQLException, IOException {
        Properties settings = new Properties();
        settings.putAll(Map.of(
                "autoinstall_known_extensions", "false",
                "autoload_known_extensions", "false",
                "memory_limit", "512MiB",
                "temp_directory", "",
                "threads", "1"));
        try (DuckDBConnection connection =
                        (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:" + gathering, settings);
                Statement statement = connection.createStatement()) {
            statement.execute("BEGIN");
            statement.execute(
                    "CREATE TABLE gathered (" + list(index -> "c" + index + " " + typeOf(columns.get(index))) + ")");
            try (DuckDBAppender appender = connection.createAppender("gathered")) {
                gather(appender);
            }
            statement.execute("COPY (SELECT %s FROM gathered) TO %s (FORMAT parquet)"
                    .formatted(list(this::selectItem), Dialect.literal(file.toString())));
            statement.execute("ROLLBACK");
        }
    }

    private void gather(DuckDBAppender appender) throws SQLException, IOException {
        long count = 0;
        for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
            appender.beginRow();
            for (int index = 0; index < row.length; index++) {
                append(appender, index, row[index]);
            }
            appender.endRow();
            if (++count % ROWS_BETWEEN_CHECKS == 0 && Files.size(gathering) > LARGEST_GATHERING) {
                throw new QueryException(
                        QueryException.TOO_LARGE, "A Parquet result may take 1 GiB. Ask for CSV, or for less");
            }
        }
        appender.flush();
    }

    private void append(DuckDBAppender appender, int index, @Nullable Object value) throws SQLException {
        if (value == null) {
            appender.appendNull();
            return;
        }
        switch (typeOf(columns.get(index))) {
            case BOOLEAN -> appender.append((Boolean) value);
            case SMALLINT -> appender.append((Short) value);
            case INTEGER -> appender.append((Integer) value);
            case BIGINT -> appender.append((Long) value);
            case REAL -> appender.append((Float) value);
            case DOUBLE -> appender.append((Double) value);
            case BINARY -> appender.append((byte[]) value);
            case DATE -> appender.append((LocalDate) value);
            case TIME -> appender.append((LocalTime) value);
            case TIMESTAMP -> appender.append((LocalDateTime) value);
            case TIMESTAMP_TZ -> appender.append((OffsetDateTime) value);
            default -> appender.append(ResultText.of(value));
        }
        if (value instanceof BigDecimal exact) {
            scales[index] = Math.max(scales[index], exact.scale());
            wholeDigits[index] = Math.max(wholeDigits[index], exact.precision() - exact.scale());
        }
    }

    /** A decimal too long for Parquet stays text, so that no digit is lost. */
    private String selectItem(int index) {
        ResultColumn column = columns.get(index);
        boolean isDecimal = column.type() == ResultType.DECIMAL
                && !column.isArray()
                && wholeDigits[index] + scales[index] <= MOST_DIGITS;
        String cast = isDecimal ? "::DECIMAL(" + MOST_DIGITS + "," + scales[index] + ")" : "";
        return "c" + index + cast + " AS " + Dialect.quote(column.name());
    }

    private String list(IntFunction<String> item) {
        return IntStream.range(0, columns.size()).mapToObj(item).collect(Collectors.joining(", "));
    }

    private static ResultType typeOf(ResultColumn column) {
        return switch (column.type()) {
            case DECIMAL, INTERVAL, UUID, JSON -> ResultType.TEXT;
            default -> column.isArray() ? ResultType.TEXT : column.type();
        };
    }
}
