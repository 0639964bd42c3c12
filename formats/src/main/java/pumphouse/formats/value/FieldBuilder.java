package pumphouse.formats.value;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.output.Visible;
import pumphouse.rows.Column;
import pumphouse.rows.ObjectColumn;
import pumphouse.rows.RowException;
import pumphouse.rows.SqlType;
import pumphouse.rows.TypeKind;
import pumphouse.rows.WordColumn;
import pumphouse.sql.plan.RecordField;

/**
 * Fills the column of one field. Every row is NULL until it is set.
 *
 * <p>The methods that take bytes need a padded array ({@link Words#PADDING}). They allocate nothing for the usual
 * spellings, and hand any other to {@link Coercion}. All setters throw as that does, naming the column.
 */
public final class FieldBuilder {
    /** There is no natural number that fits. */
    public static final int NOT_NATURAL = -1;

    private static final long NONE = PlainNumber.NONE;

    private final String name;
    private final SqlType type;
    private final TypeKind kind;
    private final Coercion coercion;
    private final boolean kept;
    private final boolean integer;
    private final boolean varchar;
    private final int longestText;
    private final long least;
    private final long greatest;
    private final PlainNumber number = new PlainNumber();
    private final IsoTime isoTime;
    private final StringCache cache = new StringCache();

    private long[] words = {};
    private boolean[] nulls = {};
    private @Nullable Object[] objects = {};

    /** A builder that only checks its values unless they are to be {@code kept}. */
    public FieldBuilder(RecordField field, boolean kept, Conventions conventions) {
        this.name = field.field().name();
        this.type = field.field().type();
        this.kind = type.kind();
        this.coercion = new Coercion(type, field.discovered(), conventions);
        this.kept = kept;
        this.integer = kind.isInteger();
        this.varchar = kind == TypeKind.VARCHAR;
        this.longestText = type.precision();
        this.least = coercion.least();
        this.greatest = coercion.greatest();
        this.isoTime = new IsoTime(conventions.zone());
    }

    public boolean isText() {
        return kind.isText();
    }

    /** Whether a string, of any length, need not be given to it: it would neither keep nor refuse it. */
    public boolean ignoresStrings() {
        return varchar && !kept && longestText == SqlType.UNBOUNDED;
    }

    /** A natural number of up to this many digits need not be given to it, for the same reason. It may be 0. */
    public int ignoredDigits() {
        return integer && !kept ? Long.toString(greatest).length() - 1 : 0;
    }

    /** Starts a new column, and leaves the last one to its batch. */
    public void start(int capacity) {
        if (kind.isObject()) {
            objects = kept || objects.length < capacity ? new Object[capacity] : objects;
        } else if (kept || words.length < capacity) {
            words = new long[capacity];
            nulls = new boolean[capacity];
            Arrays.fill(nulls, true);
        }
    }

    public void grow(int capacity) {
        if (kind.isObject()) {
            objects = Arrays.copyOf(objects, capacity);
        } else if (capacity > words.length) {
            int used = words.length;
            words = Arrays.copyOf(words, capacity);
            nulls = Arrays.copyOf(nulls, capacity);
            Arrays.fill(nulls, used, capacity, true);
        }
    }

    public Column column() {
        return kind.isObject() ? new ObjectColumn(objects) : new WordColumn(words, nulls);
    }

    public boolean isNull(int row) {
        return kind.isObject() ? objects[row] == null : nulls[row];
    }

    public void setNull(int row) {
        if (kind.isObject()) {
            objects[row] = null;
        } else {
            nulls[row] = true;
        }
    }

    /** Sets a string, given as valid UTF-8 without escapes. */
    public void setString(int row, byte[] bytes, int from, int to) {
        if (varchar && to - from <= longestText) {
            if (kept) {
                objects[row] = cache.get(bytes, from, to);
            }
        } else if (setLeadingNatural(row, bytes, from) != to && !setWord(row, stringWord(bytes, from, to))) {
            set(row, ValueKind.STRING, bytes, from, to);
        }
    }

    /** As {@link #setString}, where the bytes are known to be ASCII. */
    @SuppressWarnings("deprecation") // It takes each byte for a char, with no second look at them.
    public void setAscii(int row, byte[] bytes, int from, int to) {
        if (varchar && kept && to - from > StringCache.LONGEST && to - from <= longestText) {
            objects[row] = new String(bytes, 0, from, to - from);
        } else {
            setString(row, bytes, from, to);
        }
    }

    /** Sets a JSON number. */
    public void setNumber(int row, byte[] bytes, int from, int to) {
        if (!(number.read(bytes, from, to) && setWord(row, numberWord(bytes, from, to)))) {
            set(row, ValueKind.NUMBER, bytes, from, to);
        }
    }

    /**
     * Sets an integer column from the digits at {@code from}, up to fifteen and without a leading zero, finding their
     * end on the way. Returns that end, or {@link #NOT_NATURAL}. If the value goes on there, it must be set again.
     */
    public int setLeadingNatural(int row, byte[] bytes, int from) {
        long word = Words.at(bytes, from);
        int count = Words.firstMarked(Words.markNonDigit(word));
        if (!integer || count == 0 || ((byte) word == '0' && count > 1)) {
            return NOT_NATURAL;
        }
        long value = Words.digitsValue(word, count);
        if (count == Long.BYTES) {
            long next = Words.at(bytes, from + Long.BYTES);
            int more = Words.firstMarked(Words.markNonDigit(next));
            if (more == Long.BYTES) {
                return NOT_NATURAL;
            }
            value = more == 0 ? value : value * PlainNumber.powerOfTen(more) + Words.digitsValue(next, more);
            count += more;
        }
        return value <= greatest && setWord(row, value) ? from + count : NOT_NATURAL;
    }

    /** Sets a VARBINARY that has no length. The array is kept. */
    public void setBytes(int row, byte[] value) {
        objects[row] = value;
    }

    public void setBoolean(int row, boolean value) {
        if (kind == TypeKind.BOOLEAN) {
            setWord(row, value ? 1 : 0);
        } else {
            set(row, ValueKind.BOOLEAN, Boolean.toString(value));
        }
    }

    /** Sets any value, given as valid UTF-8. */
    public void set(int row, ValueKind valueKind, byte[] bytes, int from, int to) {
        if (kept || !varchar) {
            set(row, valueKind, new String(bytes, from, to - from, StandardCharsets.UTF_8));
        }
    }

    public void set(int row, ValueKind valueKind, String text) {
        try {
            Object value = coercion.apply(valueKind, text);
            if (kind.isObject()) {
                objects[row] = kept ? value : null;
            } else {
                words[row] = (Long) value;
                nulls[row] = false;
            }
        } catch (RowException e) {
            throw failure(e.kind(), e.getMessage());
        } catch (AmbiguityException e) {
            throw new AmbiguityException(aboutColumn(e.getMessage()));
        }
    }

    /** A failure of the row that names this column. */
    public RowException failure(RowException.Kind failureKind, String problem) {
        return new RowException(failureKind, aboutColumn(problem));
    }

    private String aboutColumn(String problem) {
        return "column " + Visible.of(name) + ": " + problem;
    }

    private boolean setWord(int row, long word) {
        if (word == NONE) {
            return false;
        }
        words[row] = word;
        nulls[row] = false;
        return true;
    }

    private long stringWord(byte[] bytes, int from, int to) {
        if (kind == TypeKind.TIMESTAMP) {
            return isoTime.timestamp(bytes, from, to);
        }
        if (kind == TypeKind.DATE) {
            return IsoTime.date(bytes, from, to);
        }
        return kind.isNumber() && number.read(bytes, from, to) && hasDecimalMark() ? numberWord(bytes, from, to) : NONE;
    }

    /** Whether the mark of the number just read, if it has one, is the decimal mark. */
    private boolean hasDecimalMark() {
        char mark = number.mark();
        Conventions conventions = coercion.conventions();
        if (mark == 0 || conventions.decimalMark() != Conventions.UNSTATED) {
            return mark == 0 || mark == conventions.decimalMark();
        }
        Conventions.Evidence evidence = conventions.evidence();
        if (evidence == null) {
            return mark == '.';
        }
        return !number.isAmbiguous() || evidence.decimalMark(mark, integer) == mark;
    }

    private long numberWord(byte[] bytes, int from, int to) {
        if (kind == TypeKind.DOUBLE) {
            return number.doubleBits(bytes, from, to, coercion.discovered());
        }
        if (kind == TypeKind.REAL) {
            return coercion.discovered() ? NONE : number.realBits();
        }
        long scaled = integer || kind == TypeKind.DECIMAL ? number.scaled(type.scale()) : NONE;
        return scaled >= least && scaled <= greatest ? scaled : NONE;
    }
}
