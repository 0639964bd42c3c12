package pumphouse.api.firehose;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import pumphouse.api.aws.Action;
import pumphouse.api.aws.AwsException;
import pumphouse.api.aws.Fields;
import pumphouse.api.aws.Members;
import pumphouse.api.aws.Reply;
import pumphouse.api.aws.Shape;
import pumphouse.api.aws.Structure;
import pumphouse.api.streams.Streams;
import pumphouse.log.NewRecord;
import pumphouse.log.Receipt;
import pumphouse.log.SequenceNumbers;
import pumphouse.log.StreamInfo;

/**
 * Puts records, in any stream of the name given, so that producers can feed an application whose deploy made its input. A
 * call's records are one transaction, and a record's id is its sequence number.
 */
record WriteActions(Streams streams) {
    private static final int MOST_RECORDS = 500;
    private static final int LARGEST_RECORD = 1000 * 1024;
    private static final int LARGEST_BATCH = 4 << 20;

    void addTo(Map<String, Action> actions) {
        Structure record = Shape.structure().required("Data", Shape.bytes(LARGEST_RECORD));
        Structure one = FirehoseService.NAMED.required("Record", record);
        Structure many = FirehoseService.NAMED.required("Records", Shape.list(record, 1, MOST_RECORDS));
        Function<Fields, String> name = request -> request.text(FirehoseService.NAME);
        actions.put("PutRecord", Action.writing(one, name, request -> putOne(request.fields())));
        actions.put("PutRecordBatch", Action.writing(many, name, request -> putMany(request.fields())));
    }

    private CompletableFuture<Reply> putOne(Fields request) {
        StreamInfo stream = writable(request);
        return put(stream, List.of(request.structure("Record")))
                .thenApply(receipt ->
                        Members.of("RecordId", idOf(stream, receipt, 0)).with("Encrypted", false));
    }

    private CompletableFuture<Reply> putMany(Fields request) {
        StreamInfo stream = writable(request);
        return put(stream, request.structures("Records")).thenApply(receipt -> (Reply.Written) output -> {
            output.writeStartObject();
            output.writeNumberField("FailedPutCount", 0);
            output.writeBooleanField("Encrypted", false);
            output.writeArrayFieldStart("RequestResponses");
            for (int index = 0; index < receipt.shards().length; index++) {
                output.writeStartObject();
                output.writeStringField("RecordId", idOf(stream, receipt, index));
                output.writeEndObject();
            }
            output.writeEndArray();
            output.writeEndObject();
        });
    }

    private StreamInfo writable(Fields request) {
        StreamInfo stream = streams.find(request.text(FirehoseService.NAME));
        if (DeliveryStream.isOne(stream) && !DeliveryStream.of(stream).type().equals(DeliveryStream.DIRECT_PUT)) {
            throw AwsException.invalidArgument(
                    "This operation is not permitted on KinesisStreamAsSource delivery stream type.");
        }
        return stream;
    }

    private CompletableFuture<Receipt> put(StreamInfo stream, List<Fields> entries) {
        // One key for the call keeps its records together and in order; another for the next spreads calls over shards.
        String partitionKey = Integer.toHexString(ThreadLocalRandom.current().nextInt());
        List<NewRecord> records = new ArrayList<>(entries.size());
        long bytes = 0;
        for (Fields entry : entries) {
            byte[] data = entry.bytes("Data");
            bytes += data.length;
            records.add(new NewRecord(partitionKey, data));
        }
        if (bytes > LARGEST_BATCH) {
            throw AwsException.invalidArgument("Records size exceeds 4 MB limit");
        }
        return streams.put(stream, records);
    }

    private static String idOf(StreamInfo stream, Receipt receipt, int index) {
        return SequenceNumbers.of(stream.id(), receipt.shards()[index], receipt.positions()[index]);
    }
}
