package pumphouse.connectors.kafka;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.Cargo;
import pumphouse.connectors.CommonOptions;
import pumphouse.connectors.Destination;
import pumphouse.connectors.Parcel;
import pumphouse.connectors.Settings;
import pumphouse.connectors.SinkConnector;
import pumphouse.formats.RecordEncoder;
import pumphouse.rows.Batch;

/**
 * Writes each parcel in one transaction.
 *
 * <p>The transaction also commits the parcel's id, as the metadata of an offset of a consumer group that has no other use.
 * A new writer first fences the one before it, which settles any open transaction, and then reads that id. So it knows
 * whether the parcel that it is offered went in just before a crash.
 */
final class TopicWriter implements Destination {
    /** More than the headers of a batch and of its one record. */
    private static final int FRAMING_BYTES = 100;

    private static final int LARGEST_RECORD = 32 << 20;
    private static final int LARGEST_BATCH = 1 << 20;

    /** Each partition has a batch open, at its full size, and together they must leave room in the producer's buffer. */
    private static final int OPEN_BATCH_BYTES = 16 << 20;

    private static final Duration TIME_TO_ABORT = Duration.ofSeconds(2);

    private final String topic;
    private final TopicPartition markerPlace;
    private final int largestRecord;
    private final RecordEncoder encoder;
    private final Cargo.RowText keys;
    private final boolean keyed;
    private final Map<String, Object> readerProperties;
    private final KafkaProducer<byte[], byte[]> producer;

    /** Null until the writer before has been fenced. */
    private @Nullable ConsumerGroupMetadata group;

    private String committed = "";

    private TopicWriter(SinkConnector.Context context, int partitions, int largestRecord) {
        Settings settings = context.settings();
        Cargo cargo = context.cargo();
        this.largestRecord = largestRecord;
        topic = settings.get(KafkaOptions.TOPIC);
        markerPlace = new TopicPartition(topic, 0);
        encoder = cargo.encoder(settings.get(CommonOptions.RECORD_FORMAT));
        List<Integer> stated = settings.columns(KafkaSink.KEY, cargo.schema());
        keys = stated.isEmpty() ? cargo.partitionKey() : cargo.textOf(stated);
        keyed = !stated.isEmpty() || !cargo.key().isEmpty();
        String identity = "pumphouse-" + context.writer();
        readerProperties = KafkaOptions.clientProperties(settings);
        readerProperties.putAll(Map.of("group.id", identity, "enable.auto.commit", false));
        int timeout = (int) settings.get(KafkaOptions.TIMEOUT).toMillis();
        Map<String, Object> properties = KafkaOptions.clientProperties(settings);
        properties.putAll(Map.of(
                "transactional.id",
                identity,
                "transaction.timeout.ms",
                Math.max(60_000, 2 * timeout),
                "max.block.ms",
                timeout,
                "delivery.timeout.ms",
                2 * timeout,
                "compression.type",
                settings.get(KafkaSink.COMPRESSION),
                "batch.size",
                Math.min(Math.min(largestRecord, LARGEST_BATCH), OPEN_BATCH_BYTES / partitions),
                // The commit sends whatever is waiting.
                "linger.ms",
                500,
                "max.request.size",
                largestRecord,
                "buffer.memory",
                2L * LARGEST_RECORD,
                "send.buffer.bytes",
                -1));
        producer = new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer());
    }

    static Destination open(SinkConnector.Context context) throws IOException, InterruptedException {
        try (Topic topic = new Topic(context.settings())) {
            int partitions = topic.describe().partitions().size();
            Optional<Long> stated = context.settings().find(KafkaSink.MAX_RECORD_SIZE);
            return new TopicWriter(
                    context,
                    partitions,
                    stated.isPresent() ? stated.get().intValue() : Math.min(topic.largestBatch(), LARGEST_RECORD));
        }
    }

    @Override
    public void deliver(Parcel parcel) throws ExecutionException, InterruptedException {
        if (group == null) {
            group = takeOver();
        }
        if (parcel.id().equals(committed)) {
            return;
        }
        producer.beginTransaction();
        List<Parcel.Refusal> refused = send(parcel);
        if (!refused.isEmpty()) {
            parcel.refusals().report(refused);
        }
        producer.sendOffsetsToTransaction(Map.of(markerPlace, new OffsetAndMetadata(0, parcel.id())), group);
        producer.commitTransaction();
        committed = parcel.id();
    }

    /** A consumer waits for an offset whose transaction is still ending, where the admin client would leave it out. */
    private ConsumerGroupMetadata takeOver() {
        producer.initTransactions();
        try (var reader =
                new KafkaConsumer<>(readerProperties, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            OffsetAndMetadata marker = reader.committed(Set.of(markerPlace)).get(markerPlace);
            committed = marker == null ? "" : marker.metadata();
            return reader.groupMetadata();
        }
    }

    /** A record that fails later fails the commit. One that fails at once has waited out the timeout, as would each after it. */
    private List<Parcel.Refusal> send(Parcel parcel) throws ExecutionException, InterruptedException {
        List<Parcel.Refusal> refused = new ArrayList<>();
        Batch rows = parcel.rows();
        for (int row = 0; row < rows.size(); row++) {
            byte[] value = encoder.encode(rows, row);
            String text = keys.of(rows, row);
            byte[] key = text.isEmpty() && !keyed ? null : text.getBytes(StandardCharsets.UTF_8);
            long size = (long) value.length + (key == null ? 0 : key.length) + FRAMING_BYTES;
            if (size > largestRecord) {
                refused.add(new Parcel.Refusal(
                        row,
                        "The record takes %d bytes, and topic %s allows %d".formatted(size, topic, largestRecord)));
                continue;
            }
            Future<?> sent = producer.send(new ProducerRecord<>(topic, key, value));
            if (sent.isDone()) {
                sent.get();
            }
        }
        return refused;
    }

    @Override
    public void close() {
        producer.close(TIME_TO_ABORT);
    }
}
