package pumphouse.api.firehose;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import pumphouse.api.aws.WithClients;
import pumphouse.log.LogRecord;
import pumphouse.log.SequenceNumbers;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.firehose.FirehoseClient;
import software.amazon.awssdk.services.firehose.model.DeliveryStreamDescription;
import software.amazon.awssdk.services.firehose.model.DeliveryStreamType;
import software.amazon.awssdk.services.firehose.model.ExtendedS3DestinationDescription;
import software.amazon.awssdk.services.firehose.model.ListDeliveryStreamsResponse;
import software.amazon.awssdk.services.firehose.model.PutRecordBatchResponse;
import software.amazon.awssdk.services.firehose.model.Record;
import software.amazon.awssdk.services.firehose.model.Tag;

class FirehoseTest extends WithClients {
    private static final String NAME = "clicks";
    private static final String ROLE = "arn:aws:iam::000000000000:role/any";
    private static final String BUCKET = "arn:aws:s3:::bucket";

    private FirehoseClient firehose;

    @BeforeEach
    void connect() {
        firehose = client(FirehoseClient.builder());
    }

    @Test
    void recordsLandInTheStreamOfThatName() {
        assertThat(create(NAME)).isEqualTo("arn:aws:firehose:eu-west-1:000000000000:deliverystream/clicks");

        String id = firehose.putRecord(
                        request -> request.deliveryStreamName(NAME).record(record(1)))
                .recordId();
        PutRecordBatchResponse batch = put(List.of(record(2), record(0)));

        List<LogRecord> stored = stored();
        assertThat(batch.failedPutCount()).isZero();
        assertThat(stored).extracting(record -> record.data().length).containsExactly(1, 2, 0);
        assertThat(stored)
                .map(SequenceNumbers::of)
                .containsExactly(
                        id,
                        batch.requestResponses().get(0).recordId(),
                        batch.requestResponses().get(1).recordId());

        firehose.deleteDeliveryStream(request -> request.deliveryStreamName(NAME));
        assertRefused("ResourceNotFound", "Firehose clicks under account", () -> put(List.of(record(1))));
    }

    @Test
    void refusesWholeBatchesPastTheLimits() {
        create(NAME);

        assertRefused("Validation", "1024000", () -> put(List.of(record(1), record(1_024_001))));
        assertRefused("Validation", "500", () -> put(Collections.nCopies(501, record(1))));
        assertRefused("InvalidArgument", "4 MB", () -> put(Collections.nCopies(5, record(1_024_000))));
        assertThat(stored()).isEmpty();
    }

    @Test
    void aStreamThatWasThereBeforeStaysAfter() {
        kinesis.createStream(request -> request.streamName(NAME).shardCount(1));
        put(List.of(record(1)));
        assertRefused("ResourceNotFound", NAME, this::describe);

        create(NAME);
        assertRefused("ResourceInUse", "already exists", () -> create(NAME));
        firehose.deleteDeliveryStream(request -> request.deliveryStreamName(NAME));

        assertRefused("ResourceNotFound", NAME, this::describe);
        assertThat(stored()).hasSize(1);
    }

    @Test
    void anUpdateChangesOnlyWhatItNames() {
        create(NAME);
        assertRefused("Validation", "SizeInMBs", () -> updateSize("1", 129));
        updateSize("1", 64);
        assertRefused("ConcurrentModification", "current version id: 2", () -> updateSize("1", 32));

        restart(usualSettings());
        connect();

        DeliveryStreamDescription description = describe();
        ExtendedS3DestinationDescription bucket =
                description.destinations().get(0).extendedS3DestinationDescription();
        assertThat(description.versionId()).isEqualTo("2");
        assertThat(description.createTimestamp()).isEqualTo(Instant.ofEpochMilli(now.get()));
        assertThat(bucket.prefix()).isEqualTo("raw/");
        assertThat(bucket.bufferingHints().sizeInMBs()).isEqualTo(64);
        assertThat(bucket.bufferingHints().intervalInSeconds()).isEqualTo(300);
        assertThat(description.destinations().get(0).s3DestinationDescription().bucketARN())
                .isEqualTo(BUCKET);
    }

    @Test
    void keepsNoSecrets() {
        firehose.createDeliveryStream(request -> request.deliveryStreamName(NAME)
                .httpEndpointDestinationConfiguration(http -> http.endpointConfiguration(
                                endpoint -> endpoint.url("https://127.0.0.1").accessKey("hush"))
                        .s3Configuration(bucket -> bucket.bucketARN(BUCKET).roleARN(ROLE))));

        assertThat(describe()
                        .destinations()
                        .get(0)
                        .httpEndpointDestinationDescription()
                        .s3DestinationDescription()
                        .bucketARN())
                .isEqualTo(BUCKET);
        assertThat(server.log().stream(NAME).orElseThrow().attributes().toString())
                .contains("https://127.0.0.1")
                .doesNotContain("hush");
    }

    @Test
    void listsByTypeAndPage() {
        String source = "arn:aws:kinesis:eu-west-1:000000000000:stream/source";
        Stream.of("d2", "d1").forEach(this::create);
        firehose.createDeliveryStream(request -> request.deliveryStreamName(NAME)
                .deliveryStreamType(DeliveryStreamType.KINESIS_STREAM_AS_SOURCE)
                .kinesisStreamSourceConfiguration(
                        kinesis -> kinesis.kinesisStreamARN(source).roleARN(ROLE)));

        ListDeliveryStreamsResponse page = firehose.listDeliveryStreams(request ->
                request.deliveryStreamType(DeliveryStreamType.DIRECT_PUT).limit(1));

        assertThat(page.deliveryStreamNames()).containsExactly("d1");
        assertThat(page.hasMoreDeliveryStreams()).isTrue();
        assertThat(firehose.listDeliveryStreams(request -> request.exclusiveStartDeliveryStreamName("d1"))
                        .deliveryStreamNames())
                .containsExactly("d2");
        assertThat(describe().source().kinesisStreamSourceDescription().deliveryStartTimestamp())
                .isEqualTo(Instant.ofEpochMilli(now.get()));
        assertRefused("InvalidArgument", "not permitted", () -> put(List.of(record(1))));
    }

    @Test
    void storesTagsAndTheEncryptionSetting() {
        create(NAME);
        firehose.tagDeliveryStream(request -> request.deliveryStreamName(NAME)
                .tags(
                        Tag.builder().key("b").value("2").build(),
                        Tag.builder().key("a").build()));
        firehose.untagDeliveryStream(request -> request.deliveryStreamName(NAME).tagKeys("a"));
        firehose.startDeliveryStreamEncryption(request -> request.deliveryStreamName(NAME));

        assertThat(firehose.listTagsForDeliveryStream(request -> request.deliveryStreamName(NAME))
                        .tags())
                .containsExactly(Tag.builder().key("b").value("2").build());
        assertThat(describe().deliveryStreamEncryptionConfiguration().statusAsString())
                .isEqualTo("ENABLED");
        firehose.stopDeliveryStreamEncryption(request -> request.deliveryStreamName(NAME));
        assertThat(describe().deliveryStreamEncryptionConfiguration().statusAsString())
                .isEqualTo("DISABLED");
    }

    private String create(String name) {
        return firehose.createDeliveryStream(request -> request.deliveryStreamName(name)
                        .extendedS3DestinationConfiguration(
                                bucket -> bucket.bucketARN(BUCKET).roleARN(ROLE).prefix("raw/")))
                .deliveryStreamARN();
    }

    private void updateSize(String version, int megabytes) {
        firehose.updateDestination(request -> request.deliveryStreamName(NAME)
                .currentDeliveryStreamVersionId(version)
                .destinationId(describe().destinations().get(0).destinationId())
                .extendedS3DestinationUpdate(bucket -> bucket.bufferingHints(hints -> hints.sizeInMBs(megabytes))));
    }

    private DeliveryStreamDescription describe() {
        return firehose.describeDeliveryStream(request -> request.deliveryStreamName(NAME))
                .deliveryStreamDescription();
    }

    private PutRecordBatchResponse put(List<Record> records) {
        return firehose.putRecordBatch(
                request -> request.deliveryStreamName(NAME).records(records));
    }

    private List<LogRecord> stored() {
        return server.log()
                .read(server.log().stream(NAME).orElseThrow(), 0, 0, 1000, Long.MAX_VALUE)
                .records();
    }

    private static Record record(int length) {
        return Record.builder().data(SdkBytes.fromByteArray(new byte[length])).build();
    }
}
