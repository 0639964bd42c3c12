package pumphouse.flink.kafka;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import pumphouse.engine.spread.Signal;
import pumphouse.flink.job.Job;
import pumphouse.flink.job.Partitions;
import pumphouse.log.LogRecord;
import pumphouse.log.kafka.KafkaRecords;

/**
 * Reads what has been committed to some partitions. If retention has removed a record that is still to be read, it
 * fails rather than skip it.
 */
public final class KafkaPartitions implements Partitions {
    private static final Duration LAST_COMMIT = Duration.ofSeconds(2);

    private final KafkaConsumer<byte[], byte[]> consumer;
    private final List<Job.Lane> lanes;
    private final List<TopicPartition> partitions;

    /** As {@link Partitions.Opener#open}. */
    public KafkaPartitions(Job job, List<Job.Lane> lanes, long[] offsets) {
        this.lanes = lanes;
        partitions = lanes.stream()
                .map(lane -> new TopicPartition(lane.input().topic(), lane.partition()))
                .toList();
        Map<String, Object> settings = new HashMap<>(Map.of(
                ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                4096,
                // Each step costs a message to every later task, so a fetch should fill one.
                ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG,
                4 << 20,
                ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                100,
                ConsumerConfig.RECEIVE_BUFFER_CONFIG,
                -1));
        settings.putAll(job.description().kafka());
        settings.putAll(Map.of(
                ConsumerConfig.GROUP_ID_CONFIG,
                job.description().group(),
                ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG,
                false,
                ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG,
                false,
                ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                "none",
                ConsumerConfig.ISOLATION_LEVEL_CONFIG,
                "read_committed"));
        consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        consumer.assign(partitions);
        for (int lane = 0; lane < offsets.length; lane++) {
            consumer.seek(partitions.get(lane), offsets[lane]);
        }
    }

    @Override
    public void poll(Duration patience, Receiver receiver) {
        Map<Boolean, List<TopicPartition>> byWanted = IntStream.range(0, lanes.size())
                .boxed()
                .collect(Collectors.partitioningBy(
                        receiver::wants, Collectors.mapping(partitions::get, Collectors.toList())));
        consumer.resume(byWanted.get(true));
        consumer.pause(byWanted.get(false));
        ConsumerRecords<byte[], byte[]> records = consumer.poll(patience);
        for (TopicPartition partition : records.partitions()) {
            int lane = partitions.indexOf(partition);
            records.records(partition).forEach(record -> give(lane, record, receiver));
        }
    }

    private void give(int lane, ConsumerRecord<byte[], byte[]> record, Receiver receiver) {
        if (record.timestampType() != TimestampType.LOG_APPEND_TIME) {
            throw new IllegalStateException(
                    "The record at offset %s of %s has no log time. Its topic needs message.timestamp.type=LogAppendTime"
                            .formatted(record.offset(), lanes.get(lane).name()));
        }
        LogRecord logged = KafkaRecords.toLogRecord(lanes.get(lane).input().streamId(), record);
        switch (KafkaRecords.kindOf(record)) {
            case DATA -> receiver.accept(lane, logged, null);
            case HEARTBEAT -> receiver.accept(lane, logged, Signal.HEARTBEAT);
            case OUTAGE -> receiver.accept(lane, logged, Signal.OUTAGE);
            case PROGRESS -> {}
        }
    }

    /** A failure is left to the next checkpoint to make up for: the job itself resumes from Flink's state. */
    @Override
    public void publish(long[] offsets) {
        Map<TopicPartition, OffsetAndMetadata> committed = new HashMap<>();
        for (int lane = 0; lane < offsets.length; lane++) {
            committed.put(partitions.get(lane), new OffsetAndMetadata(offsets[lane]));
        }
        consumer.commitAsync(committed, null);
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(LAST_COMMIT));
    }
}
