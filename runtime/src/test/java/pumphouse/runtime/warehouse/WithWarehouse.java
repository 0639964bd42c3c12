package pumphouse.runtime.warehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import pumphouse.log.Log;
import pumphouse.log.NewRecord;
import pumphouse.log.Transaction;
import pumphouse.runtime.server.Allowances;
import pumphouse.runtime.server.Applications;
import pumphouse.store.Store;
import pumphouse.store.StoreSettings;
import pumphouse.store.query.Queries;
import pumphouse.store.query.QueryResult;
import pumphouse.store.query.QuerySession;

/** A warehouse with the stream {@code user-logs} and the external schema {@code s}, and a clock that the test moves. */
abstract class WithWarehouse {
    static final String LOGS = " FROM s.\"user-logs\"";

    private final AtomicLong clock =
            new AtomicLong(Instant.parse("2024-03-01T10:00:00Z").toEpochMilli());
    final Map<String, String> settings = new HashMap<>();

    @TempDir
    Path folder;

    Log log;
    Applications applications;

    @Nullable
    StoreSettings postgres;

    private Store store;
    private Queries queries;
    private Warehouse warehouse;

    @BeforeEach
    void start() {
        open();
        createStream("user-logs");
        execute("CREATE EXTERNAL SCHEMA s FROM KINESIS IAM_ROLE default");
    }

    @AfterEach
    void close() {
        queries.close();
        applications.close();
        store.close();
        log.close();
    }

    void restart() {
        close();
        open();
    }

    void pass(Duration time) {
        clock.addAndGet(time.toMillis());
    }

    void createStream(String name) {
        log.createStream(name, 1, stream -> stream).join();
    }

    void put(String... records) {
        Stream.of(records).forEach(record -> put(record.getBytes(StandardCharsets.UTF_8)));
    }

    void put(byte[] record) {
        log.ingest(new Transaction()
                        .append(log.stream("user-logs").orElseThrow(), List.of(new NewRecord("ada", record))))
                .join();
    }

    String execute(String statement) {
        assertThat(Warehouse.handles(statement)).isTrue();
        return warehouse.execute(statement, settings);
    }

    WarehouseException refusal(String statement) {
        WarehouseException refusal = catchThrowableOfType(WarehouseException.class, () -> execute(statement));
        assertThat(refusal).as(statement).isNotNull();
        return refusal;
    }

    /** The rows, with bars between their values, once every application that runs has caught up. */
    List<String> rows(String query) {
        applications
                .statuses()
                .forEach(status -> applications
                        .tablesCurrent(status.name())
                        .orTimeout(1, TimeUnit.MINUTES)
                        .join());
        return rowsNow(query);
    }

    List<String> rowsNow(String query) {
        List<String> rows = new ArrayList<>();
        try (QuerySession session = queries.session();
                QueryResult result = session.run(query, List.of())) {
            for (@Nullable Object[] row = result.next(); row != null; row = result.next()) {
                rows.add(Stream.of(row).map(String::valueOf).collect(Collectors.joining("|")));
            }
        }
        return rows;
    }

    private void open() {
        log = Log.open(folder, () -> Instant.ofEpochMilli(clock.get()));
        store = new Store(folder, postgres);
        applications = Applications.open(log, store, Allowances.NONE);
        queries = new Queries(store);
        warehouse = new Warehouse(log, applications);
    }
}
