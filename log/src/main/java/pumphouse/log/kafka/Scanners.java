package pumphouse.log.kafka;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import pumphouse.log.StreamInfo;

/**
 * Reads any part of any shard, with a pool of consumers. A read that goes on where another ended gets that one's consumer,
 * and so what it had fetched ahead. Any thread may call it.
 */
final class Scanners implements Closeable {
    private static final int MOST_IDLE = 32;

    /** Only records that are known to exist are asked for, so a fetch that waits is always one that looks ahead. */
    private static final Duration FETCH_WAIT = Duration.ofMillis(5);

    private static final Duration POLL = Duration.ofMillis(200);

    private final KafkaSettings settings;

    /** The one that has rested longest comes first. */
    private final Deque<Scanner> idle = new ArrayDeque<>();

    private boolean closed;

    Scanners(KafkaSettings settings) {
        this.settings = settings;
    }

    /**
     * Offers the committed records after position {@code after}, hidden ones too, until one is refused or lies past
     * {@code upTo}, which the shard must have reached. Returns the position after which to go on.
     */
    long scan(StreamInfo stream, int shard, long after, long upTo, Predicate<ConsumerRecord<byte[], byte[]>> taker) {
        if (after >= upTo) {
            return after;
        }
        Scanner scanner = take(stream, shard, after);
        try {
            long through = scanner.scan(stream, shard, after, upTo, taker);
            giveBack(scanner);
            return through;
        } catch (RuntimeException failure) {
            scanner.close();
            throw failure instanceof KafkaException ? Failures.of(failure) : failure;
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        idle.forEach(Scanner::close);
        idle.clear();
    }

    private synchronized Scanner take(StreamInfo stream, int shard, long after) {
        Scanner best = null;
        for (Scanner scanner : idle) {
            if (scanner.isOn(stream, shard) && (best == null || scanner.through == after)) {
                best = scanner;
            }
        }
        if (best != null) {
            idle.remove(best);
            return best;
        }
        return idle.size() < MOST_IDLE ? new Scanner(settings.newConsumer(FETCH_WAIT)) : idle.removeFirst();
    }

    private synchronized void giveBack(Scanner scanner) {
        idle.addLast(scanner);
        if (closed || idle.size() > MOST_IDLE) {
            idle.removeFirst().close();
        }
    }

    private final class Scanner {
        private final Consumer<byte[], byte[]> consumer;
        private final Deque<ConsumerRecord<byte[], byte[]>> fetched = new ArrayDeque<>();
        private @Nullable TopicPartition partition;
        private long streamId;
        private long through;

        Scanner(Consumer<byte[], byte[]> consumer) {
            this.consumer = consumer;
        }

        boolean isOn(StreamInfo stream, int shard) {
            return partition != null && streamId == stream.id() && partition.partition() == shard;
        }

        long scan(
                StreamInfo stream, int shard, long after, long upTo, Predicate<ConsumerRecord<byte[], byte[]>> taker) {
            TopicPartition wanted = new TopicPartition(settings.topicOf(stream.name()), shard);
            if (!isOn(stream, shard) || through != after) {
                partition = wanted;
                streamId = stream.id();
                fetched.clear();
                consumer.assign(List.of(wanted));
                consumer.seek(wanted, after);
            }
            while (fetch(wanted, upTo) && fetched.getFirst().offset() < upTo && taker.test(fetched.getFirst())) {
                fetched.removeFirst();
            }
            through =
                    fetched.isEmpty() ? upTo : Math.min(upTo, fetched.getFirst().offset());
            return through;
        }

        void close() {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }

        /** Returns whether there is a next record. Offsets that transactions have used up hold none. */
        private boolean fetch(TopicPartition from, long upTo) {
            long deadline = 0;
            for (long seen = -1; fetched.isEmpty() && consumer.position(from) < upTo; ) {
                if (consumer.position(from) != seen) {
                    seen = consumer.position(from);
                    deadline = System.nanoTime() + KafkaSettings.PATIENCE.toNanos();
                } else if (System.nanoTime() - deadline > 0) {
                    throw Failures.timeout("the records of " + from);
                }
                try {
                    fetched.addAll(consumer.poll(POLL).records(from));
                } catch (OffsetOutOfRangeException outside) {
                    skipTrimmed(
                            from,
                            requireNonNull(outside.offsetOutOfRangePartitions().get(from)));
                }
            }
            return !fetched.isEmpty();
        }

        /** Going back to the start from beyond the end would give records a second time. */
        private void skipTrimmed(TopicPartition from, long offset) {
            long start = requireNonNull(consumer.beginningOffsets(List.of(from)).get(from));
            if (start <= offset) {
                throw Failures.shrunk(from);
            }
            consumer.seek(from, start);
        }
    }
}
