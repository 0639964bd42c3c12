package pumphouse.runtime.connect;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import pumphouse.connectors.Batching;
import pumphouse.connectors.Cargo;
import pumphouse.connectors.CommonOptions;
import pumphouse.connectors.Destination;
import pumphouse.connectors.Option;
import pumphouse.connectors.Parcel;
import pumphouse.connectors.Settings;
import pumphouse.connectors.SinkConnector;
import pumphouse.formats.RecordEncoder;
import pumphouse.log.LogException;
import pumphouse.log.NewRecord;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamLog;
import pumphouse.log.Transaction;
import pumphouse.log.Writes;

/**
 * The connector {@code stream}, for a sink of raw records: an application never sees those whole, so a driver copies them.
 *
 * @param id the sink's. The id of its last parcel is committed with the records, under {@link #KEYS} and this
 */
public record DurableStreamSink(StreamLog log, String stream, String id) implements SinkConnector {
    public static final String KEYS = "copied/";

    private static final int KEY_COLUMN = Cargo.RECORDS.schema().names().indexOf("partition_key");

    @Override
    public String name() {
        return CommonOptions.STREAM_CONNECTOR;
    }

    @Override
    public List<Option<?>> options() {
        return List.of(CommonOptions.STREAM);
    }

    @Override
    public Batching batching(Settings settings) {
        return new Batching(10_000, 4 << 20, Duration.ZERO);
    }

    @Override
    public Destination open(Context context) {
        RecordEncoder data = context.cargo().encoder("json");
        Cargo.RowText keys = context.cargo().textOf(List.of(KEY_COLUMN));
        return new Destination() {
            @Override
            public void deliver(Parcel parcel) {
                byte[] parcelId = parcel.id().getBytes(StandardCharsets.US_ASCII);
                if (!Arrays.equals(parcelId, log.value(KEYS + id).orElse(null))) {
                    List<NewRecord> records = IntStream.range(0, parcel.size())
                            .mapToObj(row -> {
                                String key = keys.of(parcel.rows(), row);
                                return new NewRecord(
                                        key.isEmpty() ? parcel.rowIds().apply(row) : key,
                                        data.encode(parcel.rows(), row));
                            })
                            .toList();
                    StreamInfo target = log.stream(stream).orElseThrow(() -> LogException.noSuchStream(stream));
                    Writes.await(
                            log.commit(new Transaction().append(target, records).put(KEYS + id, parcelId)));
                }
            }

            @Override
            public void close() {}
        };
    }
}
