package pumphouse.benchmarks.cluster;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import pumphouse.benchmarks.job.Lap;
import pumphouse.benchmarks.job.Laps;
import pumphouse.log.NewRecord;
import pumphouse.log.kafka.KafkaRecords;

/** Writes a workload's events to a broker, and reads its results. */
public final class Topics implements AutoCloseable {
    /** One for each task. */
    public static final int PARTITIONS = 2;

    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(2);

    private final String brokers;
    private final Admin admin;
    private final KafkaConsumer<byte[], byte[]> uncommitted;

    public Topics(String brokers) {
        this.brokers = brokers;
        admin = Admin.create(Map.of("bootstrap.servers", brokers));
        uncommitted = consumer("read_uncommitted");
    }

    public void create(String topic, int partitions) {
        NewTopic wanted =
                new NewTopic(topic, partitions, (short) 1).configs(Map.of("message.timestamp.type", "LogAppendTime"));
        admin.createTopics(List.of(wanted))
                .all()
                .toCompletionStage()
                .toCompletableFuture()
                .join();
    }

    /** Each lap has one event of each key. Heartbeats come last, which Flink SQL reads as empty records, and skips. */
    public void fill(String topic, Laps laps) throws InterruptedException {
        Map<String, Object> settings =
                Map.of("bootstrap.servers", brokers, "batch.size", 256 << 10, "send.buffer.bytes", -1);
        try (var producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
            for (Lap lap = laps.next(); lap != null; lap = laps.next()) {
                for (int event = 0; event < lap.events(); event++) {
                    NewRecord record = new NewRecord("", lap.copyOfEvent(event));
                    var unused = producer.send(KafkaRecords.of(topic, event % PARTITIONS, record));
                }
            }
            producer.flush();
            // They must be later than every event.
            Thread.sleep(2);
            for (int partition = 0; partition < PARTITIONS; partition++) {
                var unused = producer.send(KafkaRecords.heartbeat(topic, partition, false));
            }
        }
    }

    /** How many records have been written, committed or not. The end of each transaction counts as one more. */
    public long written(String topic) {
        return uncommitted.endOffsets(partitionsOf(topic)).values().stream()
                .mapToLong(offset -> offset)
                .sum();
    }

    /** Copies what is committed to a topic, until there have been {@code records} and there are no more. */
    public void copy(String topic, long records, OutputStream output) throws IOException {
        try (KafkaConsumer<byte[], byte[]> consumer = consumer("read_committed")) {
            consumer.assign(partitionsOf(topic));
            consumer.seekToBeginning(partitionsOf(topic));
            long copied = 0;
            for (Duration silence = Duration.ZERO; silence.compareTo(copied < records ? LONGEST_SILENCE : POLL) < 0; ) {
                silence = silence.plus(POLL);
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
                    output.write(record.value());
                    copied++;
                    silence = Duration.ZERO;
                }
            }
        }
    }

    @Override
    public void close() {
        uncommitted.close();
        admin.close();
    }

    private KafkaConsumer<byte[], byte[]> consumer(String isolation) {
        return new KafkaConsumer<>(
                Map.of("bootstrap.servers", brokers, "isolation.level", isolation, "max.poll.records", 10_000),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer());
    }

    private static List<TopicPartition> partitionsOf(String topic) {
        return IntStream.range(0, PARTITIONS)
                .mapToObj(partition -> new TopicPartition(topic, partition))
                .toList();
    }
}
