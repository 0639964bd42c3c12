package pumphouse.sql.expression.notation;

import java.text.SimpleDateFormat;
import java.util.ArrayList;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** A pattern in the letters of {@link SimpleDateFormat}, in US English and UTC. Confined to one thread. */
public final class DatePattern {
    private static final String LETTERS = "GyYMLwWDdFEuaHkKhmsSzZX";

    private final String pattern;
    private final List<Part> parts = new ArrayList<>();
    private final DateReader reader;
    private @Nullable SimpleDateFormat writer;

    /** The text changes no more often than this, in milliseconds. Neighbouring rows mostly have the same. */
    private final long precision;

    private long lastStep;
    private String lastText = "";

    /** A run of one letter, or else one literal character. */
    record Part(char character, int count, boolean literal) {
        boolean isNumber() {
            return !literal && (count < 3 ? "GEazZX" : "GEazZXML").indexOf(character) < 0;
        }
    }

    public DatePattern(String pattern) {
        this.pattern = pattern;
        boolean quoted = false;
        for (int position = 0; position < pattern.length(); ) {
            char character = pattern.charAt(position);
            int count = 1;
            if (pattern.startsWith("''", position)) {
                parts.add(new Part('\'', 1, true));
                count = 2;
            } else if (character == '\'') {
                quoted = !quoted;
            } else if (quoted || character > 'z' || !Character.isLetter(character)) {
                parts.add(new Part(character, 1, true));
            } else {
                while (position + count < pattern.length() && pattern.charAt(position + count) == character) {
                    count++;
                }
                if (LETTERS.indexOf(character) < 0 || (character == 'X' && count > 3)) {
                    throw Excerpt.invalid("date pattern", pattern, "put the letter " + character + " in single quotes");
                }
                parts.add(new Part(character, count, false));
            }
            position += count;
        }
        if (quoted) {
            throw Excerpt.invalid("date pattern", pattern, "a closing quote is missing");
        }
        reader = new DateReader(pattern, parts);
        precision = parts.stream().anyMatch(part -> !part.literal && part.character == 'S') ? 1 : 1_000;
    }

    /**
     * The milliseconds from 1970 that the start of {@code text} names.
     *
     * @param present the time near which a year of two digits is placed
     */
    public long parse(String text, long present) {
        return reader.read(text, present);
    }

    @SuppressWarnings("JavaUtilDate") // The letters are those of the old API, which has no other argument.
    public String format(long millis) {
        if (writer == null) {
            writer = simpleFormat(pattern);
        }
        long step = Math.floorDiv(millis, precision);
        if (lastText.isEmpty() || step != lastStep) {
            String text = writer.format(new Date(millis));
            // An equal text keeps its string, and so its hash code.
            lastText = text.equals(lastText) ? lastText : text;
            lastStep = step;
        }
        return lastText;
    }

    @SuppressWarnings("JavaUtilDate")
    static SimpleDateFormat simpleFormat(String pattern) {
        GregorianCalendar calendar = new GregorianCalendar(TimeZone.getTimeZone("UTC"), Locale.US);
        calendar.setGregorianChange(new Date(Long.MIN_VALUE));
        SimpleDateFormat format = new SimpleDateFormat(pattern, Locale.US);
        format.setCalendar(calendar);
        return format;
    }
}
