package pumphouse.api.kinesis;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import pumphouse.api.aws.Action;
import pumphouse.api.aws.AwsException;
import pumphouse.api.aws.AwsRequest;
import pumphouse.api.aws.Fields;
import pumphouse.api.aws.Reply;
import pumphouse.api.aws.Shape;
import pumphouse.api.aws.Structure;
import pumphouse.api.streams.Streams;
import pumphouse.log.NewRecord;
import pumphouse.log.Receipt;
import pumphouse.log.SequenceNumbers;
import pumphouse.log.Shard;
import pumphouse.log.StreamInfo;

/** Puts records. A call's records are one transaction, so no record fails alone, and none is acknowledged unsynced. */
record WriteActions(Streams streams) {
    private static final int MOST_RECORDS = 500;
    private static final int MOST_BYTES = Settings.LARGEST_RECORD_KIB * 1024;

    private static final SerializedString SEQUENCE_NUMBER = new SerializedString("SequenceNumber");
    private static final SerializedString SHARD_ID = new SerializedString("ShardId");

    /** In hexadecimal: a 2, when the shard was made, an index that is not negative, when the put was, shard, version. */
    private static final Pattern NUMBER_OF_AWS = Pattern.compile("2(.{9}).[0-7].{17}(.{9}).{8}[12]");

    void addTo(Map<String, Action> actions) {
        Structure one = withRecord(Shapes.STREAM).optional("SequenceNumberForOrdering", Shapes.SEQUENCE_NUMBER);
        Structure many = Shapes.STREAM.required("Records", Shape.list(withRecord(Shape.structure()), 1, MOST_RECORDS));
        actions.put("PutRecord", Action.writing(one, Arns::streamName, this::putOne));
        actions.put("PutRecords", Action.writing(many, Arns::streamName, this::putMany));
    }

    private static Structure withRecord(Structure others) {
        return others.required("Data", Shape.bytes(MOST_BYTES))
                .required("PartitionKey", Shape.text(1, 256))
                .optional("ExplicitHashKey", Shapes.HASH_KEY);
    }

    private CompletableFuture<Reply> putOne(AwsRequest request) {
        StreamInfo stream = Arns.stream(streams, request);
        request.fields().optionalText("SequenceNumberForOrdering").ifPresent(number -> requirePast(number, stream));
        return streams.put(stream, recordsOf(List.of(request.fields()), stream))
                .thenApply(receipt -> (Reply.Written) output -> writePlace(output, stream, receipt, 0));
    }

    private CompletableFuture<Reply> putMany(AwsRequest request) {
        StreamInfo stream = Arns.stream(streams, request);
        return streams.put(stream, recordsOf(request.fields().structures("Records"), stream))
                .thenApply(receipt -> (Reply.Written) output -> {
                    output.writeStartObject();
                    output.writeNumberField("FailedRecordCount", 0);
                    output.writeArrayFieldStart("Records");
                    for (int index = 0; index < receipt.shards().length; index++) {
                        writePlace(output, stream, receipt, index);
                    }
                    output.writeEndArray();
                    output.writeEndObject();
                });
    }

    /** A new record follows every number that the stream has given, and every record that was put in AWS itself. */
    private void requirePast(String number, StreamInfo stream) {
        BigInteger given = new BigInteger(number);
        String next = SequenceNumbers.of(stream.id(), 0, streams.log().positionBound() + 1);
        if (given.compareTo(new BigInteger(next)) >= 0 && !cameFromAws(given)) {
            throw AwsException.invalidArgument("ExclusiveMinimumSequenceNumber " + number
                    + " used in PutRecord on stream " + Streams.inAccount(stream.name()) + " is invalid.");
        }
    }

    private boolean cameFromAws(BigInteger number) {
        Matcher parts = NUMBER_OF_AWS.matcher(number.toString(16));
        long second = streams.log().now() / 1000;
        return parts.matches()
                && Long.parseLong(parts.group(1), 16) <= second
                && Long.parseLong(parts.group(2), 16) <= second;
    }

    private static List<NewRecord> recordsOf(List<Fields> entries, StreamInfo stream) {
        int largest = Settings.largestRecordKib(stream) * 1024;
        List<NewRecord> records = new ArrayList<>(entries.size());
        long bytes = 0;
        for (Fields entry : entries) {
            byte[] data = entry.bytes("Data");
            if (data.length > largest) {
                throw AwsException.validation("Record " + (records.size() + 1) + " has " + data.length
                        + " bytes, but the stream " + stream.name() + " takes at most " + largest + ".");
            }
            bytes += data.length;
            BigInteger hashKey = entry.has("ExplicitHashKey") ? hashKeyOf(entry.text("ExplicitHashKey")) : null;
            records.add(new NewRecord(entry.text("PartitionKey"), hashKey, data, NewRecord.NO_ROWTIME));
        }
        if (bytes > MOST_BYTES) {
            throw AwsException.invalidArgument("Records size exceeds 10 MB limit");
        }
        return records;
    }

    private static BigInteger hashKeyOf(String digits) {
        BigInteger hashKey = new BigInteger(digits);
        if (hashKey.compareTo(Shard.HASH_KEYS) >= 0) {
            throw AwsException.invalidArgument("Invalid ExplicitHashKey. ExplicitHashKey must be in the range: "
                    + "[0, 2^128-1]. Specified value was " + digits);
        }
        return hashKey;
    }

    private static void writePlace(JsonGenerator output, StreamInfo stream, Receipt receipt, int index)
            throws IOException {
        int shard = receipt.shards()[index];
        output.writeStartObject();
        output.writeFieldName(SEQUENCE_NUMBER);
        writePlain(output, SequenceNumbers.of(stream.id(), shard, receipt.positions()[index]));
        output.writeFieldName(SHARD_ID);
        writePlain(output, SequenceNumbers.shardId(shard));
        output.writeEndObject();
    }

    /** Copies ASCII that needs no escape, rather than look at each character. */
    private static void writePlain(JsonGenerator output, String text) throws IOException {
        output.writeRawUTF8String(text.getBytes(StandardCharsets.ISO_8859_1), 0, text.length());
    }
}
