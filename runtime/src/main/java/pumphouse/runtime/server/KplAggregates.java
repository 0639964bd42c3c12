package pumphouse.runtime.server;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import pumphouse.log.LogRecord;

/**
 * Unpacks the records that the Kinesis Producer Library packs into one: a magic number, a protobuf message, and the
 * message's MD5. Anything else, a damaged aggregate included, is an ordinary record.
 */
public final class KplAggregates {
    private static final byte[] MAGIC = {(byte) 0xF3, (byte) 0x89, (byte) 0x9A, (byte) 0xC2};
    private static final int DIGEST_BYTES = 16;

    private static final int KEY_TABLE_FIELD = 1;
    private static final int RECORD_FIELD = 3;
    private static final int KEY_INDEX_FIELD = 1;
    private static final int DATA_FIELD = 3;

    private static final int VARINT = 0;
    private static final int LENGTH_DELIMITED = 2;

    /** A protobuf field: a number, or bytes. An aggregate has no other kind. */
    private record Item(int field, long number, ByteBuffer bytes) {}

    private KplAggregates() {}

    static boolean mayBeAggregate(byte[] data) {
        return data.length > MAGIC.length + DIGEST_BYTES
                && Arrays.equals(data, 0, MAGIC.length, MAGIC, 0, MAGIC.length);
    }

    /** The inner records, each with its own key and data and otherwise like the outer one. */
    public static List<LogRecord> unpack(LogRecord record) {
        byte[] data = record.data();
        int end = data.length - DIGEST_BYTES;
        if (!mayBeAggregate(data)
                || !Arrays.equals(Digests.md5(data, MAGIC.length, end), 0, DIGEST_BYTES, data, end, data.length)) {
            return List.of(record);
        }
        try {
            List<Item> message = items(ByteBuffer.wrap(data, MAGIC.length, end - MAGIC.length));
            List<String> keys = all(message, KEY_TABLE_FIELD)
                    .map(key -> StandardCharsets.UTF_8.decode(key.bytes).toString())
                    .toList();
            return all(message, RECORD_FIELD)
                    .map(inner -> innerRecord(record, keys, items(inner.bytes)))
                    .toList();
        } catch (BufferUnderflowException | IndexOutOfBoundsException | IllegalArgumentException malformed) {
            return List.of(record);
        }
    }

    private static LogRecord innerRecord(LogRecord outer, List<String> keys, List<Item> fields) {
        String key = keys.get((int)
                all(fields, KEY_INDEX_FIELD).mapToLong(Item::number).findFirst().orElse(0));
        ByteBuffer content =
                all(fields, DATA_FIELD).map(Item::bytes).findFirst().orElseThrow(IllegalArgumentException::new);
        byte[] data = new byte[content.remaining()];
        content.get(data);
        return new LogRecord(
                outer.stream(), outer.shard(), outer.position(), outer.logTime(), key, data, outer.rowtime());
    }

    private static Stream<Item> all(List<Item> items, int field) {
        return items.stream().filter(item -> item.field == field);
    }

    private static List<Item> items(ByteBuffer message) {
        List<Item> items = new ArrayList<>();
        while (message.hasRemaining()) {
            long tag = varint(message);
            if ((tag & 7) != VARINT && (tag & 7) != LENGTH_DELIMITED) {
                throw new IllegalArgumentException("not a field of an aggregate");
            }
            long number = varint(message);
            int length = (tag & 7) == VARINT ? 0 : (int) number;
            items.add(new Item((int) (tag >>> 3), number, message.slice(message.position(), length)));
            message.position(message.position() + length);
        }
        return items;
    }

    private static long varint(ByteBuffer message) {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = message.get();
            value |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }
}
