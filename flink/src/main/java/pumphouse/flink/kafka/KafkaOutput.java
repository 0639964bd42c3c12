package pumphouse.flink.kafka;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.lineage.DefaultKafkaDatasetFacet;
import org.apache.flink.connector.kafka.lineage.DefaultKafkaDatasetIdentifier;
import org.apache.flink.connector.kafka.lineage.KafkaDatasetFacet;
import org.apache.flink.connector.kafka.lineage.KafkaDatasetFacetProvider;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.sink.TransactionNamingStrategy;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import pumphouse.flink.job.Outgoing;
import pumphouse.log.NewRecord;
import pumphouse.log.kafka.KafkaRecords;
import pumphouse.log.kafka.KafkaSettings;
import pumphouse.runtime.cluster.JobDescription;

/** Writes a job's records in Kafka transactions, each of which is committed once its checkpoint is complete. */
public final class KafkaOutput implements KafkaRecordSerializationSchema<Outgoing>, KafkaDatasetFacetProvider {
    /** The most that a broker allows by default. */
    private static final Duration TRANSACTION_TIMEOUT = Duration.ofMinutes(15);

    private final List<String> topics;

    private KafkaOutput(JobDescription description) {
        topics = Stream.of(
                        description.outputs().stream().map(JobDescription.Output::topic),
                        description.sinks().stream().map(JobDescription.SinkOutput::topic),
                        Stream.of(description.tablesTopic()))
                .flatMap(names -> names)
                .distinct()
                .toList();
    }

    /**
     * Transactions are named after the tables' topic, so a later job of the application aborts what this one leaves open.
     * The colon, which no topic has, keeps one application's prefix from being the start of another's.
     */
    public static KafkaSink<Outgoing> sinkOf(JobDescription description) {
        Properties settings = new Properties();
        settings.putAll(Map.of(
                ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
                Long.toString(TRANSACTION_TIMEOUT.toMillis()),
                ProducerConfig.MAX_REQUEST_SIZE_CONFIG,
                Integer.toString(KafkaSettings.MOST_BATCH_BYTES),
                // Nobody sees a record before its checkpoint, which sends whatever is waiting.
                ProducerConfig.LINGER_MS_CONFIG,
                "200",
                ProducerConfig.BATCH_SIZE_CONFIG,
                Integer.toString(256 << 10)));
        settings.putAll(description.kafka());
        return KafkaSink.<Outgoing>builder()
                .setKafkaProducerConfig(settings)
                .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                .setTransactionalIdPrefix(description.tablesTopic() + ":")
                .setTransactionNamingStrategy(TransactionNamingStrategy.POOLING)
                .setRecordSerializer(new KafkaOutput(description))
                .build();
    }

    /** The sink looks in these topics for transactions that an earlier attempt left open. */
    @Override
    public Optional<KafkaDatasetFacet> getKafkaDatasetFacet() {
        return Optional.of(
                new DefaultKafkaDatasetFacet(DefaultKafkaDatasetIdentifier.ofTopics(topics), new Properties()));
    }

    @Override
    public ProducerRecord<byte[], byte[]> serialize(Outgoing record, KafkaSinkContext context, @Nullable Long time) {
        return record.isMarker()
                ? KafkaRecords.marker(record.topic(), record.data())
                : KafkaRecords.of(
                        record.topic(),
                        record.partition(),
                        new NewRecord(record.key(), null, record.data(), record.rowtime()));
    }
}
