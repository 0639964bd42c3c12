package pumphouse.runtime.connect;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.Cargo;
import pumphouse.formats.sort.BatchCodec;
import pumphouse.log.LogException;
import pumphouse.log.LogRecord;
import pumphouse.log.NewRecord;
import pumphouse.rows.Batch;
import pumphouse.rows.BatchBuilder;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.rows.TypeKind;
import pumphouse.rows.WordColumn;

/**
 * A sink's rows, many to a record. A record holds the format's version, its number of rows, the length of its cargo's
 * description and that as JSON, and then a {@link BatchCodec} batch of the rows and their ROWTIMEs. So rows that wait
 * through a redeploy are delivered with the columns that they had.
 */
public final class RowFreight implements Freight {
    private static final byte FORMAT_VERSION = 1;
    private static final int ROWS_AT = 1;
    private static final int LENGTH_AT = ROWS_AT + Integer.BYTES;
    private static final int DESCRIPTION_AT = LENGTH_AT + Integer.BYTES;
    private static final long RECORD_BYTES = 512 << 10;
    private static final Schema ROWTIME = Schema.of(new Field("ROWTIME", SqlType.TIMESTAMP));

    /** Only the parts of {@link SqlType} are named here, so that a method added to it changes nothing that is stored. */
    private record Description(int version, List<Described> columns, List<Integer> key) {}

    private record Described(
            String name, TypeKind kind, int precision, int scale, SqlType.@Nullable Qualifier qualifier) {}

    /** Makes the records of one sink. Confined to one thread. */
    public static final class Packer {
        private final byte[] description;
        private final BatchCodec batches;

        public Packer(Cargo cargo) {
            description = StoredJson.encode(new Description(
                    Cursors.FORMAT_VERSION,
                    cargo.schema().fields().stream()
                            .map(field -> new Described(
                                    field.name(),
                                    field.type().kind(),
                                    field.type().precision(),
                                    field.type().scale(),
                                    field.type().qualifier()))
                            .toList(),
                    cargo.key()));
            batches = new BatchCodec(cargo.schema().concat(ROWTIME));
        }

        public List<NewRecord> pack(Batch rows, long[] rowtimes) {
            return batches.encodeInRuns(rows.with(List.of(new WordColumn(rowtimes))), RECORD_BYTES, (rowCount, run) -> {
                ByteBuffer out = ByteBuffer.allocate(DESCRIPTION_AT + description.length + run.remaining());
                out.put(FORMAT_VERSION)
                        .putInt(rowCount)
                        .putInt(description.length)
                        .put(description);
                return new NewRecord("", out.put(run).array());
            });
        }
    }

    @Override
    public int rowsIn(LogRecord record) {
        byte version = record.data()[0];
        if (version != FORMAT_VERSION) {
            throw new LogException(
                    LogException.Reason.UNUSABLE_FOLDER,
                    "The log holds a sink's rows in format " + version + ", which this program cannot read");
        }
        return ByteBuffer.wrap(record.data()).getInt(ROWS_AT);
    }

    @Override
    public boolean areAlike(LogRecord one, LogRecord other) {
        return Arrays.equals(one.data(), DESCRIPTION_AT, batchAt(one), other.data(), DESCRIPTION_AT, batchAt(other));
    }

    @Override
    public Load unpack(List<LogRecord> records) {
        Cargo cargo = cargoOf(records.get(0));
        Schema timed = cargo.schema().concat(ROWTIME);
        BatchCodec batches = new BatchCodec(timed);
        int[] holders = new int[records.stream().mapToInt(this::rowsIn).sum()];
        BatchBuilder all = new BatchBuilder(timed, holders.length);
        for (int index = 0; index < records.size(); index++) {
            LogRecord record = records.get(index);
            Batch rows = batches.decode(ByteBuffer.wrap(record.data()).position(batchAt(record)));
            Arrays.fill(holders, all.size(), all.size() + rows.size(), index);
            all.addRange(rows, 0, rows.size());
        }
        Batch rows = all.build();
        int columns = cargo.schema().size();
        return new Load(
                cargo,
                new Batch(rows.size(), rows.columns().subList(0, columns)),
                rows.words(columns).values(),
                holders);
    }

    private static Cargo cargoOf(LogRecord record) {
        Description description =
                Cursors.decode(Arrays.copyOfRange(record.data(), DESCRIPTION_AT, batchAt(record)), Description.class);
        List<Field> fields = description.columns.stream()
                .map(column -> new Field(
                        column.name, new SqlType(column.kind, column.precision, column.scale, column.qualifier)))
                .toList();
        return new Cargo(new Schema(fields), description.key, false);
    }

    private static int batchAt(LogRecord record) {
        return DESCRIPTION_AT + ByteBuffer.wrap(record.data()).getInt(LENGTH_AT);
    }
}
