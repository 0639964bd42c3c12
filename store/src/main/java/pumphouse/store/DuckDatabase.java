package pumphouse.store;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.SqlType;

/** DuckDB, in this process. It can load no extension and reach no file but those of its own folder, and its settings are locked. */
final class DuckDatabase implements Database {
    static final String FILE = "pumphouse.duckdb";

    private final DuckDBConnection root;

    DuckDatabase(Path folder, Path scratch) throws SQLException {

        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        settings.setProperty("allow_community_extensions", "false");
        settings.setProperty("memory_limit", Math.max(512, Runtime.getRuntime().maxMemory() >> 20) + "MiB");
        settings.setProperty("jdbc_stream_results", "true");
        root = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:" + folder.resolve(FILE), settings);
        try {
            Jdbc.run(root, "SET GLOBAL TimeZone = 'UTC'");
            Jdbc.run(root, "SET GLOBAL Calendar = 'gregorian'");
            Jdbc.run(root, "SET allowed_directories = [" + Dialect.literal(scratch.toString()) + "]");
            Jdbc.run(root, "SET enable_external_access = false");
            Jdbc.run(root, "SET lock_configuration = true");
            Jdbc.run(root, "CREATE SCHEMA IF NOT EXISTS public");
        } catch (SQLException failure) {
            root.close();
            throw failure;
        }
    }

    @Override
    public Connection connectWriter() throws SQLException {
        return root.duplicate();
    }

    @Override
    public Connection connectReader() throws SQLException {
        Connection reader = root.duplicate();
        Jdbc.run(reader, "USE pumphouse.public");
        return reader;
    }

    @Override
    public Loader load(Connection writer, String table) throws SQLException {
        return new Appending(((DuckDBConnection) writer).createAppender(INTERNAL, table));
    }

    @Override
    public Loader loadTemporary(Connection writer, String table) throws SQLException {
        return new Appending(((DuckDBConnection) writer).createAppender("temp", "main", table));
    }

    /** DuckDB has no roles. */
    @Override
    public void share(Connection writer, String relation) {}

    /** The file of a database that is in use cannot be copied, so its content is, as of one transaction. */
    void copyTo(Path copy) throws SQLException {
        try (Connection connection = root.duplicate()) {
            Jdbc.run(connection, "ATTACH " + Dialect.literal(copy.toString()) + " AS backup");
            try {
                Jdbc.run(connection, "COPY FROM DATABASE pumphouse TO backup");
                Jdbc.run(connection, "CHECKPOINT backup");
            } finally {
                Jdbc.run(connection, "DETACH backup");
            }
        }
    }

    @Override
    public void close() throws SQLException {
        root.close();
    }

    private record Appending(DuckDBAppender appender) implements Loader {
        @Override
        public void beginRow() throws SQLException {
            appender.beginRow();
        }

        @Override
        public void add(SqlType type, @Nullable Object value) throws SQLException {
            if (value == null) {
                appender.appendNull();
            } else if (value instanceof Long word) {
                addWord(type, word);
            } else if (value instanceof byte[] bytes) {
                appender.append(bytes);
            } else {
                appender.append(StoredValues.text(type, value));
            }
        }

        private void addWord(SqlType type, long word) throws SQLException {
            switch (type.kind()) {
                case BOOLEAN -> appender.append(word != 0);
                case TINYINT, SMALLINT -> appender.append((short) word);
                case INTEGER -> appender.append((int) word);
                case DECIMAL -> appender.append(BigDecimal.valueOf(word, type.scale()));
                case REAL -> appender.append((float) Double.longBitsToDouble(word));
                case DOUBLE -> appender.append(Double.longBitsToDouble(word));
                case DATE ->
                    appender.appendEpochDays((int) Math.floorDiv(StoredValues.storable(word), StoredValues.DAY));
                case TIME -> appender.appendDayMicros(word * 1000);
                case TIMESTAMP -> appender.appendEpochMicros(StoredValues.storable(word) * 1000);
                default -> appender.append(word);
            }
        }

        @Override
        public void addWide(BigInteger value) throws SQLException {
            appender.appendHugeInt(
                    value.longValue(), value.shiftRight(Long.SIZE).longValue());
        }

        @Override
        public void addLoose(double value) throws SQLException {
            appender.append(value);
        }

        @Override
        public void endRow() throws SQLException {
            appender.endRow();
        }

        /** Closing alone would hide a failure to flush. */
        @Override
        public void close() throws SQLException {
            try (appender) {
                appender.flush();
            }
        }
    }
}
