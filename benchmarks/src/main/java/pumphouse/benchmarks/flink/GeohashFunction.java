package pumphouse.benchmarks.flink;

import java.nio.charset.StandardCharsets;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.functions.ScalarFunction;

/** Flink has no geohash. This one interleaves bits without a loop, and gives Flink's own form of text. */
public final class GeohashFunction extends ScalarFunction {
    private static final byte[] DIGITS = "0123456789bcdefghjkmnpqrstuvwxyz".getBytes(StandardCharsets.US_ASCII);
    private static final int BITS = 30;

    /** For a point that is not on the map's upper or right edge, and at most 12 digits. */
    @DataTypeHint(value = "STRING", bridgedTo = StringData.class)
    public StringData eval(Double latitude, Double longitude, int length) {
        long bits = (spread((long) ((longitude + 180) / 360 * (1 << BITS))) << 1)
                | spread((long) ((latitude + 90) / 180 * (1 << BITS)));
        byte[] text = new byte[length];
        for (int index = 0; index < length; index++) {
            text[index] = DIGITS[(int) (bits >>> (2 * BITS - 5 * (index + 1))) & 31];
        }
        return StringData.fromBytes(text);
    }

    /** Puts a zero before each of the lower 32 bits. */
    private static long spread(long number) {
        long bits = (number | (number << 16)) & 0x0000ffff0000ffffL;
        bits = (bits | (bits << 8)) & 0x00ff00ff00ff00ffL;
        bits = (bits | (bits << 4)) & 0x0f0f0f0f0f0f0f0fL;
        bits = (bits | (bits << 2)) & 0x3333333333333333L;
        return (bits | (bits << 1)) & 0x5555555555555555L;
    }
}
