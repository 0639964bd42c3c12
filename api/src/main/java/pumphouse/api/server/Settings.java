package pumphouse.api.server;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import pumphouse.api.rest.Tiles;
import pumphouse.connectors.aws.StandIns;
import pumphouse.runtime.cluster.ClusterSettings;
import pumphouse.runtime.server.Allowances;
import pumphouse.store.StoreSettings;

/**
 * How a server is set up.
 *
 * @param port 0 for any that is free
 * @param pgPort for PostgreSQL's protocol; null for the usual one, or for any that is free if {@code port} is 0
 * @param allowedHosts names by which it may be addressed, besides {@code host} and those of loopback
 * @param mostBufferedBytes for the bodies of all the requests that are under way
 * @param store null to keep tables in the data folder
 * @param tiles null for a map of outlines alone
 * @param cluster null for one machine; otherwise {@code store} is not null
 */
public record Settings(
        Path data,
        String host,
        int port,
        @Nullable Integer pgPort,
        List<Key> keys,
        @Nullable Tls tls,
        Set<String> allowedHosts,
        Allowances allowances,
        Duration idleTimeout,
        long mostBufferedBytes,
        @Nullable StoreSettings store,
        @Nullable Tiles tiles,
        @Nullable ClusterSettings cluster) {
    public static final int DEFAULT_PORT = 4567;
    public static final int DEFAULT_PG_PORT = 5439;

    /** PEM files: a certificate with its chain, and its private key. */
    public record Tls(Path certificate, Path key) {}

    public Settings {
        keys = List.copyOf(keys);
        allowedHosts = Set.copyOf(allowedHosts);
    }

    /** Loopback, with no keys. A body is copied a few times while it is handled, so bodies get only a part of the heap. */
    public static Settings of(Path data, int port) {
        long buffered = Math.max(
                2L * Bodies.MOST_BYTES,
                Math.min(256L << 20, Runtime.getRuntime().maxMemory() / 8));
        return new Settings(
                data,
                "127.0.0.1",
                port,
                null,
                List.of(),
                null,
                Set.of(),
                Allowances.NONE,
                Duration.ofMinutes(5),
                buffered,
                null,
                null,
                null);
    }

    public Settings withPlace(Path newData, String newHost, int newPort, @Nullable Integer newPgPort) {
        return new Settings(
                newData,
                newHost,
                newPort,
                newPgPort,
                keys,
                tls,
                allowedHosts,
                allowances,
                idleTimeout,
                mostBufferedBytes,
                store,
                tiles,
                cluster);
    }

    public Settings withAllowances(Allowances newAllowances) {
        return with(keys, newAllowances, store, tiles);
    }

    public Settings withKeys(List<Key> newKeys) {
        return with(newKeys, allowances, store, tiles);
    }

    public Settings withStandIns(StandIns standIns) {
        return withAllowances(allowances.with(standIns));
    }

    public Settings withTiles(@Nullable Tiles newTiles) {
        return with(keys, allowances, store, newTiles);
    }

    public Settings withStore(@Nullable StoreSettings newStore) {
        return with(keys, allowances, newStore, tiles);
    }

    private Settings with(
            List<Key> newKeys, Allowances newAllowances, @Nullable StoreSettings newStore, @Nullable Tiles newTiles) {
        return new Settings(
                data,
                host,
                port,
                pgPort,
                newKeys,
                tls,
                allowedHosts,
                newAllowances,
                idleTimeout,
                mostBufferedBytes,
                newStore,
                newTiles,
                cluster);
    }
}
