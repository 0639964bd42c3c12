package pumphouse.log.kafka;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.DescribeFeaturesOptions;
import org.apache.kafka.clients.admin.FeatureMetadata;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicCollection;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicIdException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import pumphouse.log.Bookmark;
import pumphouse.log.LogException;
import pumphouse.log.StreamInfo;

/** What the log asks of Kafka's administration. Every method blocks. */
final class Topics implements Closeable {
    /** Kafka would remove records that an application still needs, so the log trims its topics itself. */
    static final Map<String, String> FOR_STREAM = Map.of(
            "cleanup.policy", "delete",
            "retention.ms", "-1",
            "retention.bytes", "-1",
            "segment.ms", Long.toString(Duration.ofHours(6).toMillis()),
            "message.timestamp.type", "LogAppendTime",
            "max.message.bytes", Integer.toString(KafkaSettings.MOST_BATCH_BYTES));

    /** Small segments, since only closed ones are compacted and every server reads the whole topic when it starts. */
    static final Map<String, String> FOR_CATALOG = Map.of(
            "cleanup.policy", "compact",
            "segment.bytes", Integer.toString(32 << 20),
            "max.message.bytes", Integer.toString(KafkaSettings.MOST_BATCH_BYTES));

    private static final int MOST_REPLICAS = 3;

    private final KafkaSettings settings;
    private final Admin admin;

    Topics(KafkaSettings settings) {
        this.settings = settings;
        admin = settings.newAdmin();
    }

    /** Asks each broker, since they differ during an upgrade. */
    void checkBrokers() {
        for (int broker : brokers()) {
            FeatureMetadata features =
                    Failures.await(admin.describeFeatures(new DescribeFeaturesOptions().nodeId(broker))
                            .featureMetadata());
            SafeBrokers.check(broker, features.supportedFeatures(), features.finalizedFeatures());
        }
    }

    /** Creates the topic, or takes over one that has as many partitions. A lone broker is told to sync every write. */
    Uuid ensure(String topic, int partitions, Map<String, String> configuration) {
        int replicas = Math.min(MOST_REPLICAS, brokers().size());
        Map<String, String> all = new HashMap<>(configuration);
        all.putAll(replicas == MOST_REPLICAS ? Map.of("min.insync.replicas", "2") : Map.of("flush.messages", "1"));
        try {
            return Failures.await(
                    admin.createTopics(List.of(new NewTopic(topic, partitions, (short) replicas).configs(all)))
                            .topicId(topic));
        } catch (LogException failure) {
            if (failure.getCause() instanceof TopicExistsException) {
                return adopt(topic, partitions, configuration);
            }
            throw failure;
        }
    }

    /** A topic that is not there is no failure. */
    void deleteIf(String topic, Predicate<Uuid> isMeant) {
        try {
            Uuid id = describe(topic).topicId();
            if (isMeant.test(id)) {
                Failures.await(admin.deleteTopics(TopicCollection.ofTopicIds(List.of(id)))
                        .all());
            }
        } catch (LogException failure) {
            if (!(failure.getCause() instanceof UnknownTopicOrPartitionException
                    || failure.getCause() instanceof UnknownTopicIdException)) {
                throw failure;
            }
        }
    }

    /** For each shard, the offset that {@code spec} names among committed records, or -1 if there is none. */
    Bookmark offsets(StreamInfo stream, OffsetSpec spec) {
        List<TopicPartition> partitions = partitionsOf(stream);
        Map<TopicPartition, Long> found = offsets(partitions, spec, IsolationLevel.READ_COMMITTED);
        return new Bookmark(partitions.stream().map(found::get).toList());
    }

    Map<TopicPartition, Long> offsets(Collection<TopicPartition> partitions, OffsetSpec spec, IsolationLevel level) {
        Map<TopicPartition, OffsetSpec> wanted =
                partitions.stream().distinct().collect(Collectors.toMap(partition -> partition, partition -> spec));
        Map<TopicPartition, Long> offsets = new HashMap<>();
        Failures.await(admin.listOffsets(wanted, new ListOffsetsOptions(level)).all())
                .forEach((partition, found) -> offsets.put(partition, found.offset()));
        return offsets;
    }

    /** A shard for which the group has committed nothing is at 0. */
    Bookmark committedBy(String group, StreamInfo stream) {
        Map<TopicPartition, OffsetAndMetadata> offsets =
                Failures.await(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata());
        return new Bookmark(partitionsOf(stream).stream()
                .map(partition -> Optional.ofNullable(offsets.get(partition))
                        .map(OffsetAndMetadata::offset)
                        .orElse(0L))
                .toList());
    }

    void removeThrough(StreamInfo stream, Bookmark through) {
        Failures.await(admin.deleteRecords(partitionsOf(stream).stream()
                        .collect(Collectors.toMap(
                                partition -> partition,
                                partition -> RecordsToDelete.beforeOffset(through.in(partition.partition())))))
                .all());
    }

    /** The room on the fullest disk of any broker. */
    long freeBytes() {
        return Failures.await(admin.describeLogDirs(brokers()).allDescriptions()).values().stream()
                .flatMap(folders -> folders.values().stream())
                .mapToLong(folder -> folder.usableBytes().orElse(Long.MAX_VALUE))
                .min()
                .orElse(Long.MAX_VALUE);
    }

    TopicPartition partitionOf(StreamInfo stream, int shard) {
        return new TopicPartition(settings.topicOf(stream.name()), shard);
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }

    private List<TopicPartition> partitionsOf(StreamInfo stream) {
        return IntStream.range(0, stream.shards().size())
                .mapToObj(shard -> partitionOf(stream, shard))
                .toList();
    }

    private List<Integer> brokers() {
        return Failures.await(admin.describeCluster().nodes()).stream()
                .map(Node::id)
                .toList();
    }

    private TopicDescription describe(String topic) {
        return requireNonNull(
                Failures.await(admin.describeTopics(List.of(topic)).allTopicNames())
                        .get(topic));
    }

    private Uuid adopt(String topic, int partitions, Map<String, String> configuration) {
        TopicDescription found = describe(topic);
        if (found.partitions().size() != partitions) {
            throw new LogException(
                    LogException.Reason.UNSUPPORTED,
                    "The topic %s exists with %d partitions, not %d. Ask for as many shards, or delete the topic"
                            .formatted(topic, found.partitions().size(), partitions));
        }
        Collection<AlterConfigOp> changes = configuration.entrySet().stream()
                .map(entry ->
                        new AlterConfigOp(new ConfigEntry(entry.getKey(), entry.getValue()), AlterConfigOp.OpType.SET))
                .toList();
        Failures.await(
                admin.incrementalAlterConfigs(Map.of(new ConfigResource(ConfigResource.Type.TOPIC, topic), changes))
                        .all());
        return found.topicId();
    }
}
