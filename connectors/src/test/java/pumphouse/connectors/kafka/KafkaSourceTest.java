package pumphouse.connectors.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import pumphouse.connectors.Bench;
import pumphouse.connectors.Fetched;
import pumphouse.connectors.Incoming;
import pumphouse.connectors.RecordSource;
import pumphouse.formats.Decoded;
import pumphouse.formats.RecordDecoder;
import pumphouse.sql.plan.RecordLayout;
import pumphouse.testkit.Eventually;
import pumphouse.testkit.TestCertificate;
import pumphouse.testkit.TestKafka;

class KafkaSourceTest {
    private final TestKafka kafka = TestKafka.shared();
    private final Bench bench = new Bench();
    private final String topic = kafka.newTopic(2);
    private String options = "brokers = '" + kafka.brokers() + "'";
    private RecordSource source;
    private byte[] position;

    @AfterEach
    void close() throws IOException {
        if (source != null) {
            source.close();
        }
    }

    @Test
    void goesOnFromItsPositionWithKeysAndPartitions() throws Exception {
        put(0, "a", "b");
        try (var producer = kafka.producer(Map.of())) {
            producer.send(new ProducerRecord<>(topic, 1, bytes("clé"), bytes("c")))
                    .get();
            producer.send(new ProducerRecord<>(topic, 1, bytes("gone"), null)).get();
        }
        open();
        assertThat(drain()).containsExactlyInAnyOrder("0::a", "0::b", "1:clé:c", "1:gone:");
        RecordLayout layout = bench.plan(sql()).sources().get(0).layout();
        Decoded tombstone = RecordDecoder.of(layout, Set.of(0)).decode("t", List.of(new byte[0]));
        assertThat(tombstone.rows().size()).isZero();
        assertThat(tombstone.badRecords()).isEmpty();
        put(0, "d");
        open();
        assertThat(drain()).containsExactly("0::d");
    }

    @Test
    void takesOnlyWhatWasCommitted() throws Exception {
        try (var producer = kafka.producer(Map.of("transactional.id", topic))) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(topic, 0, null, bytes("aborted")))
                    .get();
            producer.abortTransaction();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(topic, 0, null, bytes("open"))).get();
            open();
            assertThat(drain()).isEmpty();
            producer.commitTransaction();
        }
        assertThat(take(1)).containsExactly("0::open");
    }

    @Test
    void startsAtTheEndOrAtATime() throws Exception {
        long noon = Instant.parse("2024-02-01T12:00:00Z").toEpochMilli();
        try (var producer = kafka.producer(Map.of())) {
            producer.send(new ProducerRecord<>(topic, 0, noon - 1, null, bytes("before")))
                    .get();
            producer.send(new ProducerRecord<>(topic, 0, noon, null, bytes("at")))
                    .get();
            producer.send(new ProducerRecord<>(topic, 1, noon - 1, null, bytes("before")))
                    .get();
        }
        String plain = options;
        options = plain + ", start = '2024-02-01 12:00:00'";
        open();
        assertThat(drain()).containsExactly("0::at");

        options = plain + ", start = 'latest'";
        position = null;
        open();
        position = source.fetch().position();
        put(1, "new");
        open();
        assertThat(drain()).containsExactly("1::new");
    }

    @Test
    void latestCountsFromTheDeployHoweverLateTheFirstContact() throws Exception {
        options += ", start = 'latest'";
        bench.deploy(sql());
        try (var producer = kafka.producer(Map.of())) {
            producer.send(new ProducerRecord<>(topic, 0, bench.millis() - 1, null, bytes("before")))
                    .get();
            producer.send(new ProducerRecord<>(topic, 0, bench.millis() + 1, null, bytes("between")))
                    .get();
        }
        bench.pass(Duration.ofHours(1));
        open();
        assertThat(take(1)).containsExactly("0::between");
    }

    @Test
    void readsAnAddedPartitionFromItsStart() throws Exception {
        options += ", start = 'latest'";
        open();
        drain();
        kafka.admin()
                .createPartitions(Map.of(topic, NewPartitions.increaseTo(3)))
                .all()
                .get();
        put(2, "a");
        assertThat(take(1)).containsExactly("2::a");
        assertThat(source.fetch().partitions()).isEqualTo(3);
    }

    @Test
    void reportsWhatRetentionRemovedUnread() throws Exception {
        put(0, "a");
        open();
        drain();
        put(0, "b", "c", "d");
        kafka.admin()
                .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(3)))
                .all()
                .get();
        open();
        assertThat(drain())
                .containsExactly(
                        "Topic " + topic + ", partition 0: offsets 1 to 2 were deleted before they were read", "0::d");
    }

    @Test
    void reportsALogThatIsShorterThanWhatWasRead() throws Exception {
        put(0, "a");
        open();
        drain();
        position = TopicPosition.parse(position)
                .with(Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(5)))
                .toBytes();
        open();
        assertThat(drain())
                .singleElement()
                .asString()
                .contains("lost records from before offset 5")
                .endsWith("goes on at 1");
        put(0, "b");
        assertThat(take(1)).containsExactly("0::b");
    }

    @Test
    void reportsATopicThatWasMadeAgainThoughItsOffsetsExist() throws Exception {
        put(0, "old");
        open();
        drain();
        kafka.admin().deleteTopics(List.of(topic)).all().get();
        Eventually.passes(
                () -> assertThat(kafka.admin().listTopics().names().get()).doesNotContain(topic));
        kafka.createTopic(topic, 1, Map.of());
        put(0, "a", "b");
        bench.pass(Duration.ofSeconds(1));
        List<String> taken = take(3);
        assertThat(taken.get(0)).contains("was deleted and made again");
        assertThat(taken.subList(1, 3)).containsExactly("0::a", "0::b");
    }

    @Test
    void aMissingTopicIsNamed() {
        assertThatThrownBy(() -> {
                    source = bench.source(sql().replace(topic, "absent"), null);
                    source.fetch();
                })
                .hasMessage("Kafka has no topic absent");
    }

    @Test
    void signsInOverTls() throws Exception {
        put(0, "a");
        String awkward = "p\"; x.Y required \\ $1 //\nword";
        for (ScramMechanism mechanism : List.of(ScramMechanism.SCRAM_SHA_256, ScramMechanism.SCRAM_SHA_512)) {
            var user = new UserScramCredentialUpsertion("salted", new ScramCredentialInfo(mechanism, 4096), awkward);
            kafka.admin().alterUserScramCredentials(List.of(user)).all().get();
        }
        String sasl = "brokers = '%s', ca_file = '%s', ".formatted(kafka.saslBrokers(), TestCertificate.file());
        for (String each : List.of(
                sasl + "user = '%s', password = '%s'".formatted(TestKafka.USER, TestKafka.PASSWORD),
                sasl + "sasl = 'scram-sha-256', user = 'salted', password = '" + awkward + "'",
                sasl + "sasl = 'scram-sha-512', user = 'salted', password = '" + awkward + "'",
                "brokers = '%s', ca_file = '%s', key_file = '%s'"
                        .formatted(kafka.certifiedBrokers(), TestCertificate.file(), TestCertificate.withKey()))) {
            options = each;
            position = null;
            open();
            assertThat(take(1)).containsExactly("0::a");
        }
    }

    @Test
    void failsForAWrongPasswordOrAnUnknownCertificate() throws Exception {
        options = "brokers = '%s', user = '%s', password = 'wrong'".formatted(kafka.saslBrokers(), TestKafka.USER);
        open();
        assertThatThrownBy(source::fetch).hasStackTraceContaining("SSL handshake failed");
        options += ", ca_file = '" + TestCertificate.file() + "'";
        open();
        assertThatThrownBy(source::fetch).hasStackTraceContaining("Invalid username or password");
    }

    @Test
    void theClientsOwnPropertiesCannotBeSet() {
        options += ", \"sasl.jaas.config\" = 'x'";
        assertThatThrownBy(() -> bench.plan(sql())).hasMessageContaining("has no option sasl.jaas.config");
    }

    private String sql() {
        return "CREATE SOURCE s (a INTEGER) WITH (connector = 'kafka', topic = '" + topic + "', " + options + ")";
    }

    private void open() throws Exception {
        close();
        source = bench.source(sql(), position);
    }

    private List<String> drain() throws Exception {
        return take(0);
    }

    /** Fetches until it has that many records, and has caught up. */
    private List<String> take(int least) throws Exception {
        List<String> taken = new ArrayList<>();
        for (int fetches = 0; fetches < 200; fetches++) {
            Fetched fetched = source.fetch();
            position = fetched.position() != null ? fetched.position() : position;
            fetched.records()
                    .forEach(record -> taken.add(
                            record.use() == Incoming.Use.REJECTED
                                    ? record.problem()
                                    : record.partition() + ":" + record.key() + ":"
                                            + new String(record.data(), StandardCharsets.UTF_8)));
            if (fetched.caughtUp() && taken.size() >= least) {
                return taken;
            }
        }
        throw new AssertionError("It has not caught up, after " + taken);
    }

    private void put(int partition, String... values) throws Exception {
        try (var producer = kafka.producer(Map.of())) {
            for (String value : values) {
                producer.send(new ProducerRecord<>(topic, partition, null, bytes(value)))
                        .get();
            }
        }
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
