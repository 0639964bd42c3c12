package pumphouse.runtime.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import pumphouse.formats.ValueText;
import pumphouse.log.Log;
import pumphouse.rows.Schema;
import pumphouse.store.Dialect;
import pumphouse.store.Store;
import pumphouse.store.StoreSettings;
import pumphouse.store.StoredTable;
import pumphouse.store.TestStores;

/** Runs each test of a subclass on both stores. */
@ParameterizedClass
@EnumSource(Dialect.class)
abstract class WithTables {
    @Parameter
    Dialect dialect;

    @TempDir
    Path temporary;

    Path data;
    StoreSettings settings;
    TestServer server;

    @BeforeEach
    void open() {
        data = temporary.resolve("data");
        settings = TestStores.settingsFor(dialect);
        server = new TestServer(clock -> Log.open(data, clock), () -> new Store(data, settings), Allowances.NONE);
    }

    @AfterEach
    void close() {
        if (server != null) {
            server.close();
        }
    }

    /** Puts JSON records, written with single quotes, in the stream {@code events}, and waits until the tables show them. */
    void put(String... records) {
        server.put(
                "events",
                Stream.of(records).map(record -> record.replace('\'', '"')).toArray(String[]::new));
        awaitTables();
    }

    /** Fails with the writer's problem if the tables do not catch up. */
    void awaitTables() {
        boolean current = server.applications
                .tablesCurrent(TestServer.NAME)
                .thenApply(done -> true)
                .completeOnTimeout(false, 2, TimeUnit.MINUTES)
                .join();
        assertThat(current).as(() -> server.status().toString()).isTrue();
        assertThat(server.status().problem()).isNull();
    }

    DeployReport deployDiscarding(String sql) {
        return server.applications.deploy(
                new Deployment(TestServer.NAME, TestServer.deployment(sql).texts(), Map.of(), null, null, true));
    }

    /** Each row as its values with blanks between them, sorted. */
    List<String> query(String sql) {
        try (Connection reader = server.store.connect();
                Statement statement = reader.createStatement();
                ResultSet results = statement.executeQuery(sql)) {
            List<String> rows = new ArrayList<>();
            while (results.next()) {
                List<String> values = new ArrayList<>();
                for (int column = 1; column <= results.getMetaData().getColumnCount(); column++) {
                    values.add(String.valueOf(results.getObject(column)));
                }
                rows.add(String.join(" ", values));
            }
            return rows.stream().sorted().toList();
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }

    StoredTable table(String name) {
        return server.store.table(name).orElseThrow();
    }

    /** The row as results show it, or "none". */
    String lookup(String name, String... key) {
        Schema schema = table(name).schema();
        return server.store
                .lookup(table(name), List.of(key))
                .map(row -> IntStream.range(0, schema.size())
                        .mapToObj(column -> ValueText.of(schema.type(column), row.column(column), 0))
                        .collect(Collectors.joining(" ")))
                .orElse("none");
    }
}
