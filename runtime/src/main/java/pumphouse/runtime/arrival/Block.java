package pumphouse.runtime.arrival;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.Step;
import pumphouse.formats.Decoded;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;

/**
 * A run of one source's records. Rows and bad records each take one position, in the order of the input.
 *
 * @param logTimes the time of each position; it never goes back
 */
public record Block(Decoded records, long[] logTimes) {
    /** Records that all arrive at one time. */
    public static Block at(long logTime, Decoded records) {
        long[] logTimes = new long[positionsOf(records)];
        Arrays.fill(logTimes, logTime);
        return new Block(records, logTimes);
    }

    public static int positionsOf(Decoded records) {
        return records.rows().size() + records.badRecords().size();
    }

    public int size() {
        return positionsOf(records);
    }

    /** These records as a step of their own. */
    public Step toStep(String source) {
        int[] positions = new int[size()];
        for (int index = 0; index < positions.length; index++) {
            positions[index] = index;
        }
        return new Step(positions.length, logTimes, List.of(arrivals(source, 0, positions.length, positions)));
    }

    /** The {@code count} records that start at {@code from}, placed in a step at {@code positions}. */
    Step.Arrivals arrivals(String source, int from, int count, int[] positions) {
        Decoded part = count == size() ? records : slice(from, from + count);
        List<Decoded.BadRecord> bad = part.badRecords();
        int[] badPositions = new int[bad.size()];
        if (bad.isEmpty()) {
            return new Step.Arrivals(source, part, positions, badPositions, null, null);
        }
        int[] rowPositions = new int[part.rows().size()];
        int badSeen = 0;
        for (int index = 0; index < count; index++) {
            if (badSeen < badPositions.length && bad.get(badSeen).rowsBefore() + badSeen == index) {
                badPositions[badSeen++] = positions[index];
            } else {
                rowPositions[index - badSeen] = positions[index];
            }
        }
        return new Step.Arrivals(source, part, rowPositions, badPositions, null, null);
    }

    private Decoded slice(int from, int to) {
        int firstBad = badRecordsBefore(from);
        int endBad = badRecordsBefore(to);
        int firstRow = from - firstBad;
        List<Decoded.BadRecord> bad = new ArrayList<>();
        for (Decoded.BadRecord each : records.badRecords().subList(firstBad, endBad)) {
            bad.add(new Decoded.BadRecord(each.rowsBefore() - firstRow, each.kind(), each.message(), each.bytes()));
        }
        int rowCount = to - endBad - firstRow;
        List<Column> columns = new ArrayList<>();
        for (Column whole : records.rows().columns()) {
            Column part = whole.resized(rowCount);
            part.copyRange(0, whole, firstRow, rowCount);
            columns.add(part);
        }
        return new Decoded(new Batch(rowCount, columns), bad, new Shifted(records.origins(), firstRow));
    }

    private int badRecordsBefore(int position) {
        List<Decoded.BadRecord> bad = records.badRecords();
        int count = 0;
        while (count < bad.size() && bad.get(count).rowsBefore() + count < position) {
            count++;
        }
        return count;
    }

    private record Shifted(Decoded.Origins whole, int firstRow) implements Decoded.Origins {
        @Override
        public byte @Nullable [] record(int row) {
            return whole.record(firstRow + row);
        }

        @Override
        public String place(int row) {
            return whole.place(firstRow + row);
        }
    }
}
