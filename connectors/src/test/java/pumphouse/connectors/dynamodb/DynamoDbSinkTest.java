package pumphouse.connectors.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import pumphouse.connectors.Bench;
import pumphouse.connectors.Destination;
import pumphouse.connectors.Parcel;
import pumphouse.connectors.TryAgain;
import pumphouse.connectors.aws.Dummy;
import pumphouse.connectors.aws.Relay;
import pumphouse.rows.GeoPoint;
import pumphouse.testkit.NodeServer;
import pumphouse.testkit.TestDynamoDb;

class DynamoDbSinkTest {
    private static final String ID_AND_TEXT = "id INTEGER, v VARCHAR";

    private final Bench bench = new Bench();

    @Test
    void givesEachValueItsTypeAndTheKeyThatOfTheTable() throws Exception {
        TestDynamoDb table = TestDynamoDb.withKey("ID:S", "seen:S");
        deliver(
                sink(
                        table,
                        "id INTEGER, seen TIMESTAMP, d DECIMAL(9,2), b BOOLEAN, y VARBINARY, p GEO_POINT, absent VARCHAR"),
                List.of(Arrays.asList(7L, 0L, 1205L, 1L, new byte[] {1}, new GeoPoint(51.5, 4.25), null)));

        assertThat(table.items()).containsExactly(new ObjectMapper().readTree("""
                {"ID": {"S": "7"}, "seen": {"S": "1970-01-01 00:00:00.000"}, "d": {"N": "12.05"}, "b": {"BOOL": true},
                 "y": {"B": "AQ=="}, "p": {"M": {"lat": {"N": "51.5"}, "lon": {"N": "4.25"}}}}
                """));
    }

    @Test
    void theLastRowOfEachKeyStaysHoweverOftenTheParcelComes() throws Exception {
        TestDynamoDb table = TestDynamoDb.withKey("id:N");
        List<List<?>> rows = IntStream.range(0, 180)
                .<List<?>>mapToObj(row -> List.of(row % 60L, "round " + row / 60))
                .toList();
        deliver(sink(table, ID_AND_TEXT), rows);
        deliver(sink(table, ID_AND_TEXT), rows);

        assertThat(valuesIn(table))
                .hasSize(60)
                .allSatisfy((id, value) -> assertThat(value).isEqualTo("round 2"));
    }

    @Test
    void refusesOnlyTheRowsThatAreWrongAndKeepsTheRowBeforeOneOfThem() throws Exception {
        TestDynamoDb table = TestDynamoDb.withKey("id:N");
        deliver(
                sink(table, ID_AND_TEXT),
                List.of(
                        List.of(1L, "a"),
                        Arrays.asList(null, "b"),
                        List.of(1L, "x".repeat(410_000)),
                        List.of(2L, "c")));

        assertThat(valuesIn(table)).isEqualTo(Map.of("1", "a", "2", "c"));
        assertThat(bench.refused()).extracting(Parcel.Refusal::row).containsExactly(1, 2);
        assertThat(bench.refused().get(1).reason()).contains("size");
    }

    @Test
    void itemsLeftUnprocessedOrThrottledAreSentAgain() throws Exception {
        TestDynamoDb table = TestDynamoDb.withKey("id:N");
        try (Relay relay = new Relay(table.server())) {
            String sql = sink(table, ID_AND_TEXT)
                    .replace(
                            table.server().address().toString(), relay.address().toString());
            Parcel parcel = bench.parcelFor(sql, List.of(List.of(1L, "a"), List.of(2L, "b")));
            try (Destination destination = bench.sink(sql)) {
                relay.next("BatchWriteItem", request -> {
                    JsonNode first = ((ArrayNode) request.at("/RequestItems/" + table.table())).remove(0);
                    ObjectNode answer = (ObjectNode) table.server().call("BatchWriteItem", request.toString());
                    answer.putObject("UnprocessedItems").putArray(table.table()).add(first);
                    return answer;
                });
                assertThatThrownBy(() -> destination.deliver(parcel)).isInstanceOf(TryAgain.class);
                relay.failNext("BatchWriteItem", "ProvisionedThroughputExceededException");
                assertThatThrownBy(() -> destination.deliver(parcel)).isInstanceOf(TryAgain.class);
                assertThat(valuesIn(table)).containsOnlyKeys("2");
                destination.deliver(parcel);
            }
        }
        assertThat(valuesIn(table)).isEqualTo(Map.of("1", "a", "2", "b"));
    }

    @Test
    void aTableThatDoesNotFitIsAFailureAndNoRowsFault() {
        List<List<?>> row = List.of(List.of(1L, "a"));
        assertThatThrownBy(() -> deliver(sink(TestDynamoDb.withKey("code:S"), ID_AND_TEXT), row))
                .hasMessageContaining("has the attribute code, and the rows have only id and v");
        assertThatThrownBy(() -> deliver(sink(TestDynamoDb.withKey("v:N"), ID_AND_TEXT), row))
                .hasMessageContaining("v has the type N, and the column v is VARCHAR");
        assertThatThrownBy(() -> deliver(sink(new TestDynamoDb(NodeServer.dynalite(), "absent"), ID_AND_TEXT), row))
                .hasMessage("DynamoDB has no table absent");
        assertThat(bench.refused()).isEmpty();
    }

    private static String sink(TestDynamoDb table, String columns) {
        return "CREATE STREAM s (%s); CREATE SINK k FROM s WITH (connector = 'dynamodb', table = '%s', %s);"
                .formatted(columns, table.table(), Dummy.at(table.server().address()));
    }

    private void deliver(String sql, List<? extends List<?>> rows) throws Exception {
        try (Destination destination = bench.sink(sql)) {
            destination.deliver(bench.parcelFor(sql, rows));
        }
    }

    private static Map<String, String> valuesIn(TestDynamoDb table) {
        return table.items().stream()
                .collect(Collectors.toMap(
                        item -> item.at("/id/N").asText(),
                        item -> item.at("/v/S").asText()));
    }
}
