package pumphouse.api.firehose;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import pumphouse.log.LogRecord;
import pumphouse.runtime.connect.Freight;
import pumphouse.runtime.connect.RawFreight;
import pumphouse.runtime.server.KplAggregates;

/** A Kinesis stream's records as Firehose delivers them: with KPL aggregates unpacked. */
final class UnpackedRecords implements Freight {
    @Override
    public int rowsIn(LogRecord record) {
        return KplAggregates.unpack(record).size();
    }

    @Override
    public Load unpack(List<LogRecord> records) {
        List<LogRecord> inner = new ArrayList<>();
        IntStream.Builder holders = IntStream.builder();
        for (int index = 0; index < records.size(); index++) {
            for (LogRecord record : KplAggregates.unpack(records.get(index))) {
                inner.add(record);
                holders.add(index);
            }
        }
        Load load = new RawFreight(false).unpack(inner);
        return new Load(
                load.cargo(), load.rows(), load.rowtimes(), holders.build().toArray());
    }
}
