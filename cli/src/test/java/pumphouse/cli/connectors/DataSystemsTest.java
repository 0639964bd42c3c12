package pumphouse.cli.connectors;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import pumphouse.cli.process.ServerProcess;
import pumphouse.testkit.Eventually;
import pumphouse.testkit.TestCertificate;
import pumphouse.testkit.TestDatabase;
import pumphouse.testkit.TestKafka;
import pumphouse.testkit.TestMariaDb;
import pumphouse.testkit.TestOpenSearch;
import pumphouse.testkit.TestPostgres;

/**
 * Numbered records pour from Kafka, through a real server, into Kafka, PostgreSQL, MariaDB and OpenSearch. Whatever
 * happens on the way, each must end with every number once. {@code -Dkills=50} makes it longer.
 */
@Timeout(value = 1, unit = TimeUnit.HOURS)
class DataSystemsTest {
    private static final int KILLS = Integer.getInteger("kills", 3);
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String SEARCH_PASSWORD = "open-sesame-1234";
    private static final List<String> STORES = List.of("TO_POSTGRES", "TO_MARIADB", "TO_SEARCH");

    private final TestKafka kafka = TestKafka.shared();
    private final TestDatabase postgres = TestPostgres.shared();
    private final TestDatabase mariaDb = TestMariaDb.shared();
    private final TestOpenSearch search = TestOpenSearch.shared();
    private final String input = kafka.newTopic(3);
    private final String output = kafka.newTopic(2);
    private final String postgresUrl = postgres.newDatabase();
    private final String mariaDbUrl = mariaDb.newDatabase();
    private final String index = search.newIndexName();
    private final KafkaProducer<byte[], byte[]> producer = kafka.producer(Map.of());
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private int sent;
    private URI address;

    @TempDir
    Path folder;

    @AfterEach
    void close() {
        producer.close(Duration.ZERO);
    }

    @Test
    void killingPumphouseInMidFlowLosesAndRepeatsNothing() throws Exception {
        for (int kill = 0; kill < KILLS; kill++) {
            try (ServerProcess server = serve()) {
                flow();
                send(500);
                server.runFor(Duration.ofMillis(new Random(kill).nextInt(200)));
            }
        }
        try (ServerProcess server = serve()) {
            assertEachNumberOnce();
            assertNoSecret(server.errors());
        }
    }

    @Test
    void eachSystemIsTakenAwayAndComesBack() throws Exception {
        try (ServerProcess server = serve()) {
            flow();
            postgres.stop();
            mariaDb.stop();
            search.stop();
            send(500);
            awaitProblems(STORES);
            Eventually.passes(
                    () -> assertThat(connector("TO_KAFKA").path("rows").asInt()).isEqualTo(sent));

            send(500);
            kafka.stop();
            call(HttpRequest.newBuilder(address.resolve("/api/streams/direct/records"))
                    .header("Content-Type", "application/x-ndjson")
                    .POST(HttpRequest.BodyPublishers.ofString(record(sent++))));
            awaitProblems(List.of("NUMBERS", "TO_KAFKA"));

            kafka.start();
            postgres.start();
            mariaDb.start();
            search.start();
            send(500);
            assertEachNumberOnce();
            assertNoSecret(server.errors());
        }
    }

    private ServerProcess serve() throws IOException {
        String inKafka =
                "connector = 'kafka', brokers = '%s', user = '%s', password = '%s', ca_file = '%s', timeout = '3 seconds'"
                        .formatted(kafka.saslBrokers(), TestKafka.USER, TestKafka.PASSWORD, TestCertificate.file());
        String inSql = "connector = 'jdbc', table = 'numbers', url = '%s?user=" + TestDatabase.USER + "&password="
                + TestDatabase.PASSWORD + "'";
        Path application = Files.writeString(folder.resolve("relay.sql"), """
                CREATE SOURCE numbers (n INTEGER) WITH (%1$s, topic = '%2$s');
                CREATE SOURCE direct (n INTEGER);
                CREATE STREAM merged (n INTEGER);
                CREATE PUMP from_kafka AS INSERT INTO merged SELECT STREAM n FROM numbers;
                CREATE PUMP from_direct AS INSERT INTO merged SELECT STREAM n FROM direct;
                CREATE SINK to_kafka FROM merged WITH (%1$s, topic = '%3$s', format = 'csv');
                CREATE SINK to_postgres FROM merged WITH (%4$s);
                CREATE SINK to_mariadb FROM merged WITH (%5$s);
                CREATE SINK to_search FROM merged
                  WITH (connector = 'elasticsearch', url = '%6$s', index = '%7$s', user = 'me', password = '%8$s');
                """.formatted(
                        inKafka,
                        input,
                        output,
                        inSql.formatted(postgresUrl),
                        inSql.formatted(mariaDbUrl),
                        search.url(),
                        index,
                        SEARCH_PASSWORD));
        ServerProcess server = new ServerProcess(folder.resolve("data"), application.toString());
        address = server.awaitAddress();
        return server;
    }

    /** Keeps sending until every sink has delivered records that were sent from now on. */
    private void flow() {
        int before = sent;
        Eventually.passes(() -> {
            send(20);
            assertThat(connectors())
                    .allMatch(connector -> connector.path("rows").asInt() > before);
        });
    }

    private void send(int records) {
        for (int count = 0; count < records; count++) {
            var unused = producer.send(
                    new ProducerRecord<>(input, sent % 3, null, record(sent++).getBytes(StandardCharsets.UTF_8)));
        }
        producer.flush();
    }

    private static String record(int number) {
        return "{\"n\":" + number + "}";
    }

    private void awaitProblems(List<String> names) {
        Eventually.passes(() -> {
            for (String name : names) {
                assertThat(connector(name).path("problem").textValue()).as(name).isNotBlank();
                assertThat(connector(name).path("lag_ms").asLong()).as(name).isPositive();
            }
        });
        Eventually.passes(() -> assertNoSecret(connectors().toString()));
    }

    private static void assertNoSecret(String text) {
        assertThat(text).doesNotContain(TestKafka.PASSWORD, TestDatabase.PASSWORD, SEARCH_PASSWORD);
    }

    private void assertEachNumberOnce() throws Exception {
        Eventually.passes(() -> assertThat(connectors())
                .allMatch(connector -> connector.path("problem").isNull()
                        && connector.path("refused").asInt() == 0)
                .filteredOn(connector -> connector.path("role").asText().equals("sink"))
                .hasSize(4)
                .allMatch(sink -> sink.path("rows").asInt() == sent));
        List<Integer> numbers = IntStream.range(0, sent).boxed().toList();
        Eventually.passes(() -> assertThat(kafka.committed(output).stream()
                        .map(record -> Integer.valueOf(new String(record.value(), StandardCharsets.UTF_8).strip()))
                        .sorted()
                        .toList())
                .isEqualTo(numbers));
        for (String url : List.of(postgresUrl, mariaDbUrl)) {
            assertThat(TestDatabase.run(url, "SELECT n FROM numbers ORDER BY n").stream()
                            .map(Integer::valueOf)
                            .toList())
                    .isEqualTo(numbers);
        }
        search.call("POST", "/" + index + "/_refresh", "");
        JsonNode found = JSON.readTree(search.call("POST", "/" + index + "/_search", """
                        {"size": 0, "aggs": {"n": {"terms": {"field": "n", "size": 65000, "order": {"_key": "asc"}}}}}
                        """))
                .at("/aggregations/n/buckets");
        assertThat(found).allMatch(number -> number.path("doc_count").asInt() == 1);
        assertThat(found.valueStream().map(number -> number.path("key").asInt()).toList())
                .isEqualTo(numbers);
    }

    private JsonNode connector(String name) throws IOException, InterruptedException {
        return connectors()
                .valueStream()
                .filter(each -> each.path("name").asText().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private JsonNode connectors() throws IOException, InterruptedException {
        JsonNode connectors = call(HttpRequest.newBuilder(address.resolve("/api/applications/relay")))
                .path("connectors");
        assertThat(connectors).hasSize(5);
        return connectors;
    }

    private JsonNode call(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<String> answer = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
        return JSON.readTree(answer.body());
    }
}
