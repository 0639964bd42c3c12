package pumphouse.benchmarks.job;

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
        private long rows;
        private long checksum;
        private long row;

        public Builder add(long value) {
            row = (row + value + 1) * 0x9e3779b97f4a7c15L;
            return this;
        }

        public Builder add(@Nullable String text) {
            return text == null ? addNull() : add(text.hashCode());
        }

        public Builder addNull() {
            return add(NULL);
        }

        public void endRow() {
            checksum += scramble(row);
            row = 0;
            rows++;
        }

        public Answer build() {
            return new Answer(rows, checksum);
        }
    }
}
