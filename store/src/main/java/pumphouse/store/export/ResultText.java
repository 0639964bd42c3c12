package pumphouse.store.export;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.Base64;
import java.util.List;
import java.util.Locale;

/** A query's values as other results show them: {@code 2020-04-06 16:51:00.000} in UTC, {@code 12.50}, binary in base64. */
final class ResultText {
    private static final DateTimeFormatter TIME = new DateTimeFormatterBuilder()
            .appendPattern("HH:mm:ss")
            .appendFraction(ChronoField.NANO_OF_SECOND, 3, 9, true)
            .toFormatter(Locale.ROOT);

    private ResultText() {}

    static String of(Object value) {
        if (value instanceof BigDecimal exact) {
            return exact.toPlainString();
        } else if (value instanceof LocalDateTime time) {
            return time.toLocalDate() + " " + TIME.format(time);
        } else if (value instanceof OffsetDateTime time) {
            return of(time.toLocalDateTime());
        } else if (value instanceof LocalTime time) {
            return TIME.format(time);
        } else if (value instanceof byte[] bytes) {
            return Base64.getEncoder().encodeToString(bytes);
        } else if (value instanceof List<?> list) {
            return JsonExport.textOf(list);
        }
        return value.toString();
    }
}
