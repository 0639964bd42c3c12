package pumphouse.connectors.kafka;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/**
 * How far a topic has been read.
 *
 * @param topicId tells the topic from an earlier one of its name
 * @param next for each partition, the next offset, and the leader's epoch of the record before it, by which the client
 *     notices a log that was cut back and has grown again
 */
record TopicPosition(Uuid topicId, List<OffsetAndMetadata> next) {
    private static final byte VERSION = 1;
    private static final int NO_EPOCH = -1;

    TopicPosition {
        next = List.copyOf(next);
    }

    static TopicPosition parse(byte[] stored) throws IOException {
        ByteBuffer in = ByteBuffer.wrap(stored);
        byte version = in.get();
        if (version != VERSION) {
            throw new IOException(
                    "The position in Kafka has the format " + version + ", which this version cannot read");
        }
        Uuid topicId = new Uuid(in.getLong(), in.getLong());
        List<OffsetAndMetadata> next = new ArrayList<>();
        while (in.hasRemaining()) {
            next.add(new OffsetAndMetadata(
                    in.getLong(), Optional.of(in.getInt()).filter(epoch -> epoch != NO_EPOCH), ""));
        }
        return new TopicPosition(topicId, next);
    }

    byte[] toBytes() {
        ByteBuffer out = ByteBuffer.allocate(1 + 2 * Long.BYTES + next.size() * (Long.BYTES + Integer.BYTES))
                .put(VERSION)
                .putLong(topicId.getMostSignificantBits())
                .putLong(topicId.getLeastSignificantBits());
        next.forEach(
                each -> out.putLong(each.offset()).putInt(each.leaderEpoch().orElse(NO_EPOCH)));
        return out.array();
    }

    int partitions() {
        return next.size();
    }

    /** Partitions that are new are read from their very first offset. */
    TopicPosition grownTo(int partitions) {
        List<OffsetAndMetadata> grown = new ArrayList<>(next);
        while (grown.size() < partitions) {
            grown.add(new OffsetAndMetadata(0));
        }
        return new TopicPosition(topicId, grown);
    }

    TopicPosition with(Map<TopicPartition, OffsetAndMetadata> moved) {
        List<OffsetAndMetadata> changed = new ArrayList<>(next);
        moved.forEach((partition, offset) -> changed.set(partition.partition(), offset));
        return new TopicPosition(topicId, changed);
    }

    boolean hasReached(long[] ends) {
        return IntStream.range(0, ends.length).allMatch(index -> next.get(index).offset() >= ends[index]);
    }
}
