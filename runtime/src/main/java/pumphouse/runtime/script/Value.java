package pumphouse.runtime.script;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import pumphouse.rows.TypeKind;

/**
 * A value as a script writes it.
 *
 * @param clock the script's clock at that line, which gives a time of day its date
 */
record Value(Form form, String text, long clock) {
    enum Form {
        ANYTHING,
        NULL,
        BOOLEAN,
        NUMBER,
        ROUNDED_NUMBER,
        TEXT
    }

    private static final Pattern NUMBER = Pattern.compile("~?-?\\d+(\\.\\d+)?([eE][-+]?\\d{1,3})?");

    /** Reads values in brackets. */
    static List<Value> readRow(Words words, long clock) {
        if (!words.skip('(')) {
            throw words.expected("a row in brackets");
        }
        List<Value> values = new ArrayList<>();
        do {
            values.add(read(words, clock));
        } while (words.skip(','));
        if (!words.skip(')')) {
            throw words.expected("a comma or a closing bracket");
        }
        return values;
    }

    static Value read(Words words, long clock) {
        if (words.sees('\'')) {
            return new Value(Form.TEXT, words.text("text"), clock);
        }
        String word = words.word("a value").toLowerCase(Locale.ROOT);
        if (NUMBER.matcher(word).matches()) {
            return word.startsWith("~")
                    ? new Value(Form.ROUNDED_NUMBER, word.substring(1), clock)
                    : new Value(Form.NUMBER, word, clock);
        }
        Form form = switch (word) {
            case "*" -> Form.ANYTHING;
            case "null" -> Form.NULL;
            case "true", "false" -> Form.BOOLEAN;
            default -> throw Words.invalid(words.last(), "Expected a number, 'text', TRUE, FALSE, NULL or *");
        };
        return new Value(form, word, clock);
    }

    boolean matches(Row row, int index) {
        Optional<String> value = row.values().get(index);
        if (value.isEmpty()) {
            return form == Form.NULL || form == Form.ANYTHING;
        }
        String actual = value.get();
        TypeKind kind = row.schema().type(index).kind();
        return switch (form) {
            case ANYTHING -> true;
            case NULL -> false;
            case BOOLEAN -> kind == TypeKind.BOOLEAN && actual.equalsIgnoreCase(text);
            case NUMBER -> kind.isNumber() && new BigDecimal(actual).compareTo(new BigDecimal(text)) == 0;
            case ROUNDED_NUMBER -> kind.isNumber() && roundsTo(new BigDecimal(actual), new BigDecimal(text));
            case TEXT -> !kind.isNumber() && kind != TypeKind.BOOLEAN && actual.equals(textAs(kind));
        };
    }

    /** The text, with a time spelled out as a value of {@code kind} is printed. */
    String textAs(TypeKind kind) {
        OptionalLong time = ScriptTime.parse(text, clock);
        if (time.isEmpty() || (kind != TypeKind.TIMESTAMP && kind != TypeKind.TIME)) {
            return text;
        }
        String timestamp = ScriptTime.format(time.getAsLong());
        return kind == TypeKind.TIME ? timestamp.substring(timestamp.indexOf(' ') + 1) : timestamp;
    }

    private static boolean roundsTo(BigDecimal actual, BigDecimal digits) {
        return actual.setScale(digits.scale(), RoundingMode.HALF_UP).compareTo(digits) == 0;
    }
}
