package pumphouse.store.rollup;

import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What every cell read at one moment: one row for each.
 *
 * @param geohashes the region whose rows count; empty for everywhere
 * @param box if given, only the cells that it meets are shown, each of them whole
 * @param precision the length of the cells; null for the view's own
 * @param at a time in the bin; null for the region's latest
 * @param step null for the view's own last bin that starts no later than {@code at}
 * @param lookback if given, a cell with nothing in the bin shows its last one from up to this long before
 */
public record Snapshot(
        List<Geohash> geohashes,
        @Nullable Box box,
        @Nullable Integer precision,
        @Nullable Instant at,
        @Nullable Step step,
        ZoneId zone,
        @Nullable Step lookback) {}
