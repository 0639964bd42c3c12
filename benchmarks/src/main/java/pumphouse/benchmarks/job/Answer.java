package pumphouse.benchmarks.job;

import it.unimi.dsi.fastutil.longs.Long2LongMap;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import org.jspecify.annotations.Nullable;

/** A result, reduced to its number of rows and a checksum of all their values that ignores the order of the rows. */
public record Answer(long rows, long checksum) {
    private static final long NULL = 0x5bd1e995_9e3779b9L;

    /** Spreads every bit of a number over all the others. */
    static long scramble(long number) {
        long mixed = (number ^ (number >>> 31)) * 0x9e3779b97f4a7c15L;
        mixed = (mixed ^ (mixed >>> 29)) * 0xbf58476d1ce4e5b9L;
        return mixed ^ (mixed >>> 32);
    }

    /** Takes a result value by value, in the order of its columns. A timestamp is given as its milliseconds. */
    public static final class Builder {
        private final int keyColumns;

        /** What the last row of each key adds to the checksum, by a hash of the key. */
        private final Long2LongMap rowsByKey = new Long2LongOpenHashMap();

        private long rows;
        private long checksum;
        private long row;
        private long key;
        private int column;

        public Builder() {
            this(0);
        }

        /** If {@code keyColumns} is not 0, a row replaces the one that has the same values in that many first columns. */
        public Builder(int keyColumns) {
            this.keyColumns = keyColumns;
        }

        public Builder add(long value) {
            row = (row + value + 1) * 0x9e3779b97f4a7c15L;
            key = ++column == keyColumns ? row : key;
            return this;
        }

        public Builder add(@Nullable String text) {
            return text == null ? addNull() : add(text.hashCode());
        }

        public Builder addNull() {
            return add(NULL);
        }

        public void endRow() {
            checksum += scramble(row) - (keyColumns == 0 ? 0 : rowsByKey.put(key, scramble(row)));
            rows = keyColumns == 0 ? rows + 1 : rowsByKey.size();
            row = 0;
            column = 0;
        }

        public Answer build() {
            return new Answer(rows, checksum);
        }
    }
}
