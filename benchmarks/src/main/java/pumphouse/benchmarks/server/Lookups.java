package pumphouse.benchmarks.server;

import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import pumphouse.benchmarks.BenchmarkFailure;

/** Looks up random sensors without pause, each client on a connection of its own, while readings arrive. */
final class Lookups {
    private static final int RECORDS_PER_SECOND = 20_000;
    private static final int RECORDS_PER_REQUEST = 500;
    private static final String UPSERT = """
            INSERT INTO totals SELECT (? + i) %% %d, 1, i, ? FROM generate_series(0, %d) AS i
            ON CONFLICT (sensor) DO UPDATE
            SET records = totals.records + 1, total = totals.total + excluded.total, last_request = excluded.last_request""".formatted(Schedule.SENSORS, RECORDS_PER_REQUEST - 1);

    /** One connection, which is closed when its client is done. */
    private record Client(AutoCloseable connection, Finder finder) {
        void close() throws Exception {
            connection.close();
        }
    }

    private interface Finder {
        boolean finds(int sensor) throws IOException, SQLException;
    }

    private Lookups() {}

    /** Every sensor must be in the view {@code totals} already. */
    static double ofPumphouse(Endpoint endpoint, Duration timed) {
        Schedule schedule = schedule();
        CompletableFuture<Void> sent = schedule.send(endpoint, schedule.requestsIn(withWarmUp(timed)));
        double rate = rate(timed, () -> {
            Caller caller = new Caller(endpoint);
            return new Client(
                    caller,
                    sensor ->
                            caller.get("/api/tables/totals/rows/" + sensor).startsWith("{\"sensor\":" + sensor + ","));
        });
        sent.join();
        return rate;
    }

    /** The table takes one upsert for each request, whose rows PostgreSQL makes itself. */
    static double ofPostgres(Postgres postgres, Duration timed) {
        try (Connection writer = postgres.connect();
                Statement setUp = writer.createStatement();
                PreparedStatement upsert = writer.prepareStatement(UPSERT)) {
            setUp.execute(
                    "CREATE TABLE totals (sensor INT PRIMARY KEY, records BIGINT, total BIGINT, last_request INT)");
            setUp.execute("INSERT INTO totals SELECT i, 0, 0, 0 FROM generate_series(0, " + (Schedule.SENSORS - 1)
                    + ") AS i");
            Schedule schedule = schedule();
            CompletableFuture<Double> rate =
                    CompletableFuture.supplyAsync(() -> rate(timed, () -> clientOf(postgres)), Senders::onNewThread);
            for (int request = 0; !rate.isDone(); request++) {
                Senders.waitUntil(schedule.momentOf(request));
                upsert.setInt(1, request * RECORDS_PER_REQUEST);
                upsert.setInt(2, request);
                upsert.execute();
            }
            return rate.join();
        } catch (SQLException failure) {
            throw new BenchmarkFailure("PostgreSQL failed: " + failure.getMessage());
        }
    }

    private static Client clientOf(Postgres postgres) throws SQLException {
        Connection connection = postgres.connect();
        PreparedStatement select = connection.prepareStatement("SELECT * FROM totals WHERE sensor = ?");
        return new Client(connection, sensor -> {
            select.setInt(1, sensor);
            try (ResultSet row = select.executeQuery()) {
                return row.next() && row.getInt(1) == sensor;
            }
        });
    }

    private static double rate(Duration timed, Callable<Client> connect) {
        long end = System.nanoTime() + withWarmUp(timed).toNanos();
        long start = end - timed.toNanos();
        LongAdder lookups = new LongAdder();
        Senders.start(sender -> {
                    SplittableRandom random = new SplittableRandom(sender);
                    try {
                        Client client = connect.call();
                        try {
                            for (long now = System.nanoTime(); now < end; now = System.nanoTime()) {
                                if (!client.finder().finds(random.nextInt(Schedule.SENSORS))) {
                                    throw new BenchmarkFailure("A sensor's row is missing");
                                }
                                lookups.add(now < start ? 0 : 1);
                            }
                        } finally {
                            client.close();
                        }
                    } catch (Exception failure) {
                        throw new BenchmarkFailure("A lookup failed: " + failure);
                    }
                })
                .join();
        return lookups.sum() * 1e9 / timed.toNanos();
    }

    private static Schedule schedule() {
        return new Schedule(System.nanoTime(), RECORDS_PER_SECOND, RECORDS_PER_REQUEST);
    }

    private static Duration withWarmUp(Duration timed) {
        return timed.multipliedBy(2);
    }
}
