package pumphouse.log;

import java.util.Optional;

/** How Kinesis clients, and SQL, see shards and positions. */
public final class SequenceNumbers {
    private static final String PREFIX = "49";
    private static final int FIELD = 18;
    private static final int LENGTH = PREFIX.length() + 3 * FIELD;
    private static final String SHARD_PREFIX = "shardId-";
    private static final int SHARD_DIGITS = 12;

    /** What a sequence number stands for. */
    public record Place(long stream, int shard, long position) {}

    private SequenceNumbers() {}

    public static String shardId(int shard) {
        return SHARD_PREFIX + padded(shard, SHARD_DIGITS);
    }

    /** 56 digits, as Kinesis has. They rise within a shard, and from a parent shard to its children. */
    public static String of(long stream, int shard, long position) {
        return PREFIX + padded(stream, FIELD) + padded(position, FIELD) + padded(shard, FIELD);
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

    private static String padded(long number, int width) {
        String digits = Long.toString(number);
        return "0".repeat(width - digits.length()) + digits;
    }
}
