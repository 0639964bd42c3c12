package pumphouse.runtime.sort;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.Decoded;
import pumphouse.formats.sort.Batches;
import pumphouse.formats.sort.SpillFile;
import pumphouse.rows.Batch;
import pumphouse.rows.BatchBuilder;
import pumphouse.rows.Field;
import pumphouse.rows.RowException;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.rows.WordColumn;
import pumphouse.runtime.arrival.Block;
import pumphouse.runtime.arrival.Records;

/**
 * The records that a sort has no place for: those that could not be decoded, and rows with no valid time. They wait on
 * disk, since there may be any number, and come back in the order of the input with their bytes and their places.
 */
final class UntimedRecords implements Closeable {
    private static final RowException.Kind[] KINDS = RowException.Kind.values();

    /** Follows the source's fields. KIND is NULL for a row, whose TEXT is then its place rather than a message. */
    private static final Schema NOTES = Schema.of(
            new Field("KIND", SqlType.INTEGER),
            new Field("TEXT", SqlType.VARCHAR),
            new Field("BYTES", SqlType.VARBINARY));

    private final int fieldCount;
    private final SpillFile file;

    UntimedRecords(Schema fields) {
        fieldCount = fields.size();
        file = new SpillFile(fields.concat(NOTES));
    }

    /** Keeps the bad records of {@code decoded}, and its rows that are NULL in {@code times}. */
    void add(Decoded decoded, WordColumn times) throws IOException {
        List<Decoded.BadRecord> bad = decoded.badRecords();
        int[] rows = new int[Block.positionsOf(decoded)];
        BatchBuilder notes = new BatchBuilder(NOTES, bad.size());
        int nextBad = 0;
        for (int row = 0; row <= decoded.rows().size(); row++) {
            while (nextBad < bad.size() && bad.get(nextBad).rowsBefore() == row) {
                Decoded.BadRecord each = bad.get(nextBad++);
                rows[notes.size()] = -1;
                notes.add((long) Arrays.binarySearch(KINDS, each.kind()), each.message(), each.bytes());
            }
            if (row < decoded.rows().size() && times.isNull(row)) {
                rows[notes.size()] = row;
                notes.add(null, decoded.origins().place(row), decoded.origins().record(row));
            }
        }
        file.append(decoded.rows().gather(rows, notes.size()).with(notes.build().columns()), 0, notes.size());
    }

    /** What has been added so far. */
    Records read() {
        Batches batches = file.read(0, file.size());
        return () -> {
            Batch stored = batches.next();
            return stored == null ? null : restore(stored);
        };
    }

    private Decoded restore(Batch stored) {
        WordColumn kinds = stored.words(fieldCount);
        Notes all = new Notes(stored, fieldCount);
        List<Decoded.BadRecord> bad = new ArrayList<>();
        int[] rows = new int[stored.size()];
        int rowCount = 0;
        for (int index = 0; index < stored.size(); index++) {
            if (kinds.isNull(index)) {
                rows[rowCount++] = index;
            } else {
                RowException.Kind kind = KINDS[(int) kinds.values()[index]];
                bad.add(new Decoded.BadRecord(rowCount, kind, all.place(index), requireNonNull(all.record(index))));
            }
        }
        Batch kept = stored.gather(rows, rowCount);
        return new Decoded(
                new Batch(rowCount, kept.columns().subList(0, fieldCount)), bad, new Notes(kept, fieldCount));
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private record Notes(Batch stored, int fieldCount) implements Decoded.Origins {
        @Override
        public byte @Nullable [] record(int row) {
            return (byte[]) stored.column(fieldCount + 2).get(row);
        }

        @Override
        public String place(int row) {
            return (String) requireNonNull(stored.column(fieldCount + 1).get(row));
        }
    }
}
