package pumphouse.formats.value;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import ch.randelshofer.fastdoubleparser.JavaFloatParser;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import pumphouse.formats.output.Visible;
import pumphouse.rows.RowException;
import pumphouse.rows.SqlType;
import pumphouse.rows.TypeKind;

/**
 * The rules by which a value of a record becomes a value of a column.
 *
 * @param discovered whether the type is a guess from a sample, so that nobody has agreed to lose anything
 */
public record Coercion(SqlType type, boolean discovered, Conventions conventions) {
    private static final Set<String> TRUE = Set.of("true", "t", "yes", "y", "1");
    private static final Set<String> FALSE = Set.of("false", "f", "no", "n", "0");

    /** Whether records can give values of {@code kind}. */
    public static boolean supports(TypeKind kind) {
        return kind != TypeKind.NULL && kind != TypeKind.GEO_POINT && !kind.isInterval();
    }

    /** Whether {@code nearest} is within one unit of the last digit of {@code written}. */
    public static boolean keepsDigits(BigDecimal written, double nearest) {
        if (nearest == 0 || !Double.isFinite(nearest)) {
            return written.signum() == 0;
        }
        BigDecimal digits = written.scale() > 0 ? written.stripTrailingZeros() : written;
        BigDecimal unit = digits.scale() < 0 && written.scale() > 0 ? BigDecimal.ONE : digits.ulp();
        return new BigDecimal(nearest).subtract(written).abs().compareTo(unit) < 0;
    }

    /** Whether a plain number starts as codes do and quantities do not: {@code 007}, {@code +3221234567}. */
    public static boolean looksLikeCode(String plain) {
        boolean leadingZero = plain.length() > 1 && plain.charAt(0) == '0' && Character.isDigit(plain.charAt(1));
        return leadingZero || (plain.startsWith("+") && plain.length() > 8 && plain.indexOf('.') < 0);
    }

    /**
     * The value in the form of {@link Column#get}.
     *
     * @throws RowException if it does not fit
     * @throws AmbiguityException if it can be read in two ways
     */
    public Object apply(ValueKind kind, String text) {
        TypeKind target = type.kind();
        if (target.isText()) {
            return toText(text);
        }
        if (kind == ValueKind.STRUCTURE || (discovered && (kind == ValueKind.BOOLEAN) && target != TypeKind.BOOLEAN)) {
            throw mismatch(text);
        }
        String bare = text.strip();
        if (target.isNumber()) {
            return toNumber(kind, bare);
        }
        if (target == TypeKind.BOOLEAN) {
            return toBoolean(kind, bare) ? 1L : 0L;
        }
        if (target.isBinary() && kind != ValueKind.NUMBER) {
            return toBinary(kind, bare);
        }
        if (target.isDatetime() && kind == ValueKind.STRING) {
            return toDatetime(bare);
        }
        boolean epoch = kind == ValueKind.NUMBER && target == TypeKind.TIMESTAMP;
        throw failure(text, "is not " + typeName() + (epoch ? "; read a count from 1970 as a BIGINT" : ""));
    }

    private String toText(String text) {
        int length = type.precision();
        if (type.kind() == TypeKind.VARCHAR && text.length() <= length) {
            return text;
        }
        int count = text.codePointCount(0, text.length());
        if (count <= length) {
            return type.kind() == TypeKind.CHAR ? text + " ".repeat(length - count) : text;
        }
        if (discovered) {
            throw failure(text, "is too long for " + typeName());
        }
        return text.substring(0, text.offsetByCodePoints(0, length));
    }

    private long toNumber(ValueKind kind, String text) {
        String plain = switch (kind) {
            case BOOLEAN -> text.equals("true") ? "1" : "0";
            case NUMBER -> NumberSpelling.isPlain(text) ? text : null;
            default -> NumberSpelling.toPlain(text, conventions, type.kind().isInteger());
        };
        if (plain == null) {
            boolean otherMark = kind == ValueKind.STRING && NumberSpelling.isNumber(text);
            throw failure(text, "is not " + typeName() + (otherMark ? "; see the option decimal_mark" : ""));
        }
        if (discovered && looksLikeCode(plain)) {
            throw failure(text, "would lose its first character in " + typeName());
        }
        return type.kind().isFloating() ? toFloating(text, plain) : toExact(text, new BigDecimal(plain));
    }

    private long toFloating(String text, String plain) {
        double value =
                type.kind() == TypeKind.REAL ? JavaFloatParser.parseFloat(plain) : JavaDoubleParser.parseDouble(plain);
        if (!Double.isFinite(value)) {
            throw failure(text, "is too large for " + typeName());
        }
        if (discovered && !keepsDigits(new BigDecimal(plain), value)) {
            throw failure(text, "has more digits than " + typeName() + " keeps");
        }
        return Double.doubleToRawLongBits(value);
    }

    private long toExact(String text, BigDecimal written) {
        BigDecimal value = written.stripTrailingZeros();
        if (value.scale() > type.scale()) {
            throw failure(text, "has more decimals than " + typeName() + " keeps");
        }
        // The digits are counted first, because scaling 1e999999999 would take minutes.
        if (value.precision() - value.scale() <= SqlType.MAX_DECIMAL_PRECISION) {
            BigInteger digits = value.setScale(type.scale()).unscaledValue();
            if (digits.bitLength() < Long.SIZE && digits.longValue() >= least() && digits.longValue() <= greatest()) {
                return digits.longValue();
            }
        }
        throw failure(text, "is too large for " + typeName());
    }

    /** The greatest word of an exact number. */
    long greatest() {
        return switch (type.kind()) {
            case TINYINT -> Byte.MAX_VALUE;
            case SMALLINT -> Short.MAX_VALUE;
            case INTEGER -> Integer.MAX_VALUE;
            default -> fillsWord() ? Long.MAX_VALUE : PlainNumber.powerOfTen(type.precision()) - 1;
        };
    }

    long least() {
        return type.kind() == TypeKind.DECIMAL && !fillsWord() ? -greatest() : -greatest() - 1;
    }

    private boolean fillsWord() {
        return type.precision() >= SqlType.MAX_DECIMAL_PRECISION;
    }

    private boolean toBoolean(ValueKind kind, String text) {
        if (kind == ValueKind.NUMBER && !discovered && NumberSpelling.isPlain(text)) {
            return new BigDecimal(text).signum() != 0;
        }
        String word = text.toLowerCase(Locale.ROOT);
        if (conventions.kda()) {
            return word.equals("true");
        }
        if (!TRUE.contains(word) && !FALSE.contains(word)) {
            throw mismatch(text);
        }
        return TRUE.contains(word);
    }

    private byte[] toBinary(ValueKind kind, String text) {
        byte[] bytes;
        try {
            if (kind == ValueKind.BOOLEAN) {
                bytes = new byte[] {(byte) (text.equals("true") ? 1 : 0)};
            } else if (text.length() > 2 && text.regionMatches(true, 0, "X'", 0, 2) && text.endsWith("'")) {
                bytes = HexFormat.of().parseHex(text, 2, text.length() - 1);
            } else {
                bytes = Base64.getDecoder().decode(text);
            }
        } catch (IllegalArgumentException e) {
            throw failure(text, "is neither base64 nor a literal like X'0A1B'");
        }
        boolean resized = type.kind() == TypeKind.BINARY || bytes.length > type.precision();
        return resized ? Arrays.copyOf(bytes, type.precision()) : bytes;
    }

    private long toDatetime(String text) {
        if (type.kind() == TypeKind.TIME) {
            LocalTime time = TimeSpelling.parseTime(text);
            if (time == null) {
                throw mismatch(text);
            }
            return time.toNanoOfDay() / 1_000_000;
        }
        TimeSpelling.Moment moment = TimeSpelling.parse(text, conventions);
        if (moment == null) {
            throw mismatch(text);
        }
        if (type.kind() == TypeKind.TIMESTAMP) {
            return moment.toMillis(conventions.zone());
        }
        if (discovered && moment.time() != null && !moment.time().equals(LocalTime.MIDNIGHT)) {
            throw failure(text, "would lose its time in " + typeName());
        }
        return Math.floorDiv(moment.toMillis(ZoneOffset.UTC), IsoTime.DAY) * IsoTime.DAY;
    }

    private RowException mismatch(String text) {
        return failure(text, "is not " + typeName());
    }

    private RowException failure(String text, String problem) {
        String advice = discovered ? " (the type was discovered; declare the column to change it)" : "";
        return new RowException(RowException.Kind.COERCION, Visible.quoted(text) + " " + problem + advice);
    }

    private String typeName() {
        return (type.kind() == TypeKind.INTEGER ? "an " : "a ") + type;
    }
}
