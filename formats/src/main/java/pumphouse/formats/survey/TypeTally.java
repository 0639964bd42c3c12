package pumphouse.formats.survey;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.value.Coercion;
import pumphouse.formats.value.Conventions;
import pumphouse.formats.value.NumberSpelling;
import pumphouse.formats.value.TimeSpelling;
import pumphouse.formats.value.ValueKind;
import pumphouse.rows.RowException;
import pumphouse.rows.SqlType;

/** Watches the values of one column of a sample, and names the types that can hold them. */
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
    private final Map<Family, Integer> counts = new EnumMap<>(Family.class);
    private final BitSet currencies = new BitSet();
    private int bracketed;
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

    /** Adds a value of JSON, where a string is a number or a boolean only if the SQL needs it to be. */
    public void add(ValueKind kind, String text) {
        Family spelled = switch (kind) {
            case BOOLEAN -> Family.BOOLEAN;
            case NUMBER -> NumberSpelling.isPlain(text) ? number(text) : Family.TEXT;
            case STRING -> spelled(text, NumberSpelling.isPlain(text) ? text : null);
            case STRUCTURE -> Family.TEXT;
        };
        if (kind != ValueKind.STRING || !showsNothing(text)) {
            counts.merge(spelled, 1, Integer::sum);
        }
        join(kind == ValueKind.STRING && spelled != Family.DATETIME ? Family.TEXT : spelled);
    }

    /**
     * Adds a value of CSV or XML, where only the spelling shows the type.
     *
     * @throws AmbiguityException if the conventions have evidence, and it falls short
     */
    public void addCell(String cell) {
        String text = cell.strip();
        if (!showsNothing(text)) {
            Family spelled = spelled(text, NumberSpelling.toPlain(text, conventions, false));
            counts.merge(spelled, 1, Integer::sum);
            join(spelled);
            if (spelled == Family.NUMBER) {
                text.chars().filter(NumberSpelling::isCurrency).forEach(currencies::set);
                bracketed += text.startsWith("(") ? 1 : 0;
            }
        }
    }

    /**
     * The type that holds every value, and then the others that the SQL may ask for. Anything can be text. Text can be
     * what most of its values spell, and the rest of them are then row errors.
     */
    public List<SqlType> types() {
        if (family == Family.NONE) {
            return List.of(SqlType.VARCHAR, SqlType.DOUBLE, SqlType.TIMESTAMP, SqlType.BOOLEAN);
        }
        int total = counts.values().stream().mapToInt(Integer::intValue).sum();
        Family most = Arrays.stream(Family.values())
                .filter(each -> 2 * counts.getOrDefault(each, 0) > total)
                .findFirst()
                .orElse(Family.TEXT);
        // Numbers that are all in brackets are more often labels than debts.
        SqlType widest = bracketed == total ? SqlType.VARCHAR : type(family);
        SqlType likeliest = type(most);
        return Stream.of(widest, likeliest, most == Family.DATETIME ? SqlType.TIMESTAMP : likeliest, SqlType.VARCHAR)
                .distinct()
                .toList();
    }

    private SqlType type(Family of) {
        return switch (of) {
            case NONE, TEXT -> SqlType.VARCHAR;
            case BOOLEAN -> SqlType.BOOLEAN;
            case DATETIME -> dates ? SqlType.DATE : SqlType.TIMESTAMP;
            case NUMBER -> currencies.cardinality() > 1 ? SqlType.VARCHAR : numberType();
        };
    }

    private SqlType numberType() {
        if (integers || doubles) {
            return integers ? SqlType.BIGINT : SqlType.DOUBLE;
        }
        return wholeDigits + scale < SqlType.MAX_DECIMAL_PRECISION
                ? SqlType.decimal(SqlType.MAX_DECIMAL_PRECISION, (int) scale)
                : SqlType.VARCHAR;
    }

    private Family spelled(String text, @Nullable String plainNumber) {
        if (plainNumber != null) {
            return Coercion.looksLikeCode(plainNumber) ? Family.TEXT : number(plainNumber);
        }
        return text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false") ? Family.BOOLEAN : datetime(text);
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
