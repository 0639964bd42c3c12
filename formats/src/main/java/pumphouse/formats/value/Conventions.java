package pumphouse.formats.value;

import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.RowException;

/**
 * How an input spells numbers and times.
 *
 * @param zone places the times that have no offset
 * @param kda whether KDA's rules apply to the letter
 * @param decimalMark a point or a comma, or {@link #UNSTATED}
 * @param evidence present where the input may show what the options leave unstated. Without it, and without a decimal
 *     mark, numbers are spelled as in SQL.
 */
public record Conventions(
        ZoneId zone,
        boolean kda,
        char decimalMark,
        @Nullable DateOrder dateOrder,
        @Nullable Evidence evidence) {
    public static final char UNSTATED = 0;

    /** Whether {@code 01/02/2024} starts with the day or the month. */
    public enum DateOrder {
        DMY,
        MDY
    }

    /** What other values of the input say about one that can be read in two ways. Any thread may ask. */
    public interface Evidence {
        /**
         * The decimal mark by which to read a number like {@code 1,234} or {@code 1.234}, or {@link #UNSTATED}.
         *
         * @param separator the one in that number
         * @param whole whether it is bound for a column of integers
         */
        char decimalMark(char separator, boolean whole);

        @Nullable
        DateOrder dateOrder();
    }

    public Conventions with(Evidence found) {
        return new Conventions(zone, kda, decimalMark, dateOrder, found);
    }

    /** The failure for a value that only {@code option} can settle: of the whole input, if its evidence fell short. */
    RuntimeException ambiguity(String problem, String option) {
        String message = problem + "; set " + option;
        return evidence == null
                ? new RowException(RowException.Kind.COERCION, message)
                : new AmbiguityException(message);
    }
}
