package pumphouse.log;

import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** How Kinesis clients, and SQL, see shards and positions. */
public final class SequenceNumbers {
    private static final String PREFIX = "49";
    private static final int FIELD = 18;
    private static final int LENGTH = PREFIX.length() + 3 * FIELD;
    private static final byte[] BLANK = (PREFIX + "0".repeat(3 * FIELD)).getBytes(StandardCharsets.ISO_8859_1);
    private static final byte[] BLANK_SHARD_ID = "shardId-000000000000".getBytes(StandardCharsets.ISO_8859_1);

    /** What a sequence number stands for. */
    public record Place(long stream, int shard, long position) {}

    private SequenceNumbers() {}

    public static String shardId(int shard) {
        byte[] text = BLANK_SHARD_ID.clone();
        put(shard, text, text.length);
        return new String(text, StandardCharsets.ISO_8859_1);
    }

    /** 56 digits, as Kinesis has. They rise within a shard, and from a parent shard to its children. */
    public static String of(long stream, int shard, long position) {
        byte[] text = BLANK.clone();
        put(stream, text, LENGTH - 2 * FIELD);
        put(position, text, LENGTH - FIELD);
        put(shard, text, LENGTH);
        return new String(text, StandardCharsets.ISO_8859_1);
    }

    public static String of(LogRecord record) {
        return of(record.stream(), record.shard(), record.position());
    }

    /** Empty if {@link #of} cannot have given {@code text}. */
    public static Optional<Place> parse(String text) {
        if (text.length() != LENGTH || !text.startsWith(PREFIX) || !text.chars().allMatch(c -> c >= '0' && c <= '9')) {
            return Optional.empty();
        }
        long shard = field(text, 2);
        return shard > Integer.MAX_VALUE
                ? Optional.empty()
                : Optional.of(new Place(field(text, 0), (int) shard, field(text, 1)));
    }

    private static long field(String text, int index) {
        int start = PREFIX.length() + index * FIELD;
        return Long.parseLong(text, start, start + FIELD, 10);
    }

    /** Writes the digits so that they end before {@code end}. Every record of a put's answer takes four of these. */
    private static void put(long number, byte[] text, int end) {
        int place = end;
        for (long rest = number; rest > 0; rest /= 10) {
            text[--place] = (byte) ('0' + rest % 10);
        }
    }
}
