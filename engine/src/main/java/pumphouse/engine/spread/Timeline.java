package pumphouse.engine.spread;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import pumphouse.engine.operator.Bounds;
import pumphouse.engine.operator.Slice;

/** The positions of one task's step: the causes of its rows and of its bounds' changes, rising, each once. */
record Timeline(int size, long[][] causes) {
    static final Timeline EMPTY = new Timeline(0, new long[Cause.WIDTH][0]);

    /** These positions and the causes of {@code sorted}. */
    Timeline with(RankedRows sorted) {
        long[][] ranks = sorted.ranks();
        long[][] union = new long[Cause.WIDTH][size + sorted.size()];
        int count = 0;
        for (int position = 0, row = 0; position < size || row < sorted.size(); ) {
            boolean own = row == sorted.size()
                    || (position < size && Ranks.compare(causes, position, ranks, row, Cause.WIDTH) <= 0);
            long[][] from = own ? causes : ranks;
            int index = own ? position++ : row++;
            if (count == 0 || Ranks.compare(union, count - 1, from, index, Cause.WIDTH) != 0) {
                for (int column = 0; column < Cause.WIDTH; column++) {
                    union[column][count] = from[column][index];
                }
                count++;
            }
        }
        return new Timeline(count, union);
    }

    long[] logTimes() {
        long[] logTimes = new long[size];
        Arrays.setAll(logTimes, position -> Cause.logTimeOf(causes[0][position]));
        return logTimes;
    }

    long[][] causesOf(Slice slice) {
        return Ranks.gather(causes, slice.causes(), slice.size());
    }

    /** Gives each row, whose cause must be here, its position. */
    RankedSlice place(RankedRows sorted, Bounds bounds) {
        return new RankedSlice(new Slice(sorted.rows(), sorted.times(), positionsOf(sorted), bounds), sorted.ranks());
    }

    /** The positions at which {@code bounds} differs from the bound before, each with its new bound as its time. */
    RankedRows changesOf(Bounds bounds, long before) {
        IntArrayList changes = new IntArrayList();
        long[] after = bounds.after();
        for (int position = 0; position < size; position++) {
            if (after[position] != (position == 0 ? before : after[position - 1])) {
                changes.add(position);
            }
        }
        return RankedRows.ofNumbers(size, after, causes).gather(changes.buffer, changes.size());
    }

    /** The inverse of {@link #changesOf}. */
    Bounds boundsFrom(RankedRows changes, long before) {
        int[] positions = positionsOf(changes);
        long[] after = new long[size];
        int from = 0;
        long bound = before;
        for (int change = 0; change < positions.length; change++) {
            Arrays.fill(after, from, positions[change], bound);
            from = positions[change];
            bound = changes.times()[change];
        }
        Arrays.fill(after, from, size, bound);
        return new Bounds(size, after);
    }

    private int[] positionsOf(RankedRows sorted) {
        int[] positions = new int[sorted.size()];
        for (int row = 0, position = 0; row < positions.length; row++) {
            while (Ranks.compare(causes, position, sorted.ranks(), row, Cause.WIDTH) != 0) {
                position++;
            }
            positions[row] = position;
        }
        return positions;
    }
}
