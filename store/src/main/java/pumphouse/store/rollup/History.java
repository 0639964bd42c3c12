package pumphouse.store.rollup;

import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a region changed: one row for each time bin that has any.
 *
 * @param geohashes the region; empty for everywhere
 * @param from the first time that counts, if there is a limit
 * @param to the first time that no longer counts, if there is a limit
 * @param step null for the view's own bins
 */
public record History(
        List<Geohash> geohashes,
        @Nullable Instant from,
        @Nullable Instant to,
        @Nullable Step step,
        ZoneId zone) {}
