package pumphouse.runtime.server;

import java.io.Closeable;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import pumphouse.log.Log;
import pumphouse.log.NewRecord;
import pumphouse.log.Transaction;
import pumphouse.sql.text.SqlText;
import pumphouse.store.Store;

/** Applications over a real log, with a clock that the test moves. */
final class TestServer implements Closeable {
    static final String NAME = "app";

    private final AtomicLong clock =
            new AtomicLong(Instant.parse("2024-03-01T10:00:00Z").toEpochMilli());
    private final Function<InstantSource, Log> opener;
    private final Allowances allowances;
    private final Supplier<Store> stores;
    Log log;
    Store store;
    Applications applications;

    /** For applications with no tables, whose store is never opened. */
    TestServer(Function<InstantSource, Log> opener, Allowances allowances) {
        this(opener, () -> new Store(Path.of("target", "unused"), null), allowances);
    }

    TestServer(Function<InstantSource, Log> opener, Supplier<Store> stores, Allowances allowances) {
        this.stores = stores;
        this.opener = opener;
        this.allowances = allowances;
        open();
    }

    static TestServer in(Path folder) {
        return new TestServer(clock -> Log.open(folder, clock), Allowances.NONE);
    }

    static Deployment deployment(String sql) {
        return new Deployment(NAME, List.of(new SqlText("app.sql", sql)), Map.of(), null, null);
    }

    DeployReport deploy(String sql) {
        return applications.deploy(deployment(sql));
    }

    /** Puts records, and waits until the application has taken them. */
    void put(String stream, String... records) {
        putBytes(
                stream,
                Stream.of(records)
                        .map(record -> record.getBytes(StandardCharsets.UTF_8))
                        .toList());
    }

    void putBytes(String stream, List<byte[]> records) {
        log.ingest(new Transaction()
                        .append(
                                new Registry(log).ensureStream(stream),
                                records.stream()
                                        .map(data -> new NewRecord("key", data))
                                        .toList()))
                .join();
        catchUp();
    }

    /** Lets time pass with the server up, a tick a second. */
    void pass(int seconds) {
        for (int second = 0; second < seconds; second++) {
            clock.addAndGet(1_000);
            applications.tick();
            catchUp();
        }
    }

    /** Moves the clock with no tick. */
    void jump(Duration length) {
        clock.addAndGet(length.toMillis());
    }

    List<String> read(String stream) {
        return log
                .reader(List.of(log.stream(stream).orElseThrow()), 0)
                .next(Long.MAX_VALUE, 100_000, Long.MAX_VALUE)
                .stream()
                .map(record -> new String(record.data(), StandardCharsets.UTF_8))
                .toList();
    }

    ApplicationStatus status() {
        return applications.status(NAME).orElseThrow();
    }

    void catchUp() {
        applications
                .statuses()
                .forEach(status -> applications
                        .caughtUp(status.name())
                        .orTimeout(1, TimeUnit.MINUTES)
                        .join());
    }

    void restartAfter(Runnable whileDown) {
        close();
        whileDown.run();
        open();
        catchUp();
    }

    @Override
    public void close() {
        applications.close();
        store.close();
        log.close();
    }

    private void open() {
        log = opener.apply(() -> Instant.ofEpochMilli(clock.get()));
        store = stores.get();
        applications = Applications.open(log, store, allowances);
    }
}
