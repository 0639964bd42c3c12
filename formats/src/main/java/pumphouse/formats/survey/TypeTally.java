package pumphouse.formats.survey;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import pumphouse.formats.value.Coercion;
import pumphouse.formats.value.Conventions;
import pumphouse.formats.value.NumberSpelling;
import pumphouse.formats.value.TimeSpelling;
import pumphouse.formats.value.ValueKind;
import pumphouse.rows.RowException;
import pumphouse.rows.SqlType;

/** Watches the values of one column of a sample, and names the widest type that holds them all unchanged. */
public final class TypeTally {
    /** A double keeps any number of this many digits. */
    private static final int SAFE_DIGITS = 15;

    /** Clocks give microseconds or nanoseconds. Other long fractions are serial numbers that only look like times. */
    private static final Pattern ODD_FRACTION = Pattern.compile("[.,]\\d{7,8}(?!\\d)(?![zZ+-])");

    private static final Set<String> STAND_INS = Set.of(
            "",
            "-",
            "?",
            "na",
            "n/a",
            "nan",
            "null",
            "none",
            "inf",
            "-inf",
            "infinity",
            "-infinity",
            "\\n",
            "#n/a",
            "#div/0!",
            "#value!",
            "#ref!",
            "#num!");

    private enum Family {
        NONE,
        BOOLEAN,
        NUMBER,
        DATETIME,
        TEXT
    }

    private final Conventions conventions;
    private Family family = Family.NONE;
    private boolean integers = true;
    private boolean doubles = true;
    private boolean dates = true;
    private long wholeDigits;
    private long scale;

    public TypeTally(Conventions conventions) {
        this.conventions = conventions;
    }

    /**
     * Whether a cell is empty, or stands in for a value as {@code n/a} does. Were that to turn a column of numbers into
     * text, they would be compared as text without a word; this way its row is reported.
     */
    public static boolean showsNothing(String text) {
        return STAND_INS.contains(text.toLowerCase(Locale.ROOT));
    }

    /** Adds a value of JSON, where a string is never a number or a boolean. */
    public void add(ValueKind kind, String text) {
        if (family != Family.TEXT) {
            join(
                    switch (kind) {
                        case BOOLEAN -> Family.BOOLEAN;
                        case NUMBER -> NumberSpelling.isPlain(text) ? number(text) : Family.TEXT;
                        case STRING -> datetime(text);
                        case STRUCTURE -> Family.TEXT;
                    });
        }
    }

    /**
     * Adds a value of CSV or XML, where only the spelling shows the type.
     *
     * @throws AmbiguityException if the conventions have evidence, and it falls short
     */
    public void addCell(String cell) {
        String text = cell.strip();
        if (family == Family.TEXT || showsNothing(text)) {
            return;
        }
        String plain = NumberSpelling.toPlain(text, conventions, false);
        if (plain != null) {
            join(Coercion.looksLikeCode(plain) ? Family.TEXT : number(plain));
        } else {
            join(text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false") ? Family.BOOLEAN : datetime(text));
        }
    }

    public SqlType type() {
        return switch (family) {
            case NONE, TEXT -> SqlType.VARCHAR;
            case BOOLEAN -> SqlType.BOOLEAN;
            case DATETIME -> dates ? SqlType.DATE : SqlType.TIMESTAMP;
            case NUMBER -> {
                if (integers || doubles) {
                    yield integers ? SqlType.BIGINT : SqlType.DOUBLE;
                }
                yield wholeDigits + scale < SqlType.MAX_DECIMAL_PRECISION
                        ? SqlType.decimal(SqlType.MAX_DECIMAL_PRECISION, (int) scale)
                        : SqlType.VARCHAR;
            }
        };
    }

    private void join(Family seen) {
        family = family == Family.NONE || family == seen ? seen : Family.TEXT;
    }

    private Family number(String plain) {
        BigDecimal value = new BigDecimal(plain);
        boolean bare = value.scale() == 0 && plain.indexOf('.') < 0;
        integers &= bare && value.unscaledValue().bitLength() < Long.SIZE;
        boolean surelyKept = value.precision() <= SAFE_DIGITS && Math.abs(value.scale()) <= SAFE_DIGITS;
        doubles &= surelyKept || Coercion.keepsDigits(value, Double.parseDouble(plain));
        wholeDigits = Math.max(wholeDigits, (long) value.precision() - value.scale());
        scale = Math.max(scale, value.scale());
        return Family.NUMBER;
    }

    private Family datetime(String text) {
        try {
            TimeSpelling.Moment moment = TimeSpelling.mayBeDate(text) ? TimeSpelling.parse(text, conventions) : null;
            if (moment == null || ODD_FRACTION.matcher(text).find()) {
                return Family.TEXT;
            }
            dates &= moment.time() == null;
            return Family.DATETIME;
        } catch (RowException e) {
            return Family.TEXT;
        }
    }
}
