package pumphouse.connectors.kafka;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import pumphouse.connectors.Settings;

/** Asks the brokers about one topic. Unlike a consumer's poll, each question fails if they are away. */
final class Topic implements AutoCloseable {
    private final String name;
    private final String brokers;
    private final Admin admin;

    Topic(Settings settings) {
        name = settings.get(KafkaOptions.TOPIC);
        brokers = String.join(",", settings.get(KafkaOptions.BROKERS));
        admin = Admin.create(KafkaOptions.clientProperties(settings));
    }

    String name() {
        return name;
    }

    TopicPartition partition(int index) {
        return new TopicPartition(name, index);
    }

    TopicDescription describe() throws IOException, InterruptedException {
        return answer(requireNonNull(
                admin.describeTopics(List.of(name)).topicNameValues().get(name)));
    }

    /** An offset in each partition, or -1 where there is none. The latest is that of the first open transaction. */
    long[] offsets(int partitions, OffsetSpec which) throws IOException, InterruptedException {
        Map<TopicPartition, OffsetSpec> asked =
                IntStream.range(0, partitions).boxed().collect(Collectors.toMap(this::partition, index -> which));
        long[] offsets = new long[partitions];
        answer(admin.listOffsets(asked, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED))
                        .all())
                .forEach((partition, found) -> offsets[partition.partition()] = found.offset());
        return offsets;
    }

    /** The most bytes that a batch of records may have. */
    int largestBatch() throws IOException, InterruptedException {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, name);
        try {
            return Integer.parseInt(answer(requireNonNull(
                            admin.describeConfigs(List.of(resource)).values().get(resource)))
                    .get(TopicConfig.MAX_MESSAGE_BYTES_CONFIG)
                    .value());
        } catch (IOException failure) {
            if (failure.getCause() instanceof TopicAuthorizationException) {
                throw new IOException("Allow DescribeConfigs on topic " + name + ", or state max_record_size", failure);
            }
            throw failure;
        }
    }

    private <T> T answer(KafkaFuture<T> question) throws IOException, InterruptedException {
        try {
            return question.get();
        } catch (ExecutionException failed) {
            if (failed.getCause() instanceof UnknownTopicOrPartitionException) {
                throw new IOException("Kafka has no topic " + name);
            }
            if (failed.getCause() instanceof TimeoutException) {
                throw new IOException("Kafka at " + brokers + " does not answer for topic " + name, failed.getCause());
            }
            throw new IOException("Kafka at " + brokers + " refuses", failed.getCause());
        }
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
