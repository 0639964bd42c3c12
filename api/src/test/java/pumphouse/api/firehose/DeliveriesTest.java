package pumphouse.api.firehose;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import pumphouse.api.aws.WithClients;
import pumphouse.api.server.Settings;
import pumphouse.connectors.aws.StandIns;
import pumphouse.runtime.connect.SinkCursor;
import pumphouse.testkit.Eventually;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.firehose.FirehoseClient;
import software.amazon.awssdk.services.firehose.model.ExtendedS3DestinationConfiguration;
import software.amazon.awssdk.services.firehose.model.FailureDescription;
import software.amazon.awssdk.services.firehose.model.Processor;

class DeliveriesTest extends WithClients {
    private static final String NAME = "clicks";
    private static final String ROLE = "arn:aws:iam::000000000000:role/any";

    private FirehoseClient firehose;

    @Override
    protected Settings usualSettings() {
        return super.usualSettings()
                .withStandIns(new StandIns(Map.of(), new StandIns.Buckets(folder.resolve("buckets"), Map.of())));
    }

    @BeforeEach
    void connect() {
        firehose = client(FirehoseClient.builder());
    }

    @Test
    void recordsAreJoinedIntoAnObjectOnceItsIntervalHasPassedThoughTheServerRestarts() throws IOException {
        create(s3 -> s3.prefix("${HOME}/").bufferingHints(hints -> hints.intervalInSeconds(60)));
        String time = String.format(
                Locale.ROOT,
                "%1$tY/%1$tm/%1$td/%1$tH/clicks-1-%1$tF-%1$tH-%1$tM-%1$tS-",
                Instant.ofEpochMilli(now.get()).atOffset(ZoneOffset.UTC));
        put("a");
        pass(Duration.ofSeconds(59));
        restart(usualSettings());
        connect();
        put("b");
        pass(Duration.ofSeconds(1));

        Eventually.passes(() -> assertThat(objects()).singleElement().satisfies(object -> {
            assertThat(object.toString()).contains("/buckets/bucket/${HOME}/" + time);
            assertThat(object).hasContent("ab");
        }));
    }

    @Test
    void aKinesisSourceIsDeliveredFromTheCreationOnWithItsAggregatesUnpacked() throws Exception {
        kinesis.createStream(request -> request.streamName("source").shardCount(1));
        putInSource("before".getBytes(StandardCharsets.UTF_8));
        pass(Duration.ofSeconds(1));
        firehose.createDeliveryStream(request -> request.deliveryStreamName(NAME)
                .deliveryStreamType("KinesisStreamAsSource")
                .kinesisStreamSourceConfiguration(source ->
                        source.roleARN(ROLE).kinesisStreamARN("arn:aws:kinesis:eu-west-1:000000000000:stream/source"))
                .extendedS3DestinationConfiguration(s3 -> bucket(s3)
                        .compressionFormat("GZIP")
                        .processingConfiguration(processing -> processing
                                .enabled(true)
                                .processors(Processor.builder()
                                        .type("AppendDelimiterToRecord")
                                        .build()))));
        // The key "k", and then the records "x" and "y".
        byte[] message = HexFormat.of().parseHex("0a016b" + "1a0508001a0178" + "1a0508001a0179");
        putInSource(ByteBuffer.allocate(message.length + 20)
                .putInt(0xF3899AC2)
                .put(message)
                .put(MessageDigest.getInstance("MD5").digest(message))
                .array());

        firehose.deleteDeliveryStream(request -> request.deliveryStreamName(NAME));

        assertThat(objects()).singleElement().asString().endsWith(".gz");
        try (InputStream object =
                new GZIPInputStream(Files.newInputStream(objects().get(0)))) {
            assertThat(object.readAllBytes()).asString(StandardCharsets.UTF_8).isEqualTo("x\ny\n");
        }
        assertThat(SinkCursor.all(server.log())).isEmpty();
    }

    @Test
    void aDestinationThatCannotBeServedSaysWhyAndIsDeliveredOnceItCan() throws IOException {
        restart(super.usualSettings());
        connect();
        create(s3 -> s3.compressionFormat("Snappy").bufferingHints(hints -> hints.intervalInSeconds(0)));
        put("a");
        assertThat(failure().details()).contains("Nothing is delivered", "no section firehose");

        restart(usualSettings());
        connect();
        assertThat(failure().details()).contains("a CompressionFormat other than GZIP");

        firehose.updateDestination(request -> request.deliveryStreamName(NAME)
                .currentDeliveryStreamVersionId("1")
                .destinationId(Destinations.ID)
                .extendedS3DestinationUpdate(s3 -> s3.compressionFormat("UNCOMPRESSED")));
        Eventually.passes(() -> assertThat(objects())
                .singleElement()
                .satisfies(object -> assertThat(object).hasContent("a")));
        assertThat(failure()).isNull();
    }

    @Test
    void recordsThatWaitAreDeletedOnlyByForce() {
        create(s3 -> {});
        firehose.updateDestination(request -> request.deliveryStreamName(NAME)
                .currentDeliveryStreamVersionId("1")
                .destinationId(Destinations.ID)
                .extendedS3DestinationUpdate(s3 -> s3.compressionFormat("Snappy")));
        put("a");

        assertThatThrownBy(() -> kinesis.deleteStream(request -> request.streamName(NAME)))
                .hasMessageContaining("DeleteDeliveryStream");
        assertThatThrownBy(() -> firehose.deleteDeliveryStream(request -> request.deliveryStreamName(NAME)))
                .hasMessageContaining("AllowForceDelete");
        firehose.deleteDeliveryStream(
                request -> request.deliveryStreamName(NAME).allowForceDelete(true));
        assertThat(server.log().stream(NAME)).isEmpty();
    }

    private void create(Consumer<ExtendedS3DestinationConfiguration.Builder> settings) {
        firehose.createDeliveryStream(request ->
                request.deliveryStreamName(NAME).extendedS3DestinationConfiguration(s3 -> settings.accept(bucket(s3))));
    }

    private static ExtendedS3DestinationConfiguration.Builder bucket(ExtendedS3DestinationConfiguration.Builder s3) {
        return s3.bucketARN("arn:aws:s3:::bucket").roleARN(ROLE);
    }

    private void put(String data) {
        firehose.putRecord(request ->
                request.deliveryStreamName(NAME).record(record -> record.data(SdkBytes.fromUtf8String(data))));
    }

    private void putInSource(byte[] data) {
        kinesis.putRecord(
                request -> request.streamName("source").partitionKey("k").data(SdkBytes.fromByteArray(data)));
    }

    private FailureDescription failure() {
        return firehose.describeDeliveryStream(request -> request.deliveryStreamName(NAME))
                .deliveryStreamDescription()
                .failureDescription();
    }

    private List<Path> objects() throws IOException {
        try (Stream<Path> files = Files.walk(folder.resolve("buckets"))) {
            return files.filter(Files::isRegularFile).toList();
        }
    }
}
