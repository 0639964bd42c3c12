package pumphouse.runtime.connect;

import java.util.List;
import java.util.stream.IntStream;
import pumphouse.connectors.Cargo;
import pumphouse.log.LogRecord;
import pumphouse.rows.Batch;
import pumphouse.rows.BatchBuilder;

/**
 * A source's records, untouched.
 *
 * @param framed whether the stream is a connector's, as {@link Inbound} describes
 */
public record RawFreight(boolean framed) implements Freight {
    @Override
    public int rowsIn(LogRecord record) {
        return !framed || Inbound.isRaw(record) ? 1 : 0;
    }

    @Override
    public Load unpack(List<LogRecord> records) {
        BatchBuilder rows = new BatchBuilder(Cargo.RECORDS.schema(), records.size());
        for (LogRecord stored : records) {
            LogRecord record = framed ? Inbound.unframed(stored) : stored;
            rows.add(record.logTime(), record.position(), (long) record.shard(), record.partitionKey(), record.data());
        }
        Batch batch = rows.build();
        return new Load(
                Cargo.RECORDS,
                batch,
                batch.words(0).values(),
                IntStream.range(0, records.size()).toArray());
    }
}
