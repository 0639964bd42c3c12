package pumphouse.connectors.kinesis;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import pumphouse.connectors.Bench;
import pumphouse.connectors.Fetched;
import pumphouse.connectors.Incoming;
import pumphouse.connectors.RecordSource;
import pumphouse.connectors.aws.Dummy;
import pumphouse.connectors.aws.Relay;
import pumphouse.testkit.Eventually;
import pumphouse.testkit.TestKinesis;

class KinesisSourceTest {
    private static final int KEYS = 20;

    private final Bench bench = new Bench();
    private final TestKinesis stream = TestKinesis.withShards(1);
    private final List<Incoming> read = new ArrayList<>();
    private byte @Nullable [] position;

    @Test
    void readsEachKeyInOrderThroughASplitAndAMergeThoughItIsOpenedAnewForEveryOtherFetch() {
        putRound(1);
        stream.split(0);
        putRound(2);
        stream.merge(1, 2);
        putRound(3);

        Eventually.passes(() -> {
            try (RecordSource source = open(stream.server().address(), "earliest")) {
                fetch(source);
                fetch(source);
            }
            assertThat(read).hasSizeGreaterThanOrEqualTo(3 * KEYS);
        });

        assertThat(read.stream()
                        .collect(Collectors.groupingBy(
                                Incoming::key, Collectors.mapping(this::text, Collectors.joining()))))
                .hasSize(KEYS)
                .allSatisfy((key, rounds) -> assertThat(rounds).isEqualTo("123"));
        assertThat(read.stream()
                        .map(record -> text(record) + " in " + record.partition())
                        .distinct())
                .containsExactly("1 in 0", "2 in 0", "2 in 1", "3 in 0");
    }

    @Test
    void latestSkipsWhatIsThereAtTheDeployAndNothingThatComesBeforeTheFirstContact() throws Exception {
        putRound(1);
        bench.pass(Duration.between(bench.instant(), Instant.now().plusMillis(1)));
        open(stream.server().address(), "latest").close();
        Eventually.passes(() -> assertThat(System.currentTimeMillis()).isGreaterThan(bench.millis()));
        putRound(2);
        bench.pass(Duration.ofHours(1));
        try (RecordSource source = open(stream.server().address(), "latest")) {
            fetch(source);
        }
        assertThat(read).extracting(this::text).hasSize(KEYS).containsOnly("2");
    }

    @Test
    void followsPagesOfShardsAndOutlastsThrottlingAndAnExpiredIterator() throws Exception {
        putRound(1);
        try (Relay relay = new Relay(stream.server());
                RecordSource source = open(relay.address(), "earliest")) {
            relay.next("ListShards", first -> {
                relay.next(
                        "ListShards",
                        second -> second.size() == 1 && second.has("NextToken")
                                ? stream.server().call("ListShards", first.toString())
                                : second);
                return JsonNodeFactory.instance.objectNode().put("NextToken", "more");
            });
            fetch(source);
            putRound(2);
            for (String error : List.of("ProvisionedThroughputExceededException", "ExpiredIteratorException")) {
                relay.failNext("GetRecords", error);
                assertThat(fetch(source).caughtUp()).isFalse();
            }
            assertThat(fetch(source).caughtUp()).isTrue();
            assertThat(fetch(source).position()).isNull();
        }
        assertThat(read.stream().map(this::text).collect(Collectors.joining()))
                .isEqualTo("1".repeat(KEYS) + "2".repeat(KEYS));
    }

    @Test
    void tellsOfAnAbsenceLongerThanTheStreamsRetention() throws Exception {
        for (Duration absence : List.of(Duration.ofHours(23), Duration.ofHours(25), Duration.ZERO)) {
            try (RecordSource source = open(stream.server().address(), "earliest")) {
                fetch(source);
            }
            bench.pass(absence);
        }
        assertThat(read).singleElement().satisfies(notice -> {
            assertThat(notice.use()).isEqualTo(Incoming.Use.REJECTED);
            assertThat(notice.problem()).contains("shardId-000000000000 had been read up to 2024-03-02T09:00:00Z");
        });
    }

    @Test
    void tellsOfAPauseLongerThanTheStreamsRetention() throws Exception {
        try (Relay relay = new Relay(stream.server());
                RecordSource source = open(relay.address(), "earliest")) {
            fetch(source);
            bench.pass(Duration.ofHours(25));
            relay.failNext("GetRecords", "ExpiredIteratorException");
            fetch(source);
            fetch(source);
        }
        assertThat(read)
                .extracting(Incoming::problem)
                .singleElement()
                .asString()
                .endsWith("Records may have expired");
    }

    private void putRound(int round) {
        stream.put(IntStream.range(0, KEYS)
                .mapToObj(key -> new TestKinesis.Entry("k" + key, Integer.toString(round)))
                .toList());
    }

    private RecordSource open(URI endpoint, String start) throws Exception {
        return bench.source(
                "CREATE SOURCE s (n INTEGER) WITH (connector = 'kinesis', stream = '%s', start = '%s', %s);"
                        .formatted(stream.stream(), start, Dummy.at(endpoint)),
                position);
    }

    private Fetched fetch(RecordSource source) throws Exception {
        Fetched fetched = source.fetch();
        read.addAll(fetched.records());
        position = fetched.position() == null ? position : fetched.position();
        return fetched;
    }

    private String text(Incoming record) {
        return new String(record.data(), StandardCharsets.UTF_8);
    }
}
