package pumphouse.formats;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Some of the <em>entries</em> of one record, which are its rows and its bad rows, in order: from {@code from} up to, but without,
 * {@code to}. The portion of a record's last entry has no end, since a fault may have hidden further ones.
 */
public record Portion(int from, int to) {
    public static final int NO_END = Integer.MAX_VALUE;
    public static final Portion WHOLE = new Portion(0, NO_END);

    /** That of one entry of a run, whose records have {@code counts} entries each. */
    public static Portion of(int entry, int[] counts) {
        int index = entry;
        int record = 0;
        while (index >= counts[record]) {
            index -= counts[record++];
        }
        return new Portion(index, index == counts[record] - 1 ? NO_END : index + 1);
    }

    /** This portion of what one record gave. */
    Decoded of(Decoded record) {
        List<Decoded.BadRecord> all = record.badRecords();
        int entries = record.rows().size() + all.size();
        int first = Math.min(from, entries);
        int end = Math.min(to, entries);
        int firstRow = first - badBefore(first, all);
        List<Decoded.BadRecord> bad = all.subList(badBefore(first, all), badBefore(end, all)).stream()
                .map(each ->
                        new Decoded.BadRecord(each.rowsBefore() - firstRow, each.kind(), each.message(), each.bytes()))
                .toList();
        return new Decoded(record.rows().range(firstRow, end - badBefore(end, all)), bad, new Decoded.Origins() {
            @Override
            public byte @Nullable [] record(int row) {
                return record.origins().record(firstRow + row);
            }

            @Override
            public String place(int row) {
                return record.origins().place(firstRow + row);
            }

            @Override
            public Portion portion(int entry) {
                Portion own = record.origins().portion(first + entry);
                return new Portion(own.from, Math.min(own.to, to));
            }
        });
    }

    private static int badBefore(int entry, List<Decoded.BadRecord> bad) {
        return (int) IntStream.range(0, bad.size())
                .filter(index -> bad.get(index).rowsBefore() + index < entry)
                .count();
    }
}
