package pumphouse.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The store's own tables: its format, what it holds, and how far each application has been written. */
final class Catalog {
    /** Covers these tables, the JSON in them, and the columns of the tables that hold rows. */
    static final int FORMAT_VERSION = 1;

    static final String FORMAT = Database.INTERNAL + ".format";
    static final String TABLES = Database.INTERNAL + ".tables";
    static final String STORAGES = Database.INTERNAL + ".storages";
    static final String POSITIONS = Database.INTERNAL + ".positions";

    private static final ObjectMapper JSON = new ObjectMapper();

    private Catalog() {}

    /** Makes the tables if the store is new, and refuses a store of another format. */
    static void prepare(Connection writer) throws SQLException {
        Jdbc.run(writer, "CREATE SCHEMA IF NOT EXISTS " + Database.INTERNAL);
        Jdbc.run(writer, "CREATE TABLE IF NOT EXISTS " + FORMAT + " (version INTEGER)");
        List<String> versions = Jdbc.texts(writer, "SELECT version FROM " + FORMAT);
        if (versions.isEmpty()) {
            Jdbc.run(writer, "INSERT INTO " + FORMAT + " VALUES (" + FORMAT_VERSION + ")");
            Jdbc.run(writer, "CREATE TABLE " + TABLES + " (application TEXT, name TEXT, description TEXT)");
            Jdbc.run(writer, "CREATE TABLE " + STORAGES + " (application TEXT, storage TEXT, generation BIGINT)");
            Jdbc.run(
                    writer,
                    "CREATE TABLE " + POSITIONS
                            + " (application TEXT PRIMARY KEY, origin TEXT, log_position BIGINT, log_time BIGINT)");
        } else if (!versions.equals(List.of(Integer.toString(FORMAT_VERSION)))) {
            throw new StoreException(
                    "The store is of format %s, but this program reads format %s. Use the Pumphouse that wrote it, or a later one"
                            .formatted(versions.get(0), FORMAT_VERSION));
        }
    }

    /** By name. */
    static List<StoredTable> tables(Connection writer) throws SQLException {
        List<StoredTable> tables = new ArrayList<>();
        for (String description : Jdbc.texts(writer, "SELECT description FROM " + TABLES)) {
            try {
                tables.add(JSON.readValue(description, StoredTable.class));
            } catch (JsonProcessingException damaged) {
                throw new StoreException(damaged);
            }
        }
        return tables.stream().sorted(Comparator.comparing(StoredTable::name)).toList();
    }

    static void add(Connection writer, StoredTable table) throws SQLException {
        Jdbc.update(
                writer,
                "INSERT INTO " + TABLES + " VALUES (?, ?, ?)",
                table.application(),
                table.name(),
                JSON.valueToTree(table).toString());
    }

    /** Those made by generations up to {@code upTo}. */
    static List<String> storages(Connection writer, String application, long upTo) throws SQLException {
        return Jdbc.texts(
                writer,
                "SELECT storage FROM " + STORAGES + " WHERE application = ? AND generation <= ?",
                application,
                upTo);
    }

    static void addStorage(Connection writer, String application, String storage, long generation) throws SQLException {
        Jdbc.update(writer, "INSERT INTO " + STORAGES + " VALUES (?, ?, ?)", application, storage, generation);
    }

    static void removeStorage(Connection writer, String storage) throws SQLException {
        Jdbc.update(writer, "DELETE FROM " + STORAGES + " WHERE storage = ?", storage);
    }

    static Progress claim(Connection writer, String application, String origin) throws SQLException {
        Jdbc.update(
                writer,
                "INSERT INTO " + POSITIONS + " VALUES (?, ?, 0, 0) ON CONFLICT DO NOTHING",
                application,
                origin);
        String[] parts = Jdbc.texts(
                        writer,
                        "SELECT concat_ws(' ', log_position, log_time, origin) FROM " + POSITIONS
                                + " WHERE application = ?",
                        application)
                .get(0)
                .split(" ", 3);
        return new Progress(parts[2], Long.parseLong(parts[0]), Long.parseLong(parts[1]));
    }

    static void advance(Connection writer, String application, Progress from, Progress to) throws SQLException {
        String update = "UPDATE " + POSITIONS
                + " SET log_position = ?, log_time = ? WHERE application = ? AND origin = ? AND log_position = ?";
        if (Jdbc.update(writer, update, to.position(), to.logTime(), application, from.origin(), from.position())
                != 1) {
            throw new StoreException("Another server is writing the tables of " + application);
        }
    }

    static void forget(Connection writer, String application) throws SQLException {
        Jdbc.update(writer, "DELETE FROM " + POSITIONS + " WHERE application = ?", application);
    }

    static void remove(Connection writer, StoredTable table) throws SQLException {
        Jdbc.update(writer, "DELETE FROM " + TABLES + " WHERE name = ?", table.name());
    }
}
