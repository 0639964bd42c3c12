package pumphouse.connectors.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import pumphouse.connectors.Bench;
import pumphouse.connectors.Destination;
import pumphouse.connectors.Parcel;
import pumphouse.testkit.Eventually;
import pumphouse.testkit.TestCertificate;
import pumphouse.testkit.TestKafka;

class KafkaSinkTest {
    private final TestKafka kafka = TestKafka.shared();
    private final Bench bench = new Bench();
    private String topic = kafka.newTopic(1);
    private String brokers = kafka.brokers();

    @Test
    void aParcelThatWasCommittedJustBeforeACrashIsNotWrittenAgain() throws Exception {
        Parcel first = bench.parcelOf("a|1", "b|null");
        try (Destination crashed = open("");
                Destination next = open("")) {
            crashed.deliver(first);
            next.deliver(first);
            next.deliver(bench.parcelOf("c|3"));
        }
        assertHolds(
                "null {\"k\":\"a\",\"v\":\"1\"}", "null {\"k\":\"b\",\"v\":null}", "null {\"k\":\"c\",\"v\":\"3\"}");
    }

    @Test
    void aTransactionThatACrashLeftOpenIsAbortedAndItsWriterFenced() throws Exception {
        String options = ", format = 'csv', key = 'k', max_record_size = '1 KB'";
        Parcel parcel = bench.parcelOf("a|1", "b|" + "x".repeat(1000));
        Parcel doomed = new Parcel(
                parcel.id(),
                1,
                parcel.rows(),
                parcel.rowtimes(),
                0,
                0,
                parcel.rowIds(),
                refused -> {
                    Eventually.passes(() -> assertThat(kafka.admin()
                                    .listOffsets(Map.of(new TopicPartition(topic, 0), OffsetSpec.latest()))
                                    .all()
                                    .get()
                                    .values())
                            .allMatch(end -> end.offset() == 1));
                    throw new IllegalStateException("crash");
                },
                parcel.headway());
        try (Destination crashed = open(options);
                Destination next = open(options)) {
            assertThatThrownBy(() -> crashed.deliver(doomed)).hasMessage("crash");
            next.deliver(parcel);
            assertThatThrownBy(() -> crashed.deliver(bench.parcelOf("late|1"))).isInstanceOf(RuntimeException.class);
            next.deliver(bench.parcelOf("c|3"));
        }
        assertHolds("a a,1\n", "c c,3\n");
    }

    @Test
    void aRowLargerThanTheTopicAllowsIsRefusedAlone() throws Exception {
        topic += "-small";
        kafka.createTopic(topic, 1, Map.of("max.message.bytes", "2000"));
        String fits = "x".repeat(1896);
        try (Destination sink = open(", format = 'csv', key = 'k'")) {
            sink.deliver(bench.parcelOf("a|" + fits, "b|x" + fits, "c|" + fits));
        }
        assertHolds("a a," + fits + "\n", "c c," + fits + "\n");
        assertThat(bench.refused())
                .containsExactly(
                        new Parcel.Refusal(1, "The record takes 2001 bytes, and topic " + topic + " allows 2000"));
    }

    @Test
    void compressesAndSignsInOverTls() throws Exception {
        brokers = kafka.saslBrokers();
        List<String> codecs = List.of("gzip", "snappy", "lz4", "zstd");
        for (String codec : codecs) {
            try (Destination sink =
                    open(", format = 'csv', compression = '%s', user = '%s', password = '%s', ca_file = '%s'"
                            .formatted(codec, TestKafka.USER, TestKafka.PASSWORD, TestCertificate.file()))) {
                sink.deliver(bench.parcelOf(codec + "|1"));
            }
        }
        assertHolds(codecs.stream().map(codec -> "null " + codec + ",1\n").toArray(String[]::new));
    }

    @Test
    void whatTheBrokerRejectsFailsTheParcelAndRefusesNoRow() throws Exception {
        topic += "-compacted";
        kafka.createTopic(topic, 1, Map.of("cleanup.policy", "compact"));
        try (Destination sink = open("")) {
            assertThatThrownBy(() -> sink.deliver(bench.parcelOf("a|1"))).hasStackTraceContaining("without key");
        }
        assertThat(bench.refused()).isEmpty();
    }

    @Test
    void aMissingTopicIsNamed() {
        topic = "absent";
        assertThatThrownBy(() -> open("")).hasMessage("Kafka has no topic absent");
    }

    private Destination open(String options) throws Exception {
        return bench.sink(
                "CREATE STREAM s (k VARCHAR, v VARCHAR); CREATE SINK out FROM s WITH (connector = 'kafka', brokers = '%s', topic = '%s'%s)"
                        .formatted(brokers, topic, options));
    }

    private void assertHolds(String... records) {
        Eventually.passes(() -> assertThat(kafka.committed(topic))
                .map(record -> text(record.key()) + " " + text(record.value()))
                .containsExactly(records));
    }

    private static String text(byte[] bytes) {
        return bytes == null ? "null" : new String(bytes, StandardCharsets.UTF_8);
    }
}
