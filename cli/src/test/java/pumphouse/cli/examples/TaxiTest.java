package pumphouse.cli.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import pumphouse.runtime.server.Deployment;
import pumphouse.sql.text.SqlText;
import pumphouse.testkit.Eventually;
import pumphouse.testkit.TestKafka;
import pumphouse.testkit.TestOpenSearch;

class TaxiTest extends WithExample {
    private static final String BUSIEST = "SELECT substring(%s, 1, 6), %s FROM %s GROUP BY 1 ORDER BY 2 DESC LIMIT 2";

    @Test
    void aFileThatIsNotInTimeOrderReachesEveryDestinationWhole() throws Exception {
        Path fares = data("taxi/fares-10k.csv.gz");
        TestKafka kafka = TestKafka.shared();
        kafka.createTopic("rides", 1, Map.of());
        TestOpenSearch search = TestOpenSearch.shared();
        serve(Map.of("KAFKA_BROKERS", kafka.brokers(), "SEARCH_URL", search.url()));
        Path incoming = Files.createDirectory(folder.resolve("incoming"));
        deploy("taxi", "taxi");

        Files.copy(fares, incoming.resolve("fares.csv.gz"));

        Eventually.passes(
                () -> assertThat(sql("SELECT count(*) FROM recent_rides")).containsExactly("9772"));
        awaitSinks("taxi");
        assertThat(sql(BUSIEST.formatted("cell", "sum(rides)", "pickups"))).containsExactly("dr5rus|363", "dr5rud|343");
        assertThat(duckDb(BUSIEST.formatted("pickup_cell", "count(*)", "FILES"), "rides"))
                .containsExactly("dr5rus|363", "dr5rud|343");
        List<ConsumerRecord<byte[], byte[]>> topic = kafka.committed("rides");
        assertThat(topic).hasSize(9772);
        assertThat(JSON.readTree(topic.get(0).value()).get("pickup_cell").asText())
                .isEqualTo("dr5rxth4y");
        search.call("POST", "/rides/_refresh", "");
        assertThat(JSON.readTree(search.call("POST", "/rides/_count", """
                        {"query": {"geo_bounding_box": {"pickup": {"top": 40.93, "bottom": 40.48, "left": -74.28, "right": -73.67}}}}"""))
                        .get("count")
                        .asInt())
                .isEqualTo(9772);
        assertThat(errors("taxi")).isEmpty();
    }

    @Test
    void inEventTimeNoRideOfThatFileIsLateForAWindow() throws Exception {
        Path fares = data("taxi/fares-10k.csv.gz");
        String sql = Files.readString(ROOT.resolve("examples/taxi/taxi.sql"))
                        .replace("header = true", "header = true, rowtime = 'pickup_datetime', idle = '1 second'")
                + """
                CREATE TABLE so_far (one INTEGER PRIMARY KEY, total BIGINT);
                CREATE PUMP counting AS INSERT INTO so_far SELECT STREAM 1, COUNT(*) OVER (ROWS UNBOUNDED PRECEDING) FROM rides;
                """;
        serve(Map.of());
        Files.copy(fares, Files.createDirectory(folder.resolve("incoming")).resolve("fares.csv.gz"));

        server.applications()
                .deploy(new Deployment("taxi", List.of(new SqlText("taxi.sql", sql)), Map.of(), folder, null));

        Eventually.passes(
                () -> assertThat(sql("SELECT sum(rides) FROM pickups")).containsExactly("9772"));
        Eventually.passes(
                () -> assertThat(sql("SELECT total >= 9771 FROM so_far")).containsExactly("true"));
        assertThat(errors("taxi")).isEmpty();
    }
}
