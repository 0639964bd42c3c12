package pumphouse.cli.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import pumphouse.testkit.Eventually;
import pumphouse.testkit.TestKafka;

class TemperatureTest extends WithExample {
    @Test
    void readingsOnAKafkaTopicAnswerHistoryAndSnapshot() throws Exception {
        List<String> readings =
                unzipped("derived/temperature-readings.jsonl.gz").lines().toList();
        TestKafka kafka = TestKafka.shared();
        kafka.createTopic("readings", 3, Map.of());
        serve(Map.of("KAFKA_BROKERS", kafka.brokers()));
        deploy("temperature", "temperature");

        try (KafkaProducer<byte[], byte[]> producer = kafka.producer(Map.of())) {
            readings.forEach(reading -> {
                var unused = producer.send(new ProducerRecord<>("readings", reading.getBytes(StandardCharsets.UTF_8)));
            });
        }

        Eventually.passes(
                () -> assertThat(sql("SELECT sum(readings) FROM temperature")).containsExactly("64354"));
        JsonNode days =
                get("/api/tables/temperature/history?geohashes=u14&step=day").get("rows");
        assertThat(days).hasSize(8);
        has(days.get(0), 3_661, 13.25351);
        has(days.get(1), 3_744, 15.94038);
        JsonNode cells = get("/api/tables/temperature/snapshot?at=2022-10-05T12:00:00Z&step=hour&precision=4")
                .get("rows");
        assertThat(cells).hasSize(13);
        has(cells.get(cells.findValuesAsText("cell").indexOf("u14d")), 60, 17.48);
    }

    private static void has(JsonNode row, int readings, double mean) {
        assertThat(row.get("readings").asInt()).isEqualTo(readings);
        assertThat(row.get("mean").asDouble()).isCloseTo(mean, within(0.000005));
    }
}
