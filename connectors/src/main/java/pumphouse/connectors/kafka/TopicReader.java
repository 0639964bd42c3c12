package pumphouse.connectors.kafka;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.Fetched;
import pumphouse.connectors.Incoming;
import pumphouse.connectors.RecordSource;
import pumphouse.connectors.SourceConnector;

/**
 * Reads the committed records of every partition of a topic. It joins no group: the position is kept with the records.
 *
 * <p>A consumer says nothing when the brokers are away or the topic is replaced. So the topic is surveyed after each poll
 * that gave nothing, and otherwise each second, before the polled records are handed on.
 */
final class TopicReader implements RecordSource {
    private static final Duration POLL = Duration.ofMillis(500);
    private static final long SURVEY_MILLIS = 1000;
    private static final byte[] NOTHING = {};

    private final SourceConnector.Context context;
    private final Topic topic;

    /** Null until the start has been looked up. */
    private @Nullable TopicPosition position;

    /** Null until the topic has been surveyed, and whenever the position has moved by other means than a poll. */
    private @Nullable KafkaConsumer<byte[], byte[]> consumer;

    private long[] ends = {};
    private long surveyed;

    private TopicReader(SourceConnector.Context context, @Nullable TopicPosition position) {
        this.context = context;
        this.position = position;
        topic = new Topic(context.settings());
    }

    static RecordSource open(SourceConnector.Context context) throws IOException {
        byte[] stored = context.position();
        return new TopicReader(context, stored == null ? null : TopicPosition.parse(stored));
    }

    @Override
    public Fetched fetch() throws IOException, InterruptedException {
        TopicPosition from = position;
        if (from == null) {
            return begin();
        }
        if (consumer == null) {
            Optional<Fetched> change = survey(from);
            if (change.isPresent()) {
                return change.get();
            }
            consumer = consumerAt(from);
        }
        ConsumerRecords<byte[], byte[]> polled;
        try {
            polled = consumer.poll(POLL);
        } catch (OffsetOutOfRangeException gap) {
            Optional<Fetched> change = survey(from);
            return change.isPresent() ? change.get() : skip(from, gap);
        }
        if (polled.isEmpty() || Math.abs(context.clock().millis() - surveyed) >= SURVEY_MILLIS) {
            Optional<Fetched> change = survey(from);
            if (change.isPresent()) {
                return change.get();
            }
        }
        TopicPosition to = from.with(polled.nextOffsets());
        position = to;
        return new Fetched(
                incoming(polled),
                to.equals(from) ? null : to.toBytes(),
                to.partitions(),
                to.hasReached(ends),
                Duration.ZERO);
    }

    private Fetched begin() throws IOException, InterruptedException {
        long start = context.startTime();
        TopicDescription found = topic.describe();
        int partitions = found.partitions().size();
        if (start > context.clock().millis()) {
            return new Fetched(List.of(), null, partitions, true, POLL);
        }
        long[] latest = topic.offsets(partitions, OffsetSpec.latest());
        long[] first = topic.offsets(partitions, start <= 0 ? OffsetSpec.earliest() : OffsetSpec.forTimestamp(start));
        List<OffsetAndMetadata> next = IntStream.range(0, partitions)
                .mapToObj(index -> new OffsetAndMetadata(first[index] < 0 ? latest[index] : first[index]))
                .toList();
        return moveTo(new TopicPosition(found.topicId(), next), List.of());
    }

    /** Notes where the partitions end. If the topic has changed, it gives what to hand on in place of any polled records. */
    private Optional<Fetched> survey(TopicPosition from) throws IOException, InterruptedException {
        TopicDescription found = topic.describe();
        int partitions = found.partitions().size();
        if (!found.topicId().equals(from.topicId())) {
            return Optional.of(moveTo(
                    new TopicPosition(found.topicId(), List.of()).grownTo(partitions),
                    List.of(
                            ("Topic %s was deleted and made again, or is on another cluster. Whatever had not been read from"
                                            + " the old one is lost. The new one is read from its start")
                                    .formatted(topic.name()))));
        }
        if (partitions > from.partitions()) {
            return Optional.of(moveTo(from.grownTo(partitions), List.of()));
        }
        ends = topic.offsets(from.partitions(), OffsetSpec.latest());
        surveyed = context.clock().millis();
        return Optional.empty();
    }

    /** Reports the offsets that Kafka no longer has, and goes on with the nearest that it has. */
    private Fetched skip(TopicPosition from, OffsetOutOfRangeException gap) throws IOException, InterruptedException {
        long[] earliest = topic.offsets(from.partitions(), OffsetSpec.earliest());
        Map<TopicPartition, OffsetAndMetadata> diverged =
                gap instanceof LogTruncationException cut ? cut.divergentOffsets() : Map.of();
        Map<TopicPartition, OffsetAndMetadata> moved = new HashMap<>();
        List<String> losses = new ArrayList<>();
        gap.offsetOutOfRangePartitions().forEach((partition, wanted) -> {
            int index = partition.partition();
            String place = "Topic " + topic.name() + ", partition " + index;
            if (wanted < earliest[index]) {
                moved.put(partition, new OffsetAndMetadata(earliest[index]));
                losses.add("%s: offsets %d to %d were deleted before they were read"
                        .formatted(place, wanted, earliest[index] - 1));
            } else {
                long resumed = Math.min(
                        wanted,
                        diverged.containsKey(partition)
                                ? diverged.get(partition).offset()
                                : ends[index]);
                moved.put(partition, new OffsetAndMetadata(resumed));
                losses.add(
                        "%s: Kafka has lost records from before offset %d, and may have put others in their place. Reading goes on at %d"
                                .formatted(place, wanted, resumed));
            }
        });
        return moveTo(from.with(moved), losses);
    }

    private Fetched moveTo(TopicPosition to, List<String> losses) {
        closeConsumer();
        position = to;
        List<Incoming> reports =
                losses.stream().map(loss -> Incoming.rejected(NOTHING, loss)).toList();
        return new Fetched(reports, to.toBytes(), to.partitions(), false, Duration.ZERO);
    }

    private KafkaConsumer<byte[], byte[]> consumerAt(TopicPosition from) {
        Map<String, Object> properties = KafkaOptions.clientProperties(context.settings());
        properties.putAll(Map.of(
                "isolation.level",
                "read_committed",
                "auto.offset.reset",
                "none",
                "allow.auto.create.topics",
                false,
                "max.poll.records",
                20_000,
                "fetch.max.bytes",
                4 << 20,
                "receive.buffer.bytes",
                -1));
        var opened = new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        opened.assign(
                IntStream.range(0, from.partitions()).mapToObj(topic::partition).toList());
        for (int index = 0; index < from.partitions(); index++) {
            opened.seek(topic.partition(index), from.next().get(index));
        }
        return opened;
    }

    private static List<Incoming> incoming(ConsumerRecords<byte[], byte[]> polled) {
        List<Incoming> records = new ArrayList<>(polled.count());
        for (TopicPartition partition : polled.partitions()) {
            for (ConsumerRecord<byte[], byte[]> record : polled.records(partition)) {
                String key = record.key() == null ? "" : new String(record.key(), StandardCharsets.UTF_8);
                records.add(Incoming.of(record.partition(), key, requireNonNullElse(record.value(), NOTHING)));
            }
        }
        return records;
    }

    private void closeConsumer() {
        KafkaConsumer<byte[], byte[]> open = consumer;
        consumer = null;
        if (open != null) {
            open.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    @Override
    public void close() {
        try (topic) {
            closeConsumer();
        }
    }
}
