package pumphouse.engine.expression.library;

import static java.util.Objects.requireNonNull;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.RowException;
import pumphouse.rows.SqlType;
import pumphouse.sql.expression.Expression.Call;
import pumphouse.sql.expression.Expression.Literal;
import pumphouse.sql.expression.Operation;
import pumphouse.sql.expression.Types;
import pumphouse.sql.expression.notation.Encoding;
import pumphouse.sql.expression.notation.Excerpt;
import pumphouse.sql.expression.notation.WordText;

/** What Redshift's SUPER values and casts need. A SUPER value is JSON text without blanks, and JSON's null is NULL. */
public final class RedshiftFunctions {
    private static final int LONGEST_STRING = 65_535;
    private static final Pattern ISO_TIME = Pattern.compile(
            "(\\d{4}-\\d\\d?-\\d\\d?)(?:[T ](\\d\\d?:\\d\\d)(:\\d\\d(?:\\.\\d{1,9})?)? ?(?:Z|UTC|[+-]\\d\\d(?::?\\d\\d)?)?)?");

    private @Nullable CallContext cast;

    public static @Nullable String jsonParse(String text) {
        JsonValue value = JsonValue.withUniqueKeys(text);
        if (value == null) {
            throw WordText.unreadable(text, "JSON with no repeated key");
        }
        if (value.hasStringOver(LONGEST_STRING)) {
            throw new RowException(RowException.Kind.LIMIT, "A string in JSON may have at most 65,535 bytes");
        }
        return asSuper(value);
    }

    public static @Nullable String jsonParse(byte[] bytes) {
        return jsonParse(Encoding.UTF8.toText(bytes));
    }

    public static boolean canJsonParse(String text) {
        JsonValue value = JsonValue.withUniqueKeys(text);
        return value != null && !value.hasStringOver(LONGEST_STRING);
    }

    public static boolean canJsonParse(byte[] bytes) {
        try {
            return canJsonParse(Encoding.UTF8.toText(bytes));
        } catch (RowException notText) {
            return false;
        }
    }

    public static String jsonTypeof(String json) {
        return switch (requireNonNull(JsonValue.find(json, List.of(), false))
                .json()
                .charAt(0)) {
            case '{' -> "object";
            case '[' -> "array";
            case '"' -> "string";
            case 't', 'f' -> "boolean";
            case 'n' -> "null";
            default -> "number";
        };
    }

    public static @Nullable String superMember(String json, String key) {
        return member(json, "{", key);
    }

    public static @Nullable String superMember(String json, long index) {
        return member(json, "[", Long.toString(index));
    }

    public static String leftBytes(String text, long count) {
        if (fits(text, count)) {
            return text;
        }
        byte[] bytes = Encoding.UTF8.toBytes(text);
        int end = (int) Math.max(0, count);
        while (end > 0 && (bytes[end] & 0xC0) == 0x80) {
            end--;
        }
        return new String(bytes, 0, end, StandardCharsets.UTF_8);
    }

    public static String limitBytes(String text, long count) {
        if (!fits(text, count)) {
            throw new RowException(RowException.Kind.LIMIT, Excerpt.of(text) + " has more than " + count + " bytes");
        }
        return text;
    }

    /** An offset is dropped, as it is by any cast to a TIMESTAMP without a zone. */
    public static String plainTimestamp(String text) {
        Matcher parts = ISO_TIME.matcher(text.strip());
        return parts.matches()
                ? parts.group(1) + " " + Objects.requireNonNullElse(parts.group(2), "00:00")
                        + Objects.requireNonNullElse(parts.group(3), ":00")
                : text;
    }

    public @Nullable String ifCastable(String text, long like, CallContext call) {
        return ifCastableTo(text, call.second());
    }

    public @Nullable String ifCastable(String text, double like, CallContext call) {
        return ifCastableTo(text, call.second());
    }

    private @Nullable String ifCastableTo(String text, SqlType type) {
        if (cast == null) {
            cast = CallContext.of(new Call(Operation.CAST, List.of(Literal.of("")), type), 0);
        }
        try {
            if (type.kind().isDatetime()) {
                Conversions.toDatetime(text, cast);
            } else if (Types.isExact(type)) {
                Conversions.toExact(text, cast);
            } else {
                Conversions.toFloating(text, cast);
            }
            return text;
        } catch (RowException impossibleCast) {
            return null;
        }
    }

    /** A {@code char} takes at most three bytes, so short text need not be encoded. */
    static boolean fits(String text, long bytes) {
        return text.isEmpty() || 3L * text.length() <= bytes || Encoding.UTF8.toBytes(text).length <= bytes;
    }

    private static @Nullable String member(String json, String opening, String step) {
        return json.stripLeading().startsWith(opening) ? asSuper(JsonValue.find(json, List.of(step), false)) : null;
    }

    private static @Nullable String asSuper(@Nullable JsonValue value) {
        return value == null || value.text() == null ? null : value.json();
    }
}
