package pumphouse.store.rollup;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A cell of the geohash grid. It holds every cell whose name begins with its own. */
public record Geohash(String name) {
    public static final int LONGEST = 12;

    private static final String DIGITS = "0123456789bcdefghjkmnpqrstuvwxyz";

    static final Geohash WORLD = new Geohash("");

    public Geohash {
        if (!isValid(name)) {
            throw new IllegalArgumentException("not a geohash: " + name);
        }
    }

    public static Optional<Geohash> parse(String text) {
        String name = text.toLowerCase(Locale.ROOT);
        return !name.isEmpty() && isValid(name) ? Optional.of(new Geohash(name)) : Optional.empty();
    }

    /** Each bit halves the cell: across its longitudes, then across its latitudes, and so on. */
    public Box bounds() {
        double[] low = {-180, -90};
        double[] high = {180, 90};
        int axis = 0;
        for (int index = 0; index < name.length(); index++) {
            int digit = DIGITS.indexOf(name.charAt(index));
            for (int bit = DIGITS.length() / 2; bit > 0; bit /= 2, axis = 1 - axis) {
                ((digit & bit) != 0 ? low : high)[axis] = (low[axis] + high[axis]) / 2;
            }
        }
        return new Box(low[0], low[1], high[0], high[1]);
    }

    Stream<Geohash> children() {
        return DIGITS.chars().mapToObj(digit -> new Geohash(name + (char) digit));
    }

    /** SQL that is true if {@code column} names a cell within this one. A range can use an index, or skip blocks. */
    String holds(String column) {
        return "(%s >= '%s' AND %1$s < '%2$s~')".formatted(column, name);
    }

    private static boolean isValid(String name) {
        return name.length() <= LONGEST && name.chars().allMatch(digit -> DIGITS.indexOf(digit) >= 0);
    }
}
