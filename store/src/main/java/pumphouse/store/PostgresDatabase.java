package pumphouse.store;

import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import pumphouse.rows.SqlType;

/** A PostgreSQL server, of version 15 or later. */
final class PostgresDatabase implements Database {
    private static final int OLDEST_VERSION = 15;
    private static final String REACHES_FILES = """
            SELECT count(*) FROM pg_roles WHERE pg_has_role(session_user, oid, 'MEMBER') AND (rolsuper
              OR rolname IN ('pg_read_server_files', 'pg_write_server_files', 'pg_execute_server_program'))""";

    private final StoreSettings settings;
    private final String readerRole;

    PostgresDatabase(StoreSettings settings) throws SQLException {
        this.settings = settings;
        try (Connection reader = connectReader()) {
            if (reader.getMetaData().getDatabaseMajorVersion() < OLDEST_VERSION) {
                throw new StoreException("The store needs PostgreSQL " + OLDEST_VERSION + " or later");
            }
            readerRole = Jdbc.texts(reader, "SELECT session_user").get(0);
            if (Jdbc.number(reader, REACHES_FILES) > 0) {
                throw new StoreException("Queries would run as the PostgreSQL role " + readerRole
                        + ", which can reach the server's files. Name a plain role in the store's reader_url");
            }
        }
    }

    @Override
    public Connection connectWriter() throws SQLException {
        return connect(settings.url(), "SET lock_timeout = '10s'");
    }

    @Override
    public Connection connectReader() throws SQLException {
        return connect(settings.readerUrl(), "SET default_transaction_read_only = on");
    }

    @Override
    public Loader load(Connection writer, String table) throws SQLException {
        return copyInto(writer, INTERNAL + "." + table);
    }

    @Override
    public Loader loadTemporary(Connection writer, String table) throws SQLException {
        return copyInto(writer, "pg_temp." + table);
    }

    @Override
    public void share(Connection writer, String relation) throws SQLException {
        Jdbc.run(writer, "GRANT SELECT ON " + relation + " TO " + Dialect.quote(readerRole));
    }

    /** Lets readers use what is shared with them in {@link #INTERNAL}, though their role is not the one it was made for. */
    void admitReaders(Connection writer, List<StoredTable> tables) throws SQLException {
        Jdbc.run(writer, "GRANT USAGE ON SCHEMA " + INTERNAL + " TO " + Dialect.quote(readerRole));
        for (StoredTable table : tables) {
            share(writer, table.relation() + ", " + table.storage());
        }
    }

    @Override
    public void close() {}

    private static Loader copyInto(Connection writer, String relation) throws SQLException {
        return new Copying(writer.unwrap(PGConnection.class).getCopyAPI().copyIn("COPY " + relation + " FROM STDIN"));
    }

    private static Connection connect(String url, String setting) throws SQLException {
        if (Driver.parseURL(url, null) == null) {
            throw new StoreException(
                    "The store's URL cannot be read. Write jdbc:postgresql://HOST:PORT/DATABASE?user=NAME");
        }
        Properties defaults = new Properties();
        defaults.setProperty("ApplicationName", "pumphouse");
        defaults.setProperty("tcpKeepAlive", "true");
        defaults.setProperty("loginTimeout", "10");
        defaults.setProperty("socketTimeout", "900");
        Connection connection = requireNonNull(new Driver().connect(url, defaults));
        Jdbc.run(
                connection,
                "SET TimeZone = 'UTC'; SET search_path = public; SET standard_conforming_strings = on; SET jit = off; "
                        + setting);
        return connection;
    }

    /** COPY's text format. */
    private static final class Copying implements Loader {
        private static final int PIECE_CHARACTERS = 64 << 10;

        private final CopyIn copy;
        private final StringBuilder pending = new StringBuilder();

        Copying(CopyIn copy) {
            this.copy = copy;
        }

        @Override
        public void beginRow() throws SQLException {
            if (pending.length() >= PIECE_CHARACTERS) {
                send();
            }
        }

        @Override
        public void add(SqlType type, @Nullable Object value) {
            if (value == null) {
                pending.append("\\N");
            } else if (value instanceof byte[] bytes) {
                HexFormat.of().formatHex(pending.append("\\\\x"), bytes);
            } else {
                addEscaped(StoredValues.text(type, value));
            }
            pending.append('\t');
        }

        private void addEscaped(String text) {
            for (int index = 0; index < text.length(); index++) {
                char character = text.charAt(index);
                switch (character) {
                    case '\\' -> pending.append("\\\\");
                    case '\t' -> pending.append("\\t");
                    case '\n' -> pending.append("\\n");
                    case '\r' -> pending.append("\\r");
                    default -> pending.append(character);
                }
            }
        }

        @Override
        public void addWide(BigInteger value) {
            pending.append(value).append('\t');
        }

        @Override
        public void addLoose(double value) {
            pending.append(value).append('\t');
        }

        @Override
        public void endRow() {
            pending.setCharAt(pending.length() - 1, '\n');
        }

        @Override
        public void close() throws SQLException {
            send();
            copy.endCopy();
        }

        private void send() throws SQLException {
            byte[] bytes = pending.toString().getBytes(StandardCharsets.UTF_8);
            copy.writeToCopy(bytes, 0, bytes.length);
            pending.setLength(0);
        }
    }
}
