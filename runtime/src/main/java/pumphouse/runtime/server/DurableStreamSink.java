package pumphouse.runtime.server;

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
 * The connector {@code stream}, for what an application does not commit itself: raw records, which it never sees whole, and
 * the rows of a sink with a start of its own.
 *
 * @param id the sink's. The id of its last parcel is committed with the records, under {@link #KEYS} and this
 */
record DurableStreamSink(StreamLog log, String stream, String id) implements SinkConnector {
    static final String KEYS = "copied/";

    private static final Cargo.RowText RAW_KEY = Cargo.RECORDS.partitionKey();
    private static final RecordEncoder RAW_DATA = Cargo.RECORDS.encoder("json");

    @Override
    public String name() {
        return CommonOptions.STREAM_CONNECTOR;
    }

    @Override
    public List<Option<?>> options() {
        return List.of(CommonOptions.STREAM, CommonOptions.RECORD_FORMAT);
    }

    @Override
    public Batching batching(Settings settings) {
        return new Batching(10_000, 4 << 20, Duration.ZERO);
    }

    @Override
    public Destination open(Context context) {
        Cargo cargo = context.cargo();
        OutletCodec rows = cargo.raw()
                ? null
                : new OutletCodec(context.settings().get(CommonOptions.RECORD_FORMAT), cargo.schema(), false);
        return new Destination() {
            @Override
            public void deliver(Parcel parcel) {
                byte[] parcelId = parcel.id().getBytes(StandardCharsets.US_ASCII);
                if (!Arrays.equals(parcelId, log.value(KEYS + id).orElse(null))) {
                    List<NewRecord> records = IntStream.range(0, parcel.size())
                            .mapToObj(row -> rows == null
                                    ? copy(parcel, row)
                                    : rows.encode(parcel.rows(), row, List.of(), parcel.rowtimes()[row]))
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

    private static NewRecord copy(Parcel parcel, int row) {
        String key = RAW_KEY.of(parcel.rows(), row);
        return new NewRecord(key.isEmpty() ? parcel.rowIds().apply(row) : key, RAW_DATA.encode(parcel.rows(), row));
    }
}
