package pumphouse.sql.expression.notation;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import pumphouse.rows.RowException;
import pumphouse.rows.SqlType;

/** The text that CAST gives a value that is stored as a word. */
public final class WordText {
    private WordText() {}

    public static String of(SqlType type, long word) {
        return switch (type.kind()) {
            case BOOLEAN -> word != 0 ? "TRUE" : "FALSE";
            case DECIMAL -> BigDecimal.valueOf(word, type.scale()).toPlainString();
            case REAL -> Float.toString((float) Double.longBitsToDouble(word));
            case DOUBLE -> Double.toString(Double.longBitsToDouble(word));
            case DATE, TIME, TIMESTAMP -> DatetimeText.format(word, type.kind());
            case DAY_TIME_INTERVAL, YEAR_MONTH_INTERVAL -> IntervalText.format(word, requireNonNull(type.qualifier()));
            default -> Long.toString(word);
        };
    }

    /** The error for text that is no value of {@code type}. */
    public static RowException unreadable(String text, Object type) {
        return new RowException(RowException.Kind.COERCION, "Cannot read " + Excerpt.of(text) + " as " + type);
    }
}
