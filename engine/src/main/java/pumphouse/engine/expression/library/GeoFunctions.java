package pumphouse.engine.expression.library;

import pumphouse.rows.GeoPoint;
import pumphouse.sql.expression.notation.Region;
import pumphouse.sql.expression.notation.WordText;

/** Geohashes, distances and regions. Coordinates are degrees, latitude first. */
public final class GeoFunctions {
    private static final String DIGITS = "0123456789bcdefghjkmnpqrstuvwxyz";
    private static final int BITS_PER_DIGIT = 5;
    private static final int MAX_LENGTH = 12;
    private static final int BITS_PER_AXIS = MAX_LENGTH * BITS_PER_DIGIT / 2;
    private static final double MEAN_EARTH_RADIUS = 6_371_008.8;

    private final Prepared<Region> regions = new Prepared<>(Region::new);

    public boolean geoWithin(double latitude, double longitude, String geoJson) {
        check(latitude, longitude);
        return regions.from(geoJson).contains(latitude, longitude);
    }

    public static GeoPoint geoPoint(double latitude, double longitude) {
        check(latitude, longitude);
        return new GeoPoint(latitude + 0.0, longitude + 0.0);
    }

    /** Metres along a great circle, by the haversine formula. */
    public static double geoDistance(double latitude1, double longitude1, double latitude2, double longitude2) {
        check(latitude1, longitude1);
        check(latitude2, longitude2);
        double north = StrictMath.sin(Math.toRadians(latitude2 - latitude1) / 2);
        double east = StrictMath.sin(Math.toRadians(longitude2 - longitude1) / 2);
        double shrink = StrictMath.cos(Math.toRadians(latitude1)) * StrictMath.cos(Math.toRadians(latitude2));
        return 2 * MEAN_EARTH_RADIUS * StrictMath.asin(Math.sqrt(Math.min(1, north * north + shrink * east * east)));
    }

    /** The bits of the two cell numbers alternate, longitude first. */
    public static String geohashEncode(double latitude, double longitude, long length) {
        check(latitude, longitude);
        if (length < 1 || length > MAX_LENGTH) {
            throw Limits.invalid("A geohash has 1 to " + MAX_LENGTH + " characters, not " + length);
        }
        long bits = spread(cell(longitude, 180)) << 1 | spread(cell(latitude, 90));
        char[] hash = new char[(int) length];
        for (int index = 0; index < hash.length; index++) {
            hash[index] = DIGITS.charAt((int) (bits >>> ((MAX_LENGTH - 1 - index) * BITS_PER_DIGIT)) & 31);
        }
        return new String(hash);
    }

    public static double geohashLatitude(String hash) {
        return centre(hash, 1, 90);
    }

    public static double geohashLongitude(String hash) {
        return centre(hash, 0, 180);
    }

    /** Every edge of a cell is an exact double, so comparing with it undoes any rounding up in the division. */
    private static long cell(double degrees, double reach) {
        double width = 2 * reach / (1L << BITS_PER_AXIS);
        long cell = Math.min((long) ((degrees + reach) / width), (1L << BITS_PER_AXIS) - 1);
        return cell * width - reach > degrees ? cell - 1 : cell;
    }

    /** Puts a zero bit above each of the low 32. */
    private static long spread(long cell) {
        long bits = (cell | cell << 16) & 0x0000FFFF0000FFFFL;
        bits = (bits | bits << 8) & 0x00FF00FF00FF00FFL;
        bits = (bits | bits << 4) & 0x0F0F0F0F0F0F0F0FL;
        bits = (bits | bits << 2) & 0x3333333333333333L;
        return (bits | bits << 1) & 0x5555555555555555L;
    }

    private static double centre(String hash, int firstBit, double reach) {
        if (hash.isEmpty() || hash.length() > MAX_LENGTH) {
            throw WordText.unreadable(hash, "a geohash");
        }
        double centre = 0;
        double move = reach;
        for (int bit = firstBit; bit < hash.length() * BITS_PER_DIGIT; bit += 2) {
            int digit = DIGITS.indexOf(Character.toLowerCase(hash.charAt(bit / BITS_PER_DIGIT)));
            if (digit < 0) {
                throw WordText.unreadable(hash, "a geohash");
            }
            move /= 2;
            centre += (digit & (16 >> (bit % BITS_PER_DIGIT))) != 0 ? move : -move;
        }
        return centre;
    }

    private static void check(double latitude, double longitude) {
        if (Math.abs(latitude) > 90 || Math.abs(longitude) > 180) {
            throw Limits.invalid("There is no place at latitude " + latitude + ", longitude " + longitude);
        }
    }
}
