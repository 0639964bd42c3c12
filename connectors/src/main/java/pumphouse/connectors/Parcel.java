package pumphouse.connectors;

import java.util.List;
import java.util.function.IntFunction;
import pumphouse.rows.Batch;

/**
 * Rows that are delivered together. There is at least one.
 *
 * @param id 32 hexadecimal digits that no other parcel has
 * @param number one more than that of the sink's parcel before, from 1
 * @param rowtimes each row's ROWTIME; for a raw record, its log time
 * @param logTime when the log took in the first row
 * @param follows the sink has been given no record between this position and the parcel, and has skipped none
 * @param rowIds for each row, up to 100 letters, digits and hyphens that no other row of any sink has. They stay the same
 *     when the sink is rewound
 */
public record Parcel(
        String id,
        long number,
        Batch rows,
        long[] rowtimes,
        long logTime,
        long follows,
        IntFunction<String> rowIds,
        Refusals refusals,
        Headway headway) {
    /** A row that the destination will never take. */
    public record Refusal(int row, String reason) {}

    /** Sends rows to {@code error_stream}. */
    @FunctionalInterface
    public interface Refusals {
        /**
         * Durable once it returns, so call it before committing the rest of the parcel. A row is reported once, however
         * often it is refused.
         */
        void report(List<Refusal> refused);
    }

    /**
     * How many of the first rows are done, for a destination that cannot tell a repeat. It outlasts a failure of the
     * destination, a redeploy and a shutdown, but not a crash.
     */
    public static final class Headway {
        private int rows;

        public Headway(int rows) {
            this.rows = rows;
        }

        public int rows() {
            return rows;
        }

        public void reach(int count) {
            rows = count;
        }
    }

    public int size() {
        return rows.size();
    }
}
