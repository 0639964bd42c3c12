package pumphouse.embed;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.UUID;

/** An embedded application's snapshot: a version, a digest of the plan, two times, and the engine's own snapshot. */
record Saved(long startTime, long time, byte[] state) {
    private static final int FORMAT_VERSION = 1;
    private static final int HEADER_BYTES = Integer.BYTES + 3 * Long.BYTES;

    static Saved read(byte[] bytes, String plan) {
        ByteBuffer input = ByteBuffer.wrap(bytes);
        if (bytes.length < HEADER_BYTES || input.getInt() != FORMAT_VERSION) {
            throw new IllegalArgumentException("This is not a snapshot, or is one of a later release.");
        }
        long digest = input.getLong();
        Saved saved =
                new Saved(input.getLong(), input.getLong(), Arrays.copyOfRange(bytes, HEADER_BYTES, bytes.length));
        if (digest != saved.digest(plan)) {
            throw new IllegalArgumentException("The snapshot is of other SQL, or is damaged.");
        }
        return saved;
    }

    byte[] toBytes(String plan) {
        return ByteBuffer.allocate(HEADER_BYTES + state.length)
                .putInt(FORMAT_VERSION)
                .putLong(digest(plan))
                .putLong(startTime)
                .putLong(time)
                .put(state)
                .array();
    }

    /** The engine's snapshot has a checksum of its own. */
    private long digest(String plan) {
        return UUID.nameUUIDFromBytes((startTime + " " + time + " " + plan).getBytes(StandardCharsets.UTF_8))
                .getMostSignificantBits();
    }
}
