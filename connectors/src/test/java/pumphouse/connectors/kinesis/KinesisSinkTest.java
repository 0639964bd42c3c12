package pumphouse.connectors.kinesis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import pumphouse.connectors.Bench;
import pumphouse.connectors.Destination;
import pumphouse.connectors.Parcel;
import pumphouse.connectors.TryAgain;
import pumphouse.connectors.aws.Dummy;
import pumphouse.connectors.aws.Relay;
import pumphouse.testkit.TestKinesis;

class KinesisSinkTest {
    private final Bench bench = new Bench();
    private final TestKinesis stream = TestKinesis.withShards(1);

    @Test
    void keepsWithinTheLimitsOfARequestAndRefusesARecordThatIsTooLarge() throws Exception {
        List<List<?>> rows = new ArrayList<>(Collections.nCopies(6, List.of("k", "x".repeat(1_000_000))));
        rows.add(List.of("k", "x".repeat(1_100_000)));
        rows.addAll(Collections.nCopies(501, Arrays.asList(null, "small")));
        rows.add(List.of("k".repeat(255) + "😀", "long key"));
        String sql = sink(stream.server().address());
        try (Destination destination = bench.sink(sql)) {
            destination.deliver(bench.parcelFor(sql, rows));
        }

        List<TestKinesis.Entry> records = stream.records();
        assertThat(records.size()).isEqualTo(508);
        assertThat(records.get(6)).isEqualTo(new TestKinesis.Entry("1-7", ",small\n"));
        assertThat(records.get(507).key()).isEqualTo("k".repeat(255));
        assertThat(bench.refused()).extracting(Parcel.Refusal::row).containsExactly(6);
    }

    @Test
    void aRecordThatFailsGoesAgainWithThoseOfItsKeyThatFollowIt() throws Exception {
        try (Relay relay = new Relay(stream.server());
                Destination destination = bench.sink(sink(relay.address()))) {
            Parcel parcel = bench.parcel(List.of(List.of("a", "1"), List.of("b", "1"), List.of("a", "2")));
            relay.next("PutRecords", request -> {
                request.withArrayProperty("Records").remove(0);
                ObjectNode answer = (ObjectNode) stream.server().call("PutRecords", request.toString());
                answer.put("FailedRecordCount", 1)
                        .withArrayProperty("Records")
                        .insertObject(0)
                        .put("ErrorCode", "ProvisionedThroughputExceededException")
                        .put("ErrorMessage", "Rate exceeded");
                return answer;
            });
            assertThatThrownBy(() -> destination.deliver(parcel))
                    .isInstanceOf(TryAgain.class)
                    .hasMessageContaining("Rate exceeded");
            destination.deliver(parcel);
        }
        assertThat(stream.records())
                .extracting(TestKinesis.Entry::data)
                .containsExactly("b,1\n", "a,2\n", "a,1\n", "a,2\n");
    }

    private String sink(URI endpoint) {
        return """
                CREATE STREAM s (partition_key VARCHAR, v VARCHAR);
                CREATE SINK k FROM s WITH (connector = 'kinesis', stream = '%s', format = 'csv', %s);
                """.formatted(stream.stream(), Dummy.at(endpoint));
    }
}
