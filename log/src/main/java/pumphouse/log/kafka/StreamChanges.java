package pumphouse.log.kafka;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.InstantSource;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;
import pumphouse.log.LogException;
import pumphouse.log.Moment;
import pumphouse.log.StreamCodec;
import pumphouse.log.StreamInfo;
import pumphouse.log.Transaction;

/**
 * Creates, changes and deletes streams. Every method blocks.
 *
 * <p>A topic is made before its stream, and deleted a while after it: a client that meets a missing topic waits for it, and holds
 * up others. Until then a tombstone in the catalog names the topic, so no crash leaves its records to a later namesake.
 */
record StreamChanges(KafkaLog log, KafkaSettings settings, Topics topics, Catalog catalog, InstantSource clock) {
    /** A sequence number has 18 digits for a stream's id. */
    private static final long IDS = 1_000_000_000_000_000_000L;

    private static final String TOMBSTONES = StreamInfo.HIDDEN + "deleted/";
    private static final Duration GRACE = Duration.ofSeconds(3);

    StreamInfo create(String name, int shards, UnaryOperator<StreamInfo> setUp) {
        String topic = settings.topicOf(name);
        if (!topic.matches("[\\w.-]{1,249}")) {
            throw new LogException(
                    LogException.Reason.UNSUPPORTED,
                    "The stream " + name
                            + " cannot be a Kafka topic, whose name is up to 249 letters, digits, dots, hyphens and underscores");
        }
        log.catchUp();
        if (catalog.stream(name).isEmpty()) {
            catalog.value(TOMBSTONES + name).ifPresent(tombstone -> purge(name, tombstone));
            long id = idOf(topics.ensure(topic, shards, Topics.FOR_STREAM));
            StreamInfo stream = setUp.apply(StreamInfo.create(id, name, shards, new Moment(0, clock.millis())));
            if (replace(name, null, stream)) {
                return stream;
            }
        }
        throw LogException.streamExists(name);
    }

    StreamInfo change(StreamInfo stream, BiFunction<StreamInfo, Moment, StreamInfo> change) {
        while (true) {
            StreamInfo current = catalog.current(stream);
            StreamInfo changed = change.apply(current, new Moment(0, clock.millis()));
            if (!changed.shards().equals(current.shards())) {
                throw new LogException(
                        LogException.Reason.UNSUPPORTED,
                        "The stream " + stream.name()
                                + " is a Kafka topic, whose shards cannot be split or merged. Create a stream with the shards that you need");
            }
            if (replace(stream.name(), current, changed)) {
                return changed;
            }
        }
    }

    void delete(StreamInfo stream) {

        while (!replace(stream.name(), catalog.current(stream), null)) {
            Thread.onSpinWait();
        }
    }

    /** Deletes the topics whose streams every server knows to be gone. */
    void purge() {
        catalog.values(TOMBSTONES).forEach((name, tombstone) -> {
            if (clock.millis() - ByteBuffer.wrap(tombstone).getLong(Long.BYTES) > GRACE.toMillis()) {
                purge(name, tombstone);
            }
        });
    }

    /** Two servers may do it at once, while a third makes a namesake, so the topic goes by its id. */
    private void purge(String name, byte[] tombstone) {
        topics.deleteIf(
                settings.topicOf(name),
                topic -> idOf(topic) == ByteBuffer.wrap(tombstone).getLong());
        var unused =
                commit(new Transaction().expect(TOMBSTONES + name, tombstone).delete(TOMBSTONES + name));
    }

    private static long idOf(Uuid topic) {
        return Math.floorMod(topic.getLeastSignificantBits(), IDS);
    }

    /** Returns false if another change came first. */
    private boolean replace(String name, @Nullable StreamInfo old, @Nullable StreamInfo changed) {
        String key = Catalog.keyOf(name);
        Transaction write = new Transaction().expect(key, old == null ? null : StreamCodec.encode(old));
        if (changed != null) {
            return commit(write.put(key, StreamCodec.encode(changed)));
        }
        byte[] tombstone = ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(requireNonNull(old).id())
                .putLong(clock.millis())
                .array();
        return commit(write.delete(key).put(TOMBSTONES + name, tombstone));
    }

    private boolean commit(Transaction write) {
        try {
            Failures.await(log.commit(write));
            return true;
        } catch (LogException failure) {
            if (failure.reason() == LogException.Reason.CONFLICT) {
                return false;
            }
            throw failure;
        }
    }
}
