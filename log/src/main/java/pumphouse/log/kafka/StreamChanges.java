package pumphouse.log.kafka;

import java.time.InstantSource;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import pumphouse.log.LogException;
import pumphouse.log.Moment;
import pumphouse.log.StreamCodec;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamLog;
import pumphouse.log.Transaction;

/**
 * Creates, changes and deletes streams. The topic changes before the catalog does, so after a crash between the two the
 * same request can be made again. Every method blocks.
 */
record StreamChanges(StreamLog log, KafkaSettings settings, Topics topics, Catalog catalog, InstantSource clock) {
    /** A sequence number has 18 digits for a stream's id. */
    private static final long IDS = 1_000_000_000_000_000_000L;

    StreamInfo create(String name, int shards, UnaryOperator<StreamInfo> setUp) {
        String topic = settings.topicOf(name);
        if (!topic.matches("[\\w.-]{1,249}")) {
            throw new LogException(
                    LogException.Reason.UNSUPPORTED,
                    "The stream " + name
                            + " cannot be a Kafka topic, whose name is up to 249 letters, digits, dots, hyphens and underscores");
        }
        if (catalog.stream(name).isEmpty()) {
            long id = Math.floorMod(
                    topics.ensure(topic, shards, Topics.FOR_STREAM).getLeastSignificantBits(), IDS);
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
        topics.delete(catalog.current(stream));
        while (!replace(stream.name(), catalog.current(stream), null)) {
            Thread.onSpinWait();
        }
    }

    /** Returns false if another change came first. */
    private boolean replace(String name, @Nullable StreamInfo old, @Nullable StreamInfo changed) {
        String key = Catalog.keyOf(name);
        Transaction write = new Transaction().expect(key, old == null ? null : StreamCodec.encode(old));
        try {
            Failures.await(
                    log.commit(changed == null ? write.delete(key) : write.put(key, StreamCodec.encode(changed))));
            return true;
        } catch (LogException failure) {
            if (failure.reason() == LogException.Reason.CONFLICT) {
                return false;
            }
            throw failure;
        }
    }
}
