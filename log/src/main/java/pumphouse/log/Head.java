package pumphouse.log;

import java.nio.ByteBuffer;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The log as of one commit. Immutable, so that readers see streams and a last position that belong together.
 *
 * @param streams by name
 */
record Head(Moment last, SortedMap<String, StreamInfo> streams) {
    static Head load(Storage storage) {
        SortedMap<String, StreamInfo> streams = new TreeMap<>();
        storage.scan(Keys.CATALOG, Keys.text(Keys.STREAMS), Keys.after(Keys.STREAMS), (key, value) -> {
            StreamInfo stream = StreamCodec.decode(value);
            streams.put(stream.name(), stream);
            return true;
        });
        byte[] stored = storage.get(Keys.CATALOG, Keys.HEAD);
        ByteBuffer last = stored == null ? ByteBuffer.allocate(2 * Long.BYTES) : ByteBuffer.wrap(stored);
        return new Head(new Moment(last.getLong(), last.getLong()), streams);
    }

    static byte[] encode(Moment last) {
        return ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(last.position())
                .putLong(last.logTime())
                .array();
    }

    /** The stream as it is now. It is gone if it was deleted, even if another has its name. */
    StreamInfo current(StreamInfo stream) {
        StreamInfo current = streams.get(stream.name());
        if (current == null || current.id() != stream.id()) {
            throw LogException.noSuchStream(stream.name());
        }
        return current;
    }
}
