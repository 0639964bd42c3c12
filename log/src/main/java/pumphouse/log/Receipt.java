package pumphouse.log;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/**
 * Where a transaction's records went.
 *
 * @param shards the shard of each record
 * @param positions the position of each record
 */
public record Receipt(long logTime, int[] shards, long[] positions) {
    /** That of its first record, which it must have. */
    public long firstPosition() {
        return positions[0];
    }

    /** About two bytes a record: its shard, and how far it is from the shard's record before, seven bits to a byte. */
    public byte[] toBytes() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        write(logTime, bytes);
        write(shards.length, bytes);
        Map<Integer, Long> last = new HashMap<>();
        for (int index = 0; index < shards.length; index++) {
            write(shards[index], bytes);
            write(positions[index] - last.getOrDefault(shards[index], 0L), bytes);
            last.put(shards[index], positions[index]);
        }
        return bytes.toByteArray();
    }

    public static Receipt read(ByteBuffer bytes) {
        long logTime = readNumber(bytes);
        int[] shards = new int[(int) readNumber(bytes)];
        long[] positions = new long[shards.length];
        Map<Integer, Long> last = new HashMap<>();
        for (int index = 0; index < shards.length; index++) {
            shards[index] = (int) readNumber(bytes);
            positions[index] = last.merge(shards[index], readNumber(bytes), Long::sum);
        }
        return new Receipt(logTime, shards, positions);
    }

    private static void write(long number, ByteArrayOutputStream bytes) {
        long rest = number;
        for (; rest >>> 7 != 0; rest >>>= 7) {
            bytes.write((int) rest | 0x80);
        }
        bytes.write((int) rest);
    }

    private static long readNumber(ByteBuffer bytes) {
        long number = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = bytes.get();
            number |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return number;
            }
        }
    }
}
