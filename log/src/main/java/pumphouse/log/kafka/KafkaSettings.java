package pumphouse.log.kafka;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import pumphouse.log.StreamInfo;

/**
 * Where a log is in Kafka.
 *
 * @param properties for every client: {@code bootstrap.servers}, and whatever security needs
 * @param prefix begins the name of each topic, so that several logs can share the brokers
 */
public record KafkaSettings(Map<String, String> properties, String prefix) {
    public static final String DEFAULT_PREFIX = "pumphouse";

    /** The most that an application decodes as one record. */
    static final int LARGEST_RECORD = 16 << 20;

    public static final int MOST_BATCH_BYTES = LARGEST_RECORD + (1 << 20);

    /** How long brokers that do not answer are waited for. */
    static final Duration PATIENCE = Duration.ofSeconds(20);

    private static final int LONGEST_READABLE = 160;
    private static final int REQUEST_MILLIS = 15_000;

    public KafkaSettings {
        properties = Map.copyOf(properties);
    }

    public static KafkaSettings at(String servers, String prefix) {
        return new KafkaSettings(Map.of("bootstrap.servers", servers), prefix);
    }

    /** {@code pumphouse.orders} for the stream {@code orders}; a hidden stream's name may be anything, so it ends in a digest. */
    public String topicOf(String stream) {
        if (!stream.startsWith(StreamInfo.HIDDEN)) {
            return prefix + "." + stream;
        }
        String readable = stream.replaceAll("[^A-Za-z0-9]+", "-");
        String digest = UUID.nameUUIDFromBytes(stream.getBytes(StandardCharsets.UTF_8))
                .toString()
                .substring(0, 8);
        return prefix + readable.substring(0, Math.min(readable.length(), LONGEST_READABLE)) + "-" + digest;
    }

    /** The properties may hold passwords. */
    @Override
    public String toString() {
        return "Kafka at " + properties.get("bootstrap.servers");
    }

    Admin newAdmin() {
        return Admin.create(with(Map.of("default.api.timeout.ms", (int) PATIENCE.toMillis())));
    }

    /**
     * It sees only what is committed, and never moves to another offset by itself. A fetch that finds nothing is held for
     * {@code fetchWait}, and delays the next.
     */
    Consumer<byte[], byte[]> newConsumer(Duration fetchWait) {
        return new KafkaConsumer<>(
                with(Map.of(
                        "isolation.level",
                        "read_committed",
                        "auto.offset.reset",
                        "none",
                        "allow.auto.create.topics",
                        false,
                        "max.poll.records",
                        10_000,
                        "fetch.max.wait.ms",
                        (int) fetchWait.toMillis(),
                        "default.api.timeout.ms",
                        (int) PATIENCE.toMillis())),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer());
    }

    Producer<byte[], byte[]> newProducer(Map<String, Object> more) {
        Map<String, Object> all = with(Map.of(
                "acks",
                "all",
                "enable.idempotence",
                true,
                "max.request.size",
                MOST_BATCH_BYTES,
                "max.block.ms",
                PATIENCE.toMillis(),
                "delivery.timeout.ms",
                (int) PATIENCE.toMillis()));
        all.putIfAbsent("batch.size", 128 << 10);
        all.putIfAbsent("linger.ms", 2);
        all.putAll(more);
        return new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** What the log relies on wins over the user's properties. */
    private Map<String, Object> with(Map<String, Object> fixed) {
        Map<String, Object> all = new HashMap<>(properties);
        all.put("request.timeout.ms", REQUEST_MILLIS);
        all.put("enable.metrics.push", false);
        all.putAll(fixed);
        return all;
    }
}
