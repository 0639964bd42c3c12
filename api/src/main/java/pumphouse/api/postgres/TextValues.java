package pumphouse.api.postgres;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Values in PostgreSQL's text format. {@code zone} is the session's. */
final class TextValues {
    private static final int MOST_DIGITS = 1000;
    private static final Pattern NEEDS_QUOTES = Pattern.compile("[{},\"\\\\\\s]|^$|^(?i:null)$");

    private TextValues() {}

    static String write(PgType type, Object value, ZoneId zone) {
        PgType element = type.element();
        if (element != null) {
            return ((List<?>) value)
                    .stream()
                            .map(item -> item instanceof List ? write(type, item, zone) : element(element, item, zone))
                            .collect(Collectors.joining(",", "{", "}"));
        }
        return switch (type.values()) {
            case BOOLEAN -> (Boolean) value ? "t" : "f";
            case SMALLINT, INTEGER, BIGINT, TEXT, JSON, UUID -> value.toString();
            case REAL -> floating(NumberOutput.toString((float) value, true), 6);
            case DOUBLE -> floating(NumberOutput.toString((double) value, true), 15);
            case DECIMAL -> ((BigDecimal) value).toPlainString();
            case BINARY -> "\\x" + HexFormat.of().formatHex((byte[]) value);
            case DATE -> Times.text((LocalDate) value);
            case TIME -> Times.text((LocalTime) value);
            case TIMESTAMP -> Times.text((LocalDateTime) value);
            case TIMESTAMP_TZ -> Times.text((OffsetDateTime) value, zone);
            case INTERVAL -> Interval.parse((String) value).toString();
        };
    }

    static Object read(PgType type, String text, ZoneId zone) {
        try {
            PgType element = type.element();
            return element == null ? scalar(type, text, zone) : array(element, text.strip(), zone);
        } catch (IllegalArgumentException | DateTimeException malformed) {
            String shown = text.length() > 60 ? text.substring(0, 60) + "..." : text;
            throw new PgException(PgException.BAD_TEXT, "'" + shown + "' is not a value of type " + type.sqlName());
        }
    }

    private static Object scalar(PgType type, String text, ZoneId zone) {
        String bare = text.strip();
        return switch (type.values()) {
            case TEXT, JSON, INTERVAL -> text;
            case BOOLEAN -> truth(bare);
            case SMALLINT -> Short.valueOf(bare);
            case INTEGER -> Integer.valueOf(bare);
            case BIGINT -> Long.valueOf(bare);
            case REAL -> Float.valueOf(withInfinity(bare));
            case DOUBLE -> Double.valueOf(withInfinity(bare));
            case DECIMAL -> decimal(bare);
            case UUID -> uuid(bare.replace("-", ""));
            case BINARY -> bytes(text);
            case DATE -> Times.parse(bare, true, zone).toLocalDate();
            case TIME -> Times.parse(bare, false, zone).toLocalTime();
            case TIMESTAMP -> Times.parse(bare, true, zone).toLocalDateTime();
            case TIMESTAMP_TZ -> Times.parse(bare, true, zone).withOffsetSameInstant(ZoneOffset.UTC);
        };
    }

    private static String element(PgType type, @Nullable Object value, ZoneId zone) {
        if (value == null) {
            return "NULL";
        }
        String text = write(type, value, zone);
        return NEEDS_QUOTES.matcher(text).find()
                ? '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"'
                : text;
    }

    /** Of one dimension. */
    private static List<@Nullable Object> array(PgType type, String text, ZoneId zone) {
        require(text.startsWith("{") && text.endsWith("}"));
        List<@Nullable Object> items = new ArrayList<>();
        int end = text.length() - 1;
        int position = 1;
        while (position < end) {
            while (text.charAt(position) == ' ') {
                position++;
            }
            StringBuilder item = new StringBuilder();
            boolean isQuoted = text.charAt(position) == '"';
            boolean inQuotes = false;
            while (position < end && (inQuotes || text.charAt(position) != ',')) {
                char next = text.charAt(position++);
                require(inQuotes || next != '{');
                if (next == '"') {
                    inQuotes = !inQuotes;
                } else {
                    item.append(next == '\\' ? text.charAt(position++) : next);
                }
            }
            String value = isQuoted ? item.toString() : item.toString().strip();
            require(!inQuotes && (isQuoted || !value.isEmpty()));
            items.add(!isQuoted && value.equalsIgnoreCase("null") ? null : scalar(type, value, zone));
            position++;
        }
        return items;
    }

    /** Rewrites Java's shortest digits, with an exponent only for a number that is tiny or has over {@code width} places. */
    private static String floating(String shortest, int width) {
        if (shortest.indexOf('E') < 0 && shortest.indexOf('.') <= width) {
            return shortest.endsWith(".0") ? shortest.substring(0, shortest.length() - 2) : shortest;
        }
        BigDecimal number = new BigDecimal(shortest).stripTrailingZeros();
        int exponent = number.precision() - number.scale() - 1;
        if (exponent >= -4 && exponent < width) {
            return number.toPlainString();
        }
        return number.scaleByPowerOfTen(-exponent).toPlainString() + String.format(Locale.ROOT, "e%+03d", exponent);
    }

    private static String withInfinity(String text) {
        return text.replaceFirst("(?i)inf(inity)?$", "Infinity").replaceFirst("(?i)^nan$", "NaN");
    }

    private static BigDecimal decimal(String text) {
        require(text.length() <= MOST_DIGITS);
        BigDecimal number = new BigDecimal(text);
        require(Math.abs(number.scale()) <= MOST_DIGITS);
        return number.setScale(Math.max(0, number.scale()));
    }

    private static UUID uuid(String digits) {
        require(digits.length() == 32);
        return new UUID(HexFormat.fromHexDigitsToLong(digits, 0, 16), HexFormat.fromHexDigitsToLong(digits, 16, 32));
    }

    private static boolean truth(String text) {
        require(text.matches("(?i)t|true|y|yes|on|1|f|false|n|no|off|0"));
        return text.matches("(?i)[ty1].*|on");
    }

    private static byte[] bytes(String text) {
        if (text.startsWith("\\x")) {
            return HexFormat.of().parseHex(text, 2, text.length());
        }
        require(!text.contains("\\"));
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private static void require(boolean isWellFormed) {
        if (!isWellFormed) {
            throw new IllegalArgumentException();
        }
    }
}
