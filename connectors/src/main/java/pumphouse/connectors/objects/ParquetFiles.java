package pumphouse.connectors.objects;

import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Properties;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import pumphouse.formats.ValueText;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.rows.GeoPoint;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;

/** Writes Parquet with a DuckDB of its own, in memory. */
final class ParquetFiles {
    private static final long DAY = 86_400_000;
    private static final long MICROS_PER_MILLI = 1000;

    private ParquetFiles() {}

    static DuckDBConnection connect() throws SQLException {
        Properties settings = new Properties();
        settings.putAll(Map.of(
                "autoinstall_known_extensions", "false",
                "autoload_known_extensions", "false",
                "jdbc_stream_results", "true",
                "temp_directory", "",
                "threads", "1"));
        return (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings);
    }

    static void write(Schema schema, Batch rows, OutputStream out) throws IOException {
        Path file = Files.createTempFile("pumphouse-", ".parquet");
        try (DuckDBConnection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE gathered (%s)"
                    .formatted(list(schema, index -> "c" + index + " " + typeOf(schema.type(index)))));
            try (DuckDBAppender appender = connection.createAppender("gathered")) {
                for (int row = 0; row < rows.size(); row++) {
                    appender.beginRow();
                    for (int index = 0; index < schema.size(); index++) {
                        append(appender, schema.type(index), rows.column(index), row);
                    }
                    appender.endRow();
                }
                appender.flush();
            }
            statement.execute(
                    "COPY (SELECT %s FROM gathered) TO %s (FORMAT parquet, COMPRESSION zstd, USE_TMP_FILE false)"
                            .formatted(
                                    list(
                                            schema,
                                            index -> "c" + index + " AS "
                                                    + quoted(schema.field(index).name(), "\"")),
                                    quoted(file.toString(), "'")));
            Files.copy(file, out);
        } catch (SQLException failure) {
            throw new IOException("The Parquet file could not be made", failure);
        } finally {
            Files.deleteIfExists(file);
        }
    }

    private static String typeOf(SqlType type) {
        return switch (type.kind()) {
            case BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL, REAL, DOUBLE, DATE, TIME, TIMESTAMP ->
                type.toString();
            case BINARY, VARBINARY -> "BLOB";
            case GEO_POINT -> "STRUCT(lat DOUBLE, lon DOUBLE)";
            case NULL, CHAR, VARCHAR, DAY_TIME_INTERVAL, YEAR_MONTH_INTERVAL -> "VARCHAR";
        };
    }

    private static void append(DuckDBAppender appender, SqlType type, Column column, int row) throws SQLException {
        Object value = column.get(row);
        if (value == null) {
            appender.appendNull();
        } else if (value instanceof byte[] bytes) {
            appender.append(bytes);
        } else if (value instanceof GeoPoint point) {
            appender.beginStruct()
                    .append(point.latitude())
                    .append(point.longitude())
                    .endStruct();
        } else if (value instanceof Long word && !type.kind().isInterval()) {
            appendWord(appender, type, word);
        } else {
            appender.append(ValueText.of(type, column, row));
        }
    }

    private static void appendWord(DuckDBAppender appender, SqlType type, long word) throws SQLException {
        switch (type.kind()) {
            case BOOLEAN -> appender.append(word != 0);
            case TINYINT -> appender.append((byte) word);
            case SMALLINT -> appender.append((short) word);
            case INTEGER -> appender.append((int) word);
            case DECIMAL -> appender.append(BigDecimal.valueOf(word, type.scale()));
            case REAL -> appender.append((float) Double.longBitsToDouble(word));
            case DOUBLE -> appender.append(Double.longBitsToDouble(word));
            case DATE -> appender.appendEpochDays((int) Math.floorDiv(word, DAY));
            case TIME -> appender.appendDayMicros(word * MICROS_PER_MILLI);
            case TIMESTAMP -> appender.appendEpochMicros(word * MICROS_PER_MILLI);
            default -> appender.append(word);
        }
    }

    private static String list(Schema schema, IntFunction<String> item) {
        return IntStream.range(0, schema.size()).mapToObj(item).collect(Collectors.joining(", "));
    }

    private static String quoted(String text, String quote) {
        return quote + text.replace(quote, quote + quote) + quote;
    }
}
