package pumphouse.log;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/**
 * Records of one shard that were committed together, stored as one value so that the storage's cost is shared.
 *
 * <p>The format is the log time, and then for each record its position, its rowtime, the lengths of its partition key
 * and data, and those.
 */
final class Chunk {
    /** Reading one record reads its whole chunk, so a chunk takes no further record once it is this large. */
    private static final int FULL = 256 * 1024;

    private static final int RECORD_HEADER = 2 * Long.BYTES + Short.BYTES + Integer.BYTES;

    private final List<Entry> entries = new ArrayList<>();
    private int size = Long.BYTES;

    private record Entry(long position, byte[] partitionKey, NewRecord record) {}

    void add(long position, byte[] partitionKey, NewRecord record) {
        entries.add(new Entry(position, partitionKey, record));
        size += RECORD_HEADER + partitionKey.length + record.data().length;
    }

    boolean isFull() {
        return size >= FULL;
    }

    long lastPosition() {
        return entries.get(entries.size() - 1).position;
    }

    byte[] encode(long logTime) {
        ByteBuffer bytes = ByteBuffer.allocate(size).putLong(logTime);
        for (Entry entry : entries) {
            bytes.putLong(entry.position)
                    .putLong(entry.record.rowtime())
                    .putShort((short) entry.partitionKey.length)
                    .putInt(entry.record.data().length)
                    .put(entry.partitionKey)
                    .put(entry.record.data());
        }
        return bytes.array();
    }

    static long logTimeOf(byte[] chunk) {
        return ByteBuffer.wrap(chunk).getLong();
    }

    static long firstPositionOf(byte[] chunk) {
        return ByteBuffer.wrap(chunk).getLong(Long.BYTES);
    }

    /** Gives {@code taker} each record after position {@code after}, until it returns false. Returns whether it never did. */
    static boolean decode(byte[] chunk, long stream, int shard, long after, Predicate<LogRecord> taker) {
        ByteBuffer bytes = ByteBuffer.wrap(chunk);
        long logTime = bytes.getLong();
        String key = "";
        int keyStart = 0;
        int keyEnd = 0;
        while (bytes.hasRemaining()) {
            long position = bytes.getLong();
            long rowtime = bytes.getLong();
            int keyLength = Short.toUnsignedInt(bytes.getShort());
            int dataLength = bytes.getInt();
            int dataStart = bytes.position() + keyLength;
            if (position > after) {
                if (!Arrays.equals(chunk, keyStart, keyEnd, chunk, bytes.position(), dataStart)) {
                    keyStart = bytes.position();
                    keyEnd = dataStart;
                    key = new String(chunk, keyStart, keyLength, StandardCharsets.UTF_8);
                }
                byte[] data = Arrays.copyOfRange(chunk, dataStart, dataStart + dataLength);
                if (!taker.test(new LogRecord(stream, shard, position, logTime, key, data, rowtime))) {
                    return false;
                }
            }
            bytes.position(dataStart + dataLength);
        }
        return true;
    }
}
