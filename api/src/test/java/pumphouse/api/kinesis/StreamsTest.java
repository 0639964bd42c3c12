package pumphouse.api.kinesis;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import pumphouse.runtime.server.Deployment;
import pumphouse.sql.text.SqlText;
import software.amazon.awssdk.services.kinesis.model.EncryptionType;
import software.amazon.awssdk.services.kinesis.model.ListStreamsResponse;
import software.amazon.awssdk.services.kinesis.model.ListTagsForStreamResponse;
import software.amazon.awssdk.services.kinesis.model.MetricsName;
import software.amazon.awssdk.services.kinesis.model.StreamDescriptionSummary;
import software.amazon.awssdk.services.kinesis.model.StreamMode;
import software.amazon.awssdk.services.kinesis.model.StreamStatus;
import software.amazon.awssdk.services.kinesis.model.Tag;

class StreamsTest extends WithStream {
    @Test
    void aStreamIsActiveAtOnceAndGoneAtOnce() {
        int shardsBefore = kinesis.describeLimits().openShardCount();
        create(3);

        assertThat(summary())
                .returns(ARN, StreamDescriptionSummary::streamARN)
                .returns(StreamStatus.ACTIVE, StreamDescriptionSummary::streamStatus)
                .returns(3, StreamDescriptionSummary::openShardCount)
                .returns(24, StreamDescriptionSummary::retentionPeriodHours)
                .returns(Instant.ofEpochMilli(now.get()), StreamDescriptionSummary::streamCreationTimestamp);
        assertThat(kinesis.describeLimits().openShardCount()).isEqualTo(shardsBefore + 3);
        assertRefused("ResourceInUse", "already exists", () -> create(1));
        assertRefused(
                "InvalidArgument",
                "doesn't match",
                () -> kinesis.deleteStream(request -> request.streamARN(ARN).streamName("other")));

        kinesis.deleteStream(request -> request.streamARN(ARN));
        assertRefused("ResourceNotFound", "Stream orders under account 000000000000 not found.", this::summary);
        assertRefused("LimitExceeded", "Limit: 10000", () -> create(Integer.MAX_VALUE));
    }

    @Test
    void anApplicationKeepsItsStream() {
        SqlText sql = new SqlText("app.sql", """
                CREATE SOURCE orders (n INTEGER);
                CREATE STREAM copies (n INTEGER);
                CREATE PUMP copying AS INSERT INTO copies SELECT STREAM n FROM orders;
                """);
        server.applications().deploy(new Deployment("app", List.of(sql), Map.of(), null, null));

        assertRefused(
                "ResourceInUse", "application app", () -> kinesis.deleteStream(request -> request.streamName(STREAM)));
    }

    @Test
    void listsStreamsByPage() {
        Stream.of("z3", "z1", "z2").forEach(name -> kinesis.createStream(request -> request.streamName(name)));

        ListStreamsResponse first = kinesis.listStreams(
                request -> request.exclusiveStartStreamName("z").limit(2));
        ListStreamsResponse second = kinesis.listStreams(request -> request.nextToken(first.nextToken()));

        assertThat(first.streamNames()).containsExactly("z1", "z2");
        assertThat(first.hasMoreStreams()).isTrue();
        assertThat(second.streamNames()).containsExactly("z3");
        assertThat(second.nextToken()).isNull();
        assertThat(second.streamSummaries().get(0).streamModeDetails().streamMode())
                .isEqualTo(StreamMode.ON_DEMAND);
    }

    @Test
    void retentionMovesOnlyInTheDirectionAsked() {
        create(1);
        increase(48);
        assertRefused("InvalidArgument", "can not be shorter", () -> increase(47));
        assertRefused("InvalidArgument", "can not be longer", () -> decrease(49));
        assertRefused("InvalidArgument", "too short", () -> decrease(23));
        assertRefused("InvalidArgument", "too long", () -> increase(8761));
        decrease(30);

        assertThat(server.log().stream(STREAM).orElseThrow().retention()).hasHours(30);
    }

    @Test
    void settingsOutliveARestart() {
        create(1);
        kinesis.startStreamEncryption(request ->
                request.streamName(STREAM).encryptionType(EncryptionType.KMS).keyId("alias/a"));
        kinesis.updateStreamMode(
                request -> request.streamARN(ARN).streamModeDetails(mode -> mode.streamMode(StreamMode.ON_DEMAND)));
        kinesis.updateStreamWarmThroughput(request -> request.streamARN(ARN).warmThroughputMiBps(9));
        kinesis.updateAccountSettings(
                request -> request.minimumThroughputBillingCommitment(commitment -> commitment.status("ENABLED")));
        kinesis.enableEnhancedMonitoring(request -> request.streamName(STREAM).shardLevelMetrics(MetricsName.ALL));
        assertThat(kinesis.disableEnhancedMonitoring(
                                request -> request.streamName(STREAM).shardLevelMetrics(MetricsName.INCOMING_BYTES))
                        .currentShardLevelMetrics())
                .hasSize(7);

        restart(usualSettings());

        StreamDescriptionSummary summary = summary();
        assertThat(summary.keyId()).isEqualTo("alias/a");
        assertThat(summary.warmThroughput().targetMiBps()).isEqualTo(9);
        assertThat(summary.enhancedMonitoring().get(0).shardLevelMetrics())
                .hasSize(6)
                .doesNotContain(MetricsName.INCOMING_BYTES);
        assertThat(kinesis.describeAccountSettings(request -> {})
                        .minimumThroughputBillingCommitment()
                        .statusAsString())
                .isEqualTo("ENABLED");
        assertRefused("Validation", "On-Demand", () -> split(0, MIDDLE));
        kinesis.stopStreamEncryption(request ->
                request.streamName(STREAM).encryptionType(EncryptionType.KMS).keyId("alias/a"));
        assertThat(summary().encryptionType()).isEqualTo(EncryptionType.NONE);
    }

    @Test
    void tagsAreSharedByBothFamiliesOfCalls() {
        kinesis.createStream(request -> request.streamName(STREAM).shardCount(1).tags(Map.of("c", "3")));
        kinesis.addTagsToStream(request -> request.streamName(STREAM).tags(Map.of("a", "1", "gone", "")));
        kinesis.tagResource(request -> request.resourceARN(ARN).tags(Map.of("b/ü", "2", "too", "")));
        kinesis.removeTagsFromStream(request -> request.streamName(STREAM).tagKeys("gone"));
        kinesis.untagResource(request -> request.resourceARN(ARN).tagKeys("too", "never"));
        Map<String, String> many =
                IntStream.range(0, 48).boxed().collect(Collectors.toMap(String::valueOf, String::valueOf));
        assertRefused(
                "InvalidArgument",
                "more than 50",
                () -> kinesis.addTagsToStream(
                        request -> request.streamName(STREAM).tags(many)));
        assertRefused(
                "InvalidArgument",
                "invalid characters",
                () -> kinesis.tagResource(request -> request.resourceARN(ARN).tags(Map.of("a", ";"))));

        ListTagsForStreamResponse page = kinesis.listTagsForStream(
                request -> request.streamName(STREAM).exclusiveStartTagKey("a").limit(1));
        assertThat(page.tags()).extracting(Tag::key).containsExactly("b/ü");
        assertThat(page.hasMoreTags()).isTrue();
        assertThat(kinesis.listTagsForResource(request -> request.resourceARN(ARN))
                        .tags())
                .extracting(Tag::value)
                .containsExactly("1", "2", "3");
    }

    @Test
    void storesAPolicy() {
        create(1);
        kinesis.putResourcePolicy(request -> request.resourceARN(ARN).policy("{\"Statement\": []}"));
        assertRefused(
                "InvalidArgument",
                "not JSON",
                () -> kinesis.putResourcePolicy(
                        request -> request.resourceARN(ARN).policy("{")));
        assertThat(kinesis.getResourcePolicy(request -> request.resourceARN(ARN))
                        .policy())
                .isEqualTo("{\"Statement\": []}");

        kinesis.deleteResourcePolicy(request -> request.resourceARN(ARN));
        assertThat(kinesis.getResourcePolicy(request -> request.resourceARN(ARN))
                        .policy())
                .isEqualTo("{}");
    }

    @Test
    void consumersComeAndGoWithTheirTags() {
        create(1);
        String first = register("a");
        register("b");
        kinesis.tagResource(request -> request.resourceARN(first).tags(Map.of("team", "x")));
        assertRefused("ResourceInUse", "already exists", () -> register("a"));
        assertRefused("ResourceInUse", "consumers", () -> kinesis.deleteStream(request -> request.streamName(STREAM)));
        assertThat(first).isEqualTo(ARN + "/consumer/a:" + now.get() / 1000);
        assertThat(kinesis.listTagsForResource(request -> request.resourceARN(first))
                        .tags())
                .hasSize(1);
        assertThat(kinesis.listTagsForResource(request -> request.resourceARN(ARN))
                        .tags())
                .isEmpty();
        assertThat(kinesis.listStreamConsumersPaginator(
                        request -> request.streamARN(ARN).maxResults(1)))
                .extracting(page -> page.consumers().get(0).consumerName())
                .containsExactly("a", "b");

        kinesis.deregisterStreamConsumer(request -> request.streamARN(ARN).consumerName("a"));
        assertThat(summary().consumerCount()).isEqualTo(1);
        pass(Duration.ofSeconds(1));
        String second = register("a");
        assertRefused(
                "ResourceNotFound", first, () -> kinesis.describeStreamConsumer(request -> request.consumerARN(first)));
        assertThat(kinesis.listTagsForResource(request -> request.resourceARN(second))
                        .tags())
                .isEmpty();
    }

    private String register(String name) {
        return kinesis.registerStreamConsumer(request -> request.streamARN(ARN).consumerName(name))
                .consumer()
                .consumerARN();
    }

    private void increase(int hours) {
        kinesis.increaseStreamRetentionPeriod(
                request -> request.streamName(STREAM).retentionPeriodHours(hours));
    }

    private void decrease(int hours) {
        kinesis.decreaseStreamRetentionPeriod(
                request -> request.streamName(STREAM).retentionPeriodHours(hours));
    }

    private StreamDescriptionSummary summary() {
        return kinesis.describeStreamSummary(request -> request.streamName(STREAM))
                .streamDescriptionSummary();
    }
}
