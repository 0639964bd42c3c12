package pumphouse.rows;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneOffset;

/** Values as a Java program would have them. */
public final class JavaValues {
    private JavaValues() {}

    /** {@code stored} is in the form of {@link Column#get}, and not NULL. Bytes are copied, since columns share theirs. */
    public static Object of(SqlType type, Object stored) {
        if (!(stored instanceof Long word)) {
            return stored instanceof byte[] bytes ? bytes.clone() : stored;
        }
        return switch (type.kind()) {
            case BOOLEAN -> word != 0;
            case TINYINT, SMALLINT, INTEGER -> word.intValue();
            case DECIMAL -> BigDecimal.valueOf(word, type.scale());
            case REAL -> (float) Double.longBitsToDouble(word);
            case DOUBLE -> Double.longBitsToDouble(word);
            case DATE -> LocalDate.ofInstant(Instant.ofEpochMilli(word), ZoneOffset.UTC);
            case TIME -> LocalTime.ofInstant(Instant.ofEpochMilli(word), ZoneOffset.UTC);
            case TIMESTAMP -> Instant.ofEpochMilli(word);
            case DAY_TIME_INTERVAL -> Duration.ofMillis(word);
            case YEAR_MONTH_INTERVAL -> Period.ofMonths(word.intValue());
            default -> word;
        };
    }
}
