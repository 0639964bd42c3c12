package pumphouse.sql;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import pumphouse.rows.TimeField;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.SqlException;

/** Reads options that are lengths of time, such as {@code '1 minute'}. */
public final class Lengths {
    private static final Pattern LENGTH = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?)\\s*([a-z]*)");

    private Lengths() {}

    public static long millis(Located option) {
        return parse(option.value())
                .orElseThrow(() -> new SqlException(
                        ErrorCode.INVALID_OPTION,
                        option.span(),
                        Wording.excerpt(option.span()) + " is not a length of time",
                        "Write a number and a unit, such as '500 ms', '0 seconds', '1 minute', '2h' or '7 days'."));
    }

    /** In milliseconds; empty for text that is no length. */
    public static Optional<Long> parse(String text) {
        Matcher parts = LENGTH.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            return Optional.empty();
        }
        BigDecimal count = new BigDecimal(parts.group(1));
        long unit = count.signum() == 0 && parts.group(2).isEmpty() ? 1 : unit(parts.group(2));
        BigDecimal millis = count.multiply(BigDecimal.valueOf(unit)).stripTrailingZeros();
        return unit > 0 && millis.scale() <= 0 ? Optional.of(millis.longValueExact()) : Optional.empty();
    }

    /** In milliseconds, or 0 for a word that is no unit. */
    private static long unit(String word) {
        return switch (word) {
            case "ms", "millisecond", "milliseconds" -> 1;
            case "s", "sec", "second", "seconds" -> TimeField.SECOND.size();
            case "m", "min", "minute", "minutes" -> TimeField.MINUTE.size();
            case "h", "hour", "hours" -> TimeField.HOUR.size();
            case "d", "day", "days" -> TimeField.DAY.size();
            default -> 0;
        };
    }
}
