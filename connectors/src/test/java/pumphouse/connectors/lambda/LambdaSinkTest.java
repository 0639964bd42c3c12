package pumphouse.connectors.lambda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import pumphouse.connectors.Bench;
import pumphouse.connectors.Destination;
import pumphouse.connectors.Parcel;
import pumphouse.connectors.TryAgain;
import pumphouse.connectors.aws.Dummy;
import pumphouse.testkit.TestLambda;

class LambdaSinkTest {
    private final Bench bench = new Bench();

    @Test
    void sendsAgainOnlyWhatFailedWithTheSameIdAndAHigherHint() throws Exception {
        try (TestLambda lambda = TestLambda.forEachRecord((record, answer) -> {
                    int hint = record.findPath("retryHint").asInt();
                    if (hint == 1) {
                        throw new IllegalStateException("no database");
                    }
                    answer.put(
                            "result", hint == 0 && TestLambda.textOf(record).contains("b") ? "DeliveryFailed" : "Ok");
                });
                Destination destination =
                        bench.sink(sink("arn:aws:lambda:eu-west-1:000000000000:function:the-function:live", lambda))) {
            Parcel parcel = bench.parcel(List.of(List.of("a"), List.of("b")));
            assertThatThrownBy(() -> destination.deliver(parcel))
                    .isInstanceOf(TryAgain.class)
                    .hasMessageContaining("DeliveryFailed for 1 of 2");
            assertThatThrownBy(() -> destination.deliver(parcel))
                    .isInstanceOf(TryAgain.class)
                    .hasMessageContaining("no database");
            destination.deliver(parcel);

            List<JsonNode> events = lambda.events();
            assertThat(events).hasSize(3);
            assertThat(events.get(2).path("records")).singleElement().satisfies(record -> {
                assertThat(TestLambda.textOf(record)).isEqualTo("{\"v\":\"b\"}");
                assertThat(record.path("recordId")).isEqualTo(events.get(0).at("/records/1/recordId"));
                assertThat(record.findPath("retryHint").asInt()).isEqualTo(2);
            });
        }
    }

    @Test
    void cutsAParcelToLambdasLimitAndRefusesARowThatIsOverIt() throws Exception {
        try (TestLambda lambda = TestLambda.forEachRecord((record, answer) -> answer.put("result", "Ok"));
                Destination destination = bench.sink(sink(TestLambda.FUNCTION, lambda))) {
            List<String> large = List.of("x".repeat(2_000_000));
            destination.deliver(bench.parcel(List.of(large, List.of("x".repeat(4_800_000)), large, large)));

            assertThat(lambda.events().stream()
                            .map(event -> event.path("records").size()))
                    .containsExactly(2, 1);
            assertThat(bench.refused()).extracting(Parcel.Refusal::row).containsExactly(1);
        }
    }

    @Test
    void aBacklogGetsThroughAFunctionThatFailsLargeCalls() throws Exception {
        List<String> taken = new CopyOnWriteArrayList<>();
        try (TestLambda lambda = new TestLambda(event -> {
                    if (event.path("records").size() > 100) {
                        throw new IllegalStateException("timed out");
                    }
                    event.path("records")
                            .forEach(record -> taken.add(TestLambda.textOf(((ObjectNode) record).put("result", "Ok"))));
                    return event;
                });
                Destination destination = bench.sink(sink(TestLambda.FUNCTION, lambda))) {
            Parcel parcel = bench.parcelOf(
                    IntStream.range(0, 1_000).mapToObj(Integer::toString).toArray(String[]::new));
            for (int attempt = 0; attempt < 30 && parcel.headway().rows() < parcel.size(); attempt++) {
                try {
                    destination.deliver(parcel);
                } catch (TryAgain again) {
                    assertThat(again).hasMessageContaining("timed out");
                }
            }
        }
        assertThat(taken).hasSize(1_000).doesNotHaveDuplicates();
    }

    @Test
    void aMissingFunctionIsTriedAgain() throws Exception {
        try (TestLambda lambda = new TestLambda(event -> event);
                Destination destination = bench.sink(sink("absent", lambda))) {
            assertThatThrownBy(() -> destination.deliver(bench.parcel(List.of(List.of("a")))))
                    .isInstanceOf(TryAgain.class)
                    .hasStackTraceContaining("Function not found");
        }
    }

    private static String sink(String function, TestLambda lambda) {
        return "CREATE STREAM s (v VARCHAR); CREATE SINK k FROM s WITH (connector = 'lambda', function = '%s', %s);"
                .formatted(function, Dummy.at(lambda.address()));
    }
}
