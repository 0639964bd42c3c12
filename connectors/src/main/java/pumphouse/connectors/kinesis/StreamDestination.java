package pumphouse.connectors.kinesis;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import pumphouse.connectors.Cargo;
import pumphouse.connectors.CommonOptions;
import pumphouse.connectors.Destination;
import pumphouse.connectors.Parcel;
import pumphouse.connectors.Settings;
import pumphouse.connectors.TryAgain;
import pumphouse.formats.RecordEncoder;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.kinesis.model.KinesisException;
import software.amazon.awssdk.services.kinesis.model.ProvisionedThroughputExceededException;
import software.amazon.awssdk.services.kinesis.model.PutRecordsRequestEntry;
import software.amazon.awssdk.services.kinesis.model.PutRecordsResultEntry;

/**
 * Puts a parcel's rows with PutRecords. When some of a request's records fail, they go again, and so do the later ones of
 * the same partition key: the last record of a key is then still its latest row.
 */
final class StreamDestination implements Destination {
    static final int MOST_RECORDS = 500;

    private static final int REQUEST_BYTES = 5 << 20;
    private static final int LONGEST_KEY = 256;

    /** Every stream takes a record of this size, with its key. A larger one goes alone, and its stream decides. */
    private static final int USUAL_RECORD_BYTES = 1 << 20;

    private static final int LARGEST_RECORD_BYTES = 10 << 20;
    private static final int TOO_LARGE = 413;

    private final RemoteStream stream;
    private final RecordEncoder encoder;
    private final Cargo.RowText keys;
    private final Deque<Waiting> waiting = new ArrayDeque<>();
    private String parcelId = "";

    private record Waiting(int row, String key, byte[] data) {
        int bytes() {
            return data.length + key.getBytes(StandardCharsets.UTF_8).length;
        }

        PutRecordsRequestEntry toEntry() {
            return PutRecordsRequestEntry.builder()
                    .partitionKey(key)
                    .data(SdkBytes.fromByteArrayUnsafe(data))
                    .build();
        }
    }

    StreamDestination(Settings settings, Cargo cargo) throws IOException {
        encoder = cargo.encoder(settings.get(CommonOptions.RECORD_FORMAT));
        keys = cargo.partitionKey();
        stream = RemoteStream.open(settings);
    }

    @Override
    public void deliver(Parcel parcel) throws TryAgain {
        if (!parcel.id().equals(parcelId)) {
            waiting.clear();
            for (int row = 0; row < parcel.size(); row++) {
                waiting.add(new Waiting(row, keyOf(parcel, row), encoder.encode(parcel.rows(), row)));
            }
            parcelId = parcel.id();
        }
        while (!waiting.isEmpty()) {
            Waiting first = waiting.getFirst();
            if (first.bytes() <= USUAL_RECORD_BYTES) {
                put(nextRequest());
            } else if (first.bytes() > LARGEST_RECORD_BYTES || !fits(first)) {
                String reason = "The record has " + first.bytes() + " bytes, which is more than the stream takes";
                parcel.refusals().report(List.of(new Parcel.Refusal(first.row(), reason)));
                waiting.removeFirst();
            }
        }
    }

    private String keyOf(Parcel parcel, int row) {
        String key = keys.of(parcel.rows(), row);
        if (key.isEmpty()) {
            return parcel.rowIds().apply(row);
        }
        int end = Math.min(key.length(), LONGEST_KEY);
        return key.substring(0, end > 1 && Character.isHighSurrogate(key.charAt(end - 1)) ? end - 1 : end);
    }

    private List<Waiting> nextRequest() {
        List<Waiting> request = new ArrayList<>();
        int bytes = 0;
        for (Waiting record : waiting) {
            bytes += record.bytes();
            if (request.size() == MOST_RECORDS || bytes > REQUEST_BYTES || record.bytes() > USUAL_RECORD_BYTES) {
                break;
            }
            request.add(record);
        }
        return request;
    }

    /** Puts one large record, unless the stream refuses it. */
    private boolean fits(Waiting record) throws TryAgain {
        try {
            put(List.of(record));
            return true;
        } catch (KinesisException failure) {
            if (failure.statusCode() == TOO_LARGE
                    || "ValidationException".equals(failure.awsErrorDetails().errorCode())) {
                return false;
            }
            throw failure;
        }
    }

    /** Takes the first records that wait. */
    private void put(List<Waiting> records) throws TryAgain {
        List<PutRecordsResultEntry> results;
        try {
            results = stream.client()
                    .putRecords(request -> request.streamName(stream.name())
                            .streamARN(stream.arn())
                            .records(records.stream().map(Waiting::toEntry).toList()))
                    .records();
        } catch (ProvisionedThroughputExceededException throttled) {
            throw new TryAgain(String.valueOf(throttled.getMessage()));
        }
        Set<String> failedKeys = new HashSet<>();
        Deque<Waiting> again = new ArrayDeque<>();
        String cause = "";
        for (int index = 0; index < records.size(); index++) {
            Waiting record = waiting.removeFirst();
            PutRecordsResultEntry result = results.get(index);
            if (result.errorCode() != null) {
                failedKeys.add(record.key());
                cause = result.errorCode() + ": " + result.errorMessage();
            }
            if (failedKeys.contains(record.key())) {
                again.push(record);
            }
        }
        if (!again.isEmpty()) {
            again.forEach(waiting::addFirst);
            throw new TryAgain("Kinesis did not take every record. " + cause);
        }
    }

    @Override
    public void close() {
        stream.client().close();
    }
}
