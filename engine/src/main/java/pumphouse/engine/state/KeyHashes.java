package pumphouse.engine.state;

import java.util.Arrays;
import pumphouse.rows.Batch;
import pumphouse.rows.GeoPoint;
import pumphouse.rows.ObjectColumn;
import pumphouse.rows.Schema;
import pumphouse.rows.WordColumn;

/**
 * Hashes keys, and divides them into key groups. Saved state is filed by key group, so changing anything here changes
 * the snapshot format.
 */
public final class KeyHashes {
    /** The units in which state moves between partitions, and so the most partitions that are of use. */
    public static final int KEY_GROUPS = 128;

    private static final long NULL_WORD = 0x6A09E667F3BCC909L;
    private static final long NEGATIVE_ZERO = Long.MIN_VALUE;

    /** The hash of a key of one NULL. Any other key of one word has a hash that is its alone. */
    static final long OF_ONE_NULL = mix(NULL_WORD);

    private KeyHashes() {}

    /** The hash of each row of {@code keys}, whose types are those of {@code schema}. */
    public static long[] of(Schema schema, Batch keys) {
        long[] hashes = new long[keys.size()];
        for (int index = 0; index < schema.size(); index++) {
            if (keys.column(index) instanceof WordColumn words) {
                mixWords(hashes, words, schema.type(index).kind().isFloating());
            } else {
                mixObjects(hashes, (ObjectColumn) keys.column(index));
            }
        }
        return hashes;
    }

    /** Takes the high bits, because a hash table within one partition takes the low ones. */
    public static int keyGroupOf(long hash) {
        return (int) (hash >>> (Long.SIZE - Integer.numberOfTrailingZeros(KEY_GROUPS)));
    }

    public static int partitionOf(int keyGroup, int partitions) {
        return keyGroup * partitions / KEY_GROUPS;
    }

    private static void mixWords(long[] hashes, WordColumn column, boolean floating) {
        long[] values = column.values();
        boolean[] nulls = column.nulls();
        for (int row = 0; row < hashes.length; row++) {
            long word = floating && values[row] == NEGATIVE_ZERO ? 0 : values[row];
            hashes[row] = mix(hashes[row] + (nulls[row] ? NULL_WORD : word));
        }
    }

    private static void mixObjects(long[] hashes, ObjectColumn column) {
        for (int row = 0; row < hashes.length; row++) {
            Object value = column.values()[row];
            long word;
            if (value instanceof String text) {
                word = text.hashCode();
            } else if (value instanceof byte[] bytes) {
                word = Arrays.hashCode(bytes);
            } else if (value instanceof GeoPoint point) {
                word = mix(Double.doubleToLongBits(point.latitude())) + Double.doubleToLongBits(point.longitude());
            } else {
                word = NULL_WORD;
            }
            hashes[row] = mix(hashes[row] + word);
        }
    }

    /** Each step can be undone, so different words never mix to the same. */
    public static long mix(long word) {
        long mixed = (word ^ (word >>> 32)) * 0x9E3779B97F4A7C15L;
        mixed = (mixed ^ (mixed >>> 29)) * 0xD6E8FEB86659FD93L;
        return mixed ^ (mixed >>> 32);
    }
}
