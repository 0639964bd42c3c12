package pumphouse.formats.sort;

/** A stable sort of times, linear in their number. */
final class RadixOrder {
    private static final int DIGIT_BITS = 11;
    private static final int DIGIT_MASK = (1 << DIGIT_BITS) - 1;

    private RadixOrder() {}

    /** The indexes of the first {@code size} of {@code times}, from the earliest time to the latest. */
    static int[] of(long[] times, int size) {
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        int[] order = new int[size];
        for (int index = 0; index < size; index++) {
            least = Math.min(least, times[index]);
            greatest = Math.max(greatest, times[index]);
            order[index] = index;
        }
        int bits = Long.SIZE - Long.numberOfLeadingZeros(greatest - least);
        int[] spare = new int[size];
        for (int shift = 0; shift < bits; shift += DIGIT_BITS) {
            int[] starts = new int[DIGIT_MASK + 2];
            for (int index = 0; index < size; index++) {
                starts[digit(times[index] - least, shift) + 1]++;
            }
            for (int digit = 1; digit < starts.length; digit++) {
                starts[digit] += starts[digit - 1];
            }
            for (int row : order) {
                spare[starts[digit(times[row] - least, shift)]++] = row;
            }
            int[] sorted = spare;
            spare = order;
            order = sorted;
        }
        return order;
    }

    private static int digit(long value, int shift) {
        return (int) (value >>> shift) & DIGIT_MASK;
    }
}
