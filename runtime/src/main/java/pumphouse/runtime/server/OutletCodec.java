package pumphouse.runtime.server;

import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32C;
import pumphouse.engine.ErrorOrigin;
import pumphouse.formats.RecordEncoder;
import pumphouse.formats.ValueText;
import pumphouse.log.NewRecord;
import pumphouse.rows.Batch;
import pumphouse.rows.Schema;
import pumphouse.sql.Names;

/** Makes a durable stream's record of each row of an in-application stream. Confined to one thread. */
public final class OutletCodec {
    private final RecordEncoder encoder;
    private final Schema schema;
    private final int keyColumn;
    private final boolean keepsErrors;

    /** {@code keepsErrors} is whether the records are the application's own record of its errors. */
    public OutletCodec(String format, Schema schema, boolean keepsErrors) {
        this.schema = schema;
        this.keepsErrors = keepsErrors;
        encoder = RecordEncoder.of(format, schema);
        keyColumn = Names.match("PARTITION_KEY", schema.names())
                .map(schema.names()::indexOf)
                .orElse(-1);
    }

    /** {@code origins} has one for each row of {@code error_stream}, and none for another stream. */
    public NewRecord encode(Batch rows, int row, List<Optional<ErrorOrigin>> origins, long rowtime) {
        byte[] data = encoder.encode(rows, row);
        String key = keepsErrors && !origins.isEmpty()
                ? ReplayedError.keyOf(origins.get(row))
                : partitionKey(rows, row, data);
        return new NewRecord(key, null, data, rowtime);
    }

    /** The column PARTITION_KEY, cut to what Kinesis allows; otherwise a key that spreads rows, the same in every run. */
    private String partitionKey(Batch rows, int row, byte[] data) {
        String key = keyColumn < 0 || rows.column(keyColumn).isNull(row)
                ? ""
                : ValueText.of(schema.type(keyColumn), rows.column(keyColumn), row);
        if (key.isEmpty()) {
            CRC32C checksum = new CRC32C();
            checksum.update(data);
            return Long.toHexString(checksum.getValue());
        }
        return key.substring(0, key.offsetByCodePoints(0, Math.min(256, key.codePointCount(0, key.length()))));
    }
}
