package pumphouse.runtime.watch;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Batch;
import pumphouse.rows.Schema;

/**
 * The newest rows of a stream since a cursor, oldest first.
 *
 * @param skipped the rows since the cursor that are not here
 * @param next the cursor to ask with next
 */
public record RowPage(Schema schema, Batch rows, long[] rowtimes, long skipped, String next) {
    public static final int MOST_ROWS = 200;

    static final int LONGEST_VALUE = 2_000;

    /** A long text or binary value is cut, so that a page's size is bounded. */
    static @Nullable Object shortened(@Nullable Object value) {
        if (value instanceof String text && text.length() > LONGEST_VALUE) {
            int end = Character.isLowSurrogate(text.charAt(LONGEST_VALUE)) ? LONGEST_VALUE - 1 : LONGEST_VALUE;
            return text.substring(0, end) + "…";
        }
        return value instanceof byte[] bytes && bytes.length > LONGEST_VALUE
                ? Arrays.copyOf(bytes, LONGEST_VALUE)
                : value;
    }
}
