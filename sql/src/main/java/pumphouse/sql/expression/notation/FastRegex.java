package pumphouse.sql.expression.notation;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.stream.Collectors;

/** Translates the patterns of FAST_REGEX_LOG_PARSE into Java's. */
public final class FastRegex {
    private static final Set<String> CLASSES = Set.of(
            "Digit", "Upper", "Lower", "Alpha", "Alnum", "Punct", "Blank", "Space", "Cntrl", "XDigit", "Print", "Graph",
            "ASCII");

    private final PatternCursor cursor;
    private final StringBuilder regex = new StringBuilder("(?s)");
    private int depth;

    /** Where the text starts that an {@code &} would intersect with what follows. */
    private int operandStart = regex.length();

    private FastRegex(String pattern) {
        cursor = new PatternCursor("pattern", pattern);
    }

    public static String toJava(String pattern) {
        FastRegex translation = new FastRegex(pattern);
        while (translation.cursor.hasNext()) {
            translation.translateNext();
        }
        return translation.regex.toString();
    }

    private void translateNext() {
        int character = cursor.next();
        switch (character) {
            case '.' -> regex.append(cursor.skip('*') ? ".*?" : cursor.skip('+') ? ".+?" : ".");
            case '@' -> regex.append("(?:.*?)");
            case '#' -> regex.append("(?!)");
            case '\\' -> regex.append(Regexes.literal(cursor.next()));
            case '"' ->
                regex.append(cursor.until('"')
                        .codePoints()
                        .mapToObj(Regexes::literal)
                        .collect(Collectors.joining("", "(?:", ")")));
            case '{' -> regex.append('{').append(cursor.until('}')).append('}');
            case '<' -> regex.append(named(cursor.until('>')));
            case '[' -> characterClass();
            case '&' -> intersect();
            case '(', ')', '|', '?', '*', '+' -> {
                regex.appendCodePoint(character);
                depth += character == '(' ? 1 : character == ')' ? -1 : 0;
                operandStart = character == '|' && depth == 0 ? regex.length() : operandStart;
            }
            default -> regex.append(Regexes.literal(character));
        }
    }

    /** A look-ahead can demand the same span of two operands only where that span is the whole line. */
    private void intersect() {
        if (depth > 0) {
            throw cursor.invalid("& is not supported inside round brackets");
        }
        regex.insert(operandStart, "(?=").append("\\z)");
        operandStart = regex.length();
    }

    private void characterClass() {
        regex.append(cursor.skip('^') ? "[^" : "[");
        for (int character = cursor.next(); character != ']'; character = cursor.next()) {
            regex.append(character == '-' ? "-" : Regexes.literal(character == '\\' ? cursor.next() : character));
        }
        regex.append(']');
    }

    private String named(String name) {
        if (CLASSES.contains(name)) {
            return "\\p{" + name + "}";
        }
        if (!name.matches("\\d{1,18}-\\d{1,18}")) {
            throw cursor.invalid(Excerpt.of(name) + " is neither a class nor a range of numbers");
        }
        String[] ends = name.split("-", -1);
        long low = Math.min(Long.parseLong(ends[0]), Long.parseLong(ends[1]));
        long high = Math.max(Long.parseLong(ends[0]), Long.parseLong(ends[1]));
        return range(low, high, ends[0].length() == ends[1].length() ? ends[0].length() : 0);
    }

    /**
     * Covers the range with blocks that share all but their last digits, the largest numbers first.
     *
     * @param width the digits that each number has; 0 for any number of leading zeros
     */
    private static String range(long low, long high, int width) {
        Deque<String> blocks = new ArrayDeque<>();
        for (long from = low; from <= high; ) {
            long size = 1;
            int free = 0;
            while (from > 0 && from % (size * 10) == 0 && from + size * 10 - 1 <= high) {
                size *= 10;
                free++;
            }
            String digits = Long.toString(from / size);
            blocks.push("0".repeat(Math.max(0, width - free - digits.length())) + digits + "\\d".repeat(free));
            from += size;
        }
        return (width == 0 ? "(?:0*(?:" : "(?:(?:") + String.join("|", blocks) + "))";
    }
}
