package pumphouse.api.kinesis;

import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.kinesis.model.ShardIteratorType.AFTER_SEQUENCE_NUMBER;
import static software.amazon.awssdk.services.kinesis.model.ShardIteratorType.AT_SEQUENCE_NUMBER;
import static software.amazon.awssdk.services.kinesis.model.ShardIteratorType.AT_TIMESTAMP;
import static software.amazon.awssdk.services.kinesis.model.ShardIteratorType.LATEST;
import static software.amazon.awssdk.services.kinesis.model.ShardIteratorType.TRIM_HORIZON;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.kinesis.model.GetRecordsResponse;
import software.amazon.awssdk.services.kinesis.model.PutRecordsRequestEntry;
import software.amazon.awssdk.services.kinesis.model.PutRecordsResponse;
import software.amazon.awssdk.services.kinesis.model.PutRecordsResultEntry;

class RecordsTest extends WithStream {
    @Test
    void anIteratorNeverRepeatsARecord() {
        create(1);
        String first = put("A");

        GetRecordsResponse page = readAll(0);
        GetRecordsResponse next = read(page.nextShardIterator());
        assertThat(texts(page.records())).containsExactly("A");
        assertThat(next.records()).isEmpty();
        assertThat(read(next.nextShardIterator()).records()).isEmpty();

        put("B");
        String start = shards().get(0).sequenceNumberRange().startingSequenceNumber();
        assertThat(texts(read(next.nextShardIterator()).records())).containsExactly("B");
        assertThat(texts(read(iterator(0, AFTER_SEQUENCE_NUMBER, first)).records()))
                .containsExactly("B");
        assertThat(texts(read(iterator(0, AT_SEQUENCE_NUMBER, first)).records()))
                .containsExactly("A", "B");
        assertThat(texts(read(iterator(0, AT_SEQUENCE_NUMBER, start)).records()))
                .containsExactly("A", "B");
        assertThat(texts(read(iterator(0, AFTER_SEQUENCE_NUMBER, start)).records()))
                .containsExactly("A", "B");
    }

    @Test
    void latestIsFixedWhenIssuedAndOutlivesARestart() {
        create(1);
        put("before");
        String latest = iterator(0, LATEST, null);
        put("after");

        restart(usualSettings());

        assertThat(texts(read(latest).records())).containsExactly("after");
        assertThat(texts(read(latest).records())).containsExactly("after");
        pass(Duration.ofSeconds(301));
        assertRefused("ExpiredIterator", "300000 milliseconds", () -> read(latest));
    }

    @Test
    void findsATimeToTheMillisecond() {
        create(1);
        put("early");
        pass(Duration.ofMillis(1));
        put("late");
        Instant late = Instant.ofEpochMilli(now.get());

        assertThat(read(iteratorAt(late)).records()).singleElement().satisfies(record -> {
            assertThat(record.data().asUtf8String()).isEqualTo("late");
            assertThat(record.approximateArrivalTimestamp()).isEqualTo(late);
        });
        assertThat(texts(read(iteratorAt(Instant.EPOCH)).records())).containsExactly("early", "late");
        assertRefused("InvalidArgument", "cannot be greater", () -> iteratorAt(late.plusMillis(1)));
    }

    @Test
    void aPageSaysHowFarBehindItIs() {
        create(1);
        put("A");
        put("B");
        pass(Duration.ofSeconds(7));

        GetRecordsResponse page = kinesis.getRecords(request ->
                request.shardIterator(iterator(0, TRIM_HORIZON, null)).limit(1));

        assertThat(texts(page.records())).containsExactly("A");
        assertThat(page.millisBehindLatest()).isEqualTo(7000);
        assertThat(read(page.nextShardIterator()).millisBehindLatest()).isZero();
    }

    @Test
    void routesByDigestOrExplicitKeyAndAnswersInOrder() {
        create(2);
        // The MD5 of "a" starts with 0c, and that of "b" with 92.
        PutRecordsRequestEntry forced =
                entry("a", new byte[] {3}).copy(record -> record.explicitHashKey(MIDDLE.toString()));

        PutRecordsResponse response = asyncKinesis()
                .putRecords(request ->
                        request.streamARN(ARN).records(entry("b", new byte[] {1}), entry("a", new byte[0]), forced))
                .join();

        List<PutRecordsResultEntry> results = response.records();
        assertThat(response.failedRecordCount()).isZero();
        assertThat(results).extracting(PutRecordsResultEntry::shardId).containsExactly(id(1), id(0), id(1));
        assertThat(readAll(1).records())
                .extracting(record -> record.sequenceNumber())
                .containsExactly(results.get(0).sequenceNumber(), results.get(2).sequenceNumber())
                .isSorted()
                .allMatch(number -> number.matches("49\\d{54}"));
    }

    @Test
    void refusesSequenceNumbersFromElsewhere() {
        create(2);
        String ofFirstShard = put("a");
        assertRefused("InvalidArgument", "It encodes " + id(0), () -> iterator(1, AT_SEQUENCE_NUMBER, ofFirstShard));
        assertRefused("InvalidArgument", "is invalid.", () -> iterator(0, AT_SEQUENCE_NUMBER, "5"));
        assertRefused("InvalidArgument", "and no StartingSequenceNumber.", () -> iterator(0, AT_SEQUENCE_NUMBER, null));
        assertRefused("InvalidArgument", "and also a", () -> iterator(0, LATEST, ofFirstShard));
        assertThat(putAfter(ofFirstShard)).isGreaterThan(ofFirstShard);
        assertRefused("InvalidArgument", "ExclusiveMinimumSequenceNumber", () -> putAfter("9".repeat(56)));
        String toCome = ofFirstShard.substring(0, 20) + "9".repeat(18) + "0".repeat(18);
        assertRefused("InvalidArgument", "ExclusiveMinimumSequenceNumber", () -> putAfter(toCome));
        BigInteger ofAws = BigInteger.TWO.pow(185).add(BigInteger.TWO);
        // An unknown version, a put in the future, and a shard made in the future.
        for (int bit : new int[] {0, 70, 183}) {
            assertRefused(
                    "InvalidArgument",
                    "ExclusiveMinimumSequenceNumber",
                    () -> putAfter(ofAws.setBit(bit).toString()));
        }
        assertThat(putAfter(ofAws.toString())).isGreaterThan(ofFirstShard);

        String stale = iterator(0, LATEST, null);
        kinesis.deleteStream(request -> request.streamName(STREAM));
        create(2);
        assertRefused(
                "InvalidArgument",
                "did not come from this stream",
                () -> iterator(0, AT_SEQUENCE_NUMBER, ofFirstShard));
        assertRefused("ResourceNotFound", "does not exist", () -> read(stale));
    }

    @Test
    void returnsAnAggregateUntouched() throws NoSuchAlgorithmException {
        create(1);
        // One key, "k", and two records of it, each "{}".
        byte[] message = HexFormat.of().parseHex("0a016b" + "1a0608001a027b7d".repeat(2));
        byte[] aggregate = ByteBuffer.allocate(4 + message.length + 16)
                .putInt(0xF3899AC2)
                .put(message)
                .put(MessageDigest.getInstance("MD5").digest(message))
                .array();

        kinesis.putRecords(request -> request.streamName(STREAM).records(entry("k", aggregate)));

        assertThat(readAll(0).records())
                .extracting(record -> record.data().asByteArray())
                .containsExactly(aggregate);
    }

    @Test
    void limitsRecordsAndCallsAndPages() {
        create(1);
        PutRecordsRequestEntry largest = entry("k", new byte[10 << 20]);
        PutRecordsRequestEntry small = entry("k", new byte[1]);
        assertRefused("InvalidArgument", "10 MB", () -> putAll(List.of(largest, small)));
        assertRefused("Validation", "10485760", () -> putAll(List.of(entry("k", new byte[(10 << 20) + 1]))));
        assertRefused("Validation", "less than or equal to 500", () -> putAll(Collections.nCopies(501, small)));

        putAll(List.of(largest));
        putAll(Collections.nCopies(500, small));
        GetRecordsResponse page = readAll(0);
        assertThat(page.records()).hasSize(1);
        assertThat(read(page.nextShardIterator()).records()).hasSize(500);

        kinesis.updateMaxRecordSize(request -> request.streamARN(ARN).maxRecordSizeInKiB(1024));
        assertRefused("Validation", "at most 1048576", () -> putAll(List.of(largest)));
    }

    private void putAll(List<PutRecordsRequestEntry> entries) {
        kinesis.putRecords(request -> request.streamName(STREAM).records(entries));
    }

    private String putAfter(String sequenceNumber) {
        return kinesis.putRecord(request -> request.streamName(STREAM)
                        .partitionKey("a")
                        .data(SdkBytes.fromUtf8String(""))
                        .sequenceNumberForOrdering(sequenceNumber))
                .sequenceNumber();
    }

    private String iteratorAt(Instant time) {
        return kinesis.getShardIterator(request -> request.streamARN(ARN)
                        .shardId(id(0))
                        .shardIteratorType(AT_TIMESTAMP)
                        .timestamp(time))
                .shardIterator();
    }
}
