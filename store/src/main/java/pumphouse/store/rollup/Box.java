package pumphouse.store.rollup;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** A rectangle of longitudes and latitudes. If {@code west} is beyond {@code east}, it crosses the antimeridian. */
public record Box(double west, double south, double east, double north) {
    private static final int MOST_COVERING_CELLS = 16;

    /** Reads {@code west,south,east,north}, the order of GeoJSON. */
    public static Optional<Box> parse(String text) {
        String number = " *-?\\d{1,3}(\\.\\d{1,30})? *";
        if (!text.matches(number + "(," + number + "){3}")) {
            return Optional.empty();
        }
        double[] edges =
                Arrays.stream(text.split(",")).mapToDouble(Double::parseDouble).toArray();
        return Optional.of(new Box(edges[0], edges[1], edges[2], edges[3]))
                .filter(box -> Math.max(Math.abs(box.west), Math.abs(box.east)) <= 180)
                .filter(box -> -90 <= box.south && box.south <= box.north && box.north <= 90);
    }

    /** Whether a point of this box is in the cell. A cell has its southern and western edges, as in encoding. */
    boolean meets(Geohash geohash) {
        Box cell = geohash.bounds();
        boolean reachesEast = west < cell.east || cell.east == 180;
        boolean reachesWest = cell.west <= east;
        return (west <= east ? reachesEast && reachesWest : reachesEast || reachesWest)
                && cell.south <= north
                && (south < cell.north || cell.north == 90);
    }

    /** A few cells of one length, at most {@code longest}, that together hold the box. */
    List<Geohash> cover(int longest) {
        List<Geohash> cells = List.of(Geohash.WORLD);
        for (int length = 1; length <= longest; length++) {
            List<Geohash> finer = cells.stream()
                    .flatMap(Geohash::children)
                    .filter(this::meets)
                    .toList();
            if (finer.size() > MOST_COVERING_CELLS) {
                break;
            }
            cells = finer;
        }
        return cells;
    }
}
