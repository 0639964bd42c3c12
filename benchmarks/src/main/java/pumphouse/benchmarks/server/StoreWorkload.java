package pumphouse.benchmarks.server;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import pumphouse.benchmarks.Workspace;

/** Measures the store: how soon a view shows a record, lookups by key, and history and snapshot. */
public record StoreWorkload(double size, List<String> javaOptions) {
    public void report() throws IOException, InterruptedException {
        Duration timed = Duration.ofMillis(Math.max(1_000, Math.round(10_000 * size)));
        try (Workspace workspace = new Workspace();
                Service server = new Installation(workspace, javaOptions).serve()) {
            server.endpoint().createStream(Readings.STREAM, Readings.SHARDS);
            server.endpoint().deploy("sensors");
            print("until a view shows a record, p99", Freshness.p99Millis(server.endpoint(), timed), "ms", "under 500");
            print("lookups by key, Pumphouse", Lookups.ofPumphouse(server.endpoint(), timed), "a second", "10,000");
        }
        try (Workspace workspace = new Workspace();
                Postgres postgres = new Postgres(workspace)) {
            print("lookups by key, PostgreSQL", Lookups.ofPostgres(postgres, timed), "a second", "none");
        }
        try (Workspace workspace = new Workspace();
                Service server = new Installation(workspace, javaOptions).serve()) {
            Places places = new Places(server.endpoint(), size);
            System.out.printf(Locale.ROOT, "%,d bins are stored%n", places.fill());
            print("history of a region, p95", places.historyMillis(), "ms", "under 100");
            print("snapshot of the whole map, p95", places.snapshotMillis(), "ms", "under 100");
            print("history of every bin, once", places.wholeHistoryMillis(), "ms", "none");
        }
    }

    private static void print(String measure, double figure, String unit, String target) {
        System.out.printf(Locale.ROOT, "%-34s %,10.1f %-9s target: %s%n", measure, figure, unit, target);
    }
}
