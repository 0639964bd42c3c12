package pumphouse.log;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Where things are in a {@link Storage}. Each stream's chunks are in the space of its id, by shard and then by the
 * position of their last record. Everything else is in {@link #CATALOG}, under a text key.
 */
final class Keys {
    static final long CATALOG = 0;
    static final byte[] HEAD = text("head");
    static final String STREAMS = "stream/";
    static final String VALUES = "value/";

    private Keys() {}

    static byte[] chunk(int shard, long lastPosition) {
        return ByteBuffer.allocate(Integer.BYTES + Long.BYTES)
                .putInt(shard)
                .putLong(lastPosition)
                .array();
    }

    static long lastPositionOf(byte[] chunkKey) {
        return ByteBuffer.wrap(chunkKey).getLong(Integer.BYTES);
    }

    static byte[] text(String key) {
        return key.getBytes(StandardCharsets.UTF_8);
    }

    /** The first key after all that start with {@code prefix}. No UTF-8 holds the byte that is added. */
    static byte[] after(String prefix) {
        byte[] start = text(prefix);
        byte[] end = Arrays.copyOf(start, start.length + 1);
        end[start.length] = (byte) 0xFF;
        return end;
    }
}
