package pumphouse.store.query;

import java.time.Duration;

/**
 * What queries may take. Memory is limited by the store.
 *
 * @param running how long the store may work on one statement. Waiting for its reader does not count
 * @param open how long a result may stay open, however slowly it is read
 * @param concurrency how many results may be open at once
 * @param queued how long a statement waits for its turn
 */
public record QueryLimits(Duration running, Duration open, int concurrency, Duration queued) {
    public static final QueryLimits DEFAULT =
            new QueryLimits(Duration.ofSeconds(30), Duration.ofMinutes(15), 8, Duration.ofSeconds(5));
}
