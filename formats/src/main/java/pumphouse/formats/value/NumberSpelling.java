package pumphouse.formats.value;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.output.Visible;

/**
 * Numbers as people write them: with a decimal point or comma, with or without separators of thousands, and as amounts
 * such as {@code $7}, {@code (7.25)} and {@code 7.25-}.
 */
public final class NumberSpelling {
    private static final int LONGEST = 1000;
    private static final Pattern PLAIN = Pattern.compile("[+-]?(?:\\d+\\.?\\d*+|\\.\\d+)(?:[eE][+-]?\\d{1,9})?");
    private static final String SPACERS = " '\u00a0\u202f\u2019";
    private static final Pattern WITH_POINT = pattern('.', ',');
    private static final Pattern WITH_COMMA = pattern(',', '.');

    private static final Pattern CURRENCY = Pattern.compile("^([-+\u2212(]?)\\p{Sc}\\h?|\\h?\\p{Sc}(?=\\)?$)");
    private static final Pattern DEBIT = Pattern.compile("\\(([\\d.,].*)\\)|([\\d.,].*)-");

    private NumberSpelling() {}

    public static boolean isCurrency(int character) {
        return Character.getType(character) == Character.CURRENCY_SYMBOL;
    }

    /** Whether {@code text} is a number as SQL and JSON spell them. */
    public static boolean isPlain(String text) {
        return text.length() <= LONGEST && PLAIN.matcher(text).matches();
    }

    /** Whether {@code text} is a number by either decimal mark. */
    public static boolean isNumber(String text) {
        return fits(text, '.') || fits(text, ',');
    }

    /** The only decimal mark by which {@code text} is a number, else {@link Conventions#UNSTATED}. */
    public static char provenMark(String text) {
        boolean point = fits(text, '.');
        if (point == fits(text, ',')) {
            return Conventions.UNSTATED;
        }
        return point ? '.' : ',';
    }

    /** The plain spelling of {@code text}, or null if it is no number. */
    public static @Nullable String toPlain(String text, Conventions conventions, boolean whole) {
        char mark = conventions.decimalMark();
        Conventions.Evidence evidence = conventions.evidence();
        if (mark == Conventions.UNSTATED) {
            if (evidence == null) {
                return isPlain(text) ? text : null;
            }
            mark = provenMark(text);
            char separator = text.indexOf(',') >= 0 ? ',' : '.';
            if (mark == Conventions.UNSTATED && text.indexOf(separator) >= 0 && fits(text, '.')) {
                mark = evidence.decimalMark(separator, whole);
                if (mark == Conventions.UNSTATED) {
                    throw conventions.ambiguity(
                            "the '%c' in %s may mark decimals or thousands".formatted(separator, Visible.quoted(text)),
                            "decimal_mark = '.' or decimal_mark = ','");
                }
            }
        }
        return fits(text, mark) ? withoutSeparators(signed(text), mark == ',' ? ',' : '.') : null;
    }

    private static boolean fits(String text, char mark) {
        return text.length() <= LONGEST
                && (mark == ',' ? WITH_COMMA : WITH_POINT).matcher(signed(text)).matches();
    }

    /** An amount without its currency, and with a minus in front if it is a debit. */
    private static String signed(String text) {
        if (text.chars().noneMatch(NumberSpelling::isCurrency) && !text.endsWith(")") && !text.endsWith("-")) {
            return text;
        }
        String bare = CURRENCY.matcher(text).replaceFirst("$1");
        Matcher debit = DEBIT.matcher(bare);
        return debit.matches() ? "-" + Objects.requireNonNullElse(debit.group(1), debit.group(2)) : bare;
    }

    private static String withoutSeparators(String text, char mark) {
        StringBuilder plain = new StringBuilder(text.length());
        for (int index = 0; index < text.length(); index++) {
            char next = text.charAt(index);
            if (next == mark) {
                plain.append('.');
            } else if (next != '.' && next != ',' && SPACERS.indexOf(next) < 0) {
                plain.append(next == '\u2212' ? '-' : next);
            }
        }
        return plain.toString();
    }

    private static Pattern pattern(char mark, char thousands) {
        String grouped = "[1-9]\\d{0,2}([" + thousands + SPACERS + "])\\d{3}(?:\\1\\d{3}){0,8}";
        return Pattern.compile("[-+\u2212]?(?:(?:\\d++|" + grouped + ")(?:[" + mark + "]\\d*+)?|[" + mark
                + "]\\d++)(?:[eE][+-]?\\d{1,9})?");
    }
}
