package pumphouse.rows;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;

/** The one order of SQL values: numbers by value, text by code point, bytes unsigned. */
public final class ValueOrder {
    private ValueOrder() {}

    /** Compares two rows of columns of {@code type}. NULL is lowest. */
    public static int compare(SqlType type, Column left, int leftRow, Column right, int rightRow) {
        boolean leftNull = left.isNull(leftRow);
        boolean rightNull = right.isNull(rightRow);
        if (leftNull || rightNull) {
            return Boolean.compare(rightNull, leftNull);
        }
        if (left instanceof WordColumn words) {
            return compareWords(
                    type.kind().isFloating(), words.values()[leftRow], ((WordColumn) right).values()[rightRow]);
        }
        return compareObjects(requireNonNull(left.get(leftRow)), requireNonNull(right.get(rightRow)));
    }

    /** Compares two words. Floating zero equals its negative. */
    public static int compareWords(boolean floating, long left, long right) {
        return floating
                ? Double.compare(Double.longBitsToDouble(left) + 0.0, Double.longBitsToDouble(right) + 0.0)
                : Long.compare(left, right);
    }

    /** Compares two values of one {@link ObjectColumn} type. */
    public static int compareObjects(Object left, Object right) {
        if (left instanceof String text) {
            return compareText(text, (String) right);
        }
        if (left instanceof byte[] bytes) {
            return Arrays.compareUnsigned(bytes, (byte[]) right);
        }
        GeoPoint first = (GeoPoint) left;
        GeoPoint second = (GeoPoint) right;
        int byLatitude = Double.compare(first.latitude(), second.latitude());
        return byLatitude != 0 ? byLatitude : Double.compare(first.longitude(), second.longitude());
    }

    /** Unlike {@link String#compareTo}, puts characters beyond U+FFFF after all others. */
    public static int compareText(String left, String right) {
        int shared = Math.min(left.length(), right.length());
        for (int index = 0; index < shared; index++) {
            if (left.charAt(index) != right.charAt(index)) {
                return Integer.compare(left.codePointAt(index), right.codePointAt(index));
            }
        }
        return Integer.compare(left.length(), right.length());
    }
}
