package pumphouse.formats.value;

import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Gives the same {@code String} for the same short run of bytes, so a repeated key allocates nothing and keeps its
 * hash code. It grows while it misses, and rests for a while when even its full size does not help.
 */
final class StringCache {
    private static final int KEY_WORDS = 4;
    static final int LONGEST = KEY_WORDS * Long.BYTES - 1;

    /** A larger table would leave the processor's cache, and fetching a string from memory is slower than making one. */
    private static final int MOST_SLOTS = 1 << 10;

    private static final int RESTING_LOOKUPS = 1 << 20;
    private static final long MIXER = 0x9e3779b97f4a7c15L;

    private long[] keys = new long[64 * KEY_WORDS];
    private @Nullable String[] strings = new String[64];
    private long hits;
    private int misses;
    private int resting;

    /** The text of valid UTF-8 in a padded array. */
    String get(byte[] bytes, int from, int to) {
        int length = to - from;
        if (length > LONGEST || resting > 0) {
            resting = Math.max(0, resting - 1);
            return new String(bytes, from, length, StandardCharsets.UTF_8);
        }
        long first = Words.at(bytes, from) & Words.mask(length);
        long second = Words.at(bytes, from + 8) & Words.mask(length - 8);
        long third = 0;
        long fourth = (length + 1L) << 56;
        if (length > 16) {
            third = Words.at(bytes, from + 16) & Words.mask(length - 16);
            fourth |= Words.at(bytes, from + 24) & Words.mask(length - 24);
        }
        long hash = (first ^ Long.rotateLeft(second, 21) ^ Long.rotateLeft(third, 42) ^ fourth) * MIXER;
        int slot = (int) (((hash ^ (hash >>> 32)) * MIXER) >>> 40) & (strings.length - 1);
        for (int probe = 0; probe < 4; probe++) {
            int key = (slot ^ probe) * KEY_WORDS;
            String held = strings[slot ^ probe];
            if (held == null) {
                slot ^= probe;
                break;
            }
            if (keys[key] == first && keys[key + 1] == second && keys[key + 2] == third && keys[key + 3] == fourth) {
                hits++;
                return held;
            }
        }
        String text = new String(bytes, from, length, StandardCharsets.UTF_8);
        strings[slot] = text;
        keys[slot * KEY_WORDS] = first;
        keys[slot * KEY_WORDS + 1] = second;
        keys[slot * KEY_WORDS + 2] = third;
        keys[slot * KEY_WORDS + 3] = fourth;
        if (++misses > strings.length) {
            adapt();
        }
        return text;
    }

    private void adapt() {
        if (strings.length < MOST_SLOTS) {
            strings = new String[strings.length * 4];
            keys = new long[strings.length * KEY_WORDS];
        } else if (2 * hits < misses) {
            resting = RESTING_LOOKUPS;
        }
        hits = 0;
        misses = 0;
    }
}
