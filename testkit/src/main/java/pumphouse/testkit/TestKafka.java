package pumphouse.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** A Kafka broker of one node, with transactions, in a process of its own. It creates no topic unasked. */
public final class TestKafka {
    public static final String USER = "guarded";
    public static final String PASSWORD = "open-sesame-0815";

    /** Any 16 bytes, in base64. */
    static final String CLUSTER_ID = "cHVtcGhvdXNlLXRlc3RzIQ";

    private static @Nullable TestKafka shared;

    private final ServerFolder folder = new ServerFolder("kafka", false);
    private final int port = Ports.free();
    private final int controllerPort = Ports.free();
    private final int saslPort = Ports.free();
    private final int certifiedPort = Ports.free();
    private final AtomicInteger topics = new AtomicInteger();
    private final Admin admin = Admin.create(clientProperties());
    private @Nullable Process process;

    private TestKafka() {
        folder.write("server.properties", """
                process.roles=broker,controller
                node.id=1
                listeners=PLAINTEXT://127.0.0.1:%1$d,CONTROLLER://127.0.0.1:%2$d,SASL_SSL://127.0.0.1:%3$d,SSL://127.0.0.1:%4$d
                ssl.keystore.type=PEM
                ssl.keystore.location=%5$s
                ssl.truststore.type=PEM
                ssl.truststore.location=%6$s
                ssl.client.auth=required
                sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-256,SCRAM-SHA-512
                listener.name.sasl_ssl.plain.sasl.jaas.config=%7$s.plain.PlainLoginModule required user_%8$s="%9$s";
                listener.name.sasl_ssl.scram-sha-256.sasl.jaas.config=%7$s.scram.ScramLoginModule required;
                listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config=%7$s.scram.ScramLoginModule required;
                controller.listener.names=CONTROLLER
                listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL,SSL:SSL
                controller.quorum.voters=1@127.0.0.1:%2$d
                log.dirs=data
                auto.create.topics.enable=false
                offsets.topic.replication.factor=1
                offsets.topic.num.partitions=1
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                transaction.state.log.num.partitions=1
                transaction.max.timeout.ms=3600000
                group.initial.rebalance.delay.ms=0
                broker.heartbeat.interval.ms=250
                log.cleaner.dedupe.buffer.size=4194304
                log.index.size.max.bytes=1048576
                """.formatted(
                        port,
                        controllerPort,
                        saslPort,
                        certifiedPort,
                        TestCertificate.withKey(),
                        TestCertificate.file(),
                        "org.apache.kafka.common.security",
                        USER,
                        PASSWORD));
        folder.run(java("kafka.tools.StorageTool", "format", "-t", CLUSTER_ID, "-c", "server.properties"));
    }

    /** The broker of this JVM, running. */
    public static synchronized TestKafka shared() {
        if (shared == null) {
            shared = new TestKafka();
        }
        shared.start();
        return shared;
    }

    /** As {@code bootstrap.servers} takes it. */
    public String brokers() {
        return "127.0.0.1:" + port;
    }

    /** With TLS by the {@link TestCertificate}, and SASL: PLAIN for {@link #USER}, and SCRAM for users that a test adds. */
    public String saslBrokers() {
        return "127.0.0.1:" + saslPort;
    }

    /** With TLS, for clients that show the {@link TestCertificate}. */
    public String certifiedBrokers() {
        return "127.0.0.1:" + certifiedPort;
    }

    /** Starts it on the same port with the same data, unless it is running. */
    public synchronized void start() {
        if (process == null) {
            process = folder.start(
                    () -> admin.describeCluster(new DescribeClusterOptions().timeoutMs(2000))
                            .nodes()
                            .get()
                            .iterator()
                            .next(),
                    java("kafka.Kafka", "server.properties"));
        }
    }

    public synchronized void stop() {
        if (process != null) {
            ServerFolder.stop(process);
            process = null;
        }
    }

    /** Adds a broker, which is running, and which the caller must close. */
    public SecondBroker addBroker() {
        return new SecondBroker(admin, controllerPort);
    }

    /** Shared, so not to be closed. */
    public Admin admin() {
        return admin;
    }

    /** Creates a topic, and gives its name, which no other has. */
    public String newTopic(int partitions) {
        String name = "topic-" + topics.incrementAndGet();
        createTopic(name, partitions, Map.of());
        return name;
    }

    /** Returns once the topic can be written. */
    public void createTopic(String name, int partitions, Map<String, String> settings) {
        NewTopic topic = new NewTopic(name, partitions, (short) 1).configs(settings);
        admin.createTopics(List.of(topic))
                .all()
                .toCompletionStage()
                .toCompletableFuture()
                .join();
        Eventually.passes(() -> admin.listOffsets(IntStream.range(0, partitions)
                        .boxed()
                        .collect(Collectors.toMap(
                                index -> new TopicPartition(name, index), index -> OffsetSpec.latest())))
                .all()
                .get());
    }

    /** A producer, for the caller to close. */
    public KafkaProducer<byte[], byte[]> producer(Map<String, Object> properties) {
        Map<String, Object> all = clientProperties();
        all.putAll(properties);
        return new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** What a topic holds before its first open transaction, without what was aborted. Each partition is in order. */
    public List<ConsumerRecord<byte[], byte[]>> committed(String topic) {
        awaitMarkers();
        Map<String, Object> properties = clientProperties();
        properties.put("isolation.level", "read_committed");
        properties.put("fetch.max.wait.ms", 10);
        try (var consumer = new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                    .map(partition -> new TopicPartition(topic, partition.partition()))
                    .toList();
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
            consumer.endOffsets(partitions).forEach((partition, end) -> {
                while (consumer.position(partition) < end) {
                    consumer.poll(Duration.ofMillis(20)).forEach(records::add);
                }
            });
            return records;
        }
    }

    /** A commit returns before the broker has marked it in the partitions, and readers see it only then. */
    private void awaitMarkers() {
        Set<TransactionListing> awaited = new HashSet<>(unmarked());
        Eventually.passes(() -> {
            awaited.retainAll(unmarked());
            assertEquals(Set.of(), awaited);
        });
    }

    private Collection<TransactionListing> unmarked() {
        return admin.listTransactions(new ListTransactionsOptions()
                        .filterStates(List.of(TransactionState.PREPARE_COMMIT, TransactionState.PREPARE_ABORT)))
                .all()
                .toCompletionStage()
                .toCompletableFuture()
                .join();
    }

    private Map<String, Object> clientProperties() {
        return new HashMap<>(Map.of("bootstrap.servers", brokers(), "reconnect.backoff.max.ms", 100));
    }

    static String[] java(String... arguments) {
        return Stream.concat(
                        Stream.of(
                                ServerFolder.ofJdk("java"),
                                "-Xmx512m",
                                "-XX:+UseSerialGC",
                                "-XX:TieredStopAtLevel=1",
                                "-cp",
                                ServerFolder.fetched("kafka")),
                        Stream.of(arguments))
                .toArray(String[]::new);
    }
}
