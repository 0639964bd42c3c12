package pumphouse.engine.expression.library;

import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.RowException;
import pumphouse.sql.DeepStack;
import pumphouse.sql.expression.notation.Excerpt;
import pumphouse.sql.expression.notation.Regexes;

/**
 * A Java regular expression that can neither stall nor overflow the stack. Confined to one thread.
 *
 * <p>The matcher reads the text through a meter, which fails the row after a limit of steps. Java's matcher recurses for
 * each repeat of a group such as {@code (a|b)*}, so a few thousand characters exhaust a thread's stack; that match is
 * made again on a stack that is sure to suffice. A text that is too long for even that goes from the start to RE2/J,
 * which is slower but needs no stack, provided that it reads the pattern as Java does. So which engine answers depends on
 * the pattern and the text alone.
 */
final class GuardedRegex implements LogFields {
    /** An escape, quoted text, a group of flags, a group's count, the start of a class, or any other character. */
    private static final Pattern TOKEN = Pattern.compile(
            "(?s)\\\\Q.*?(?:\\\\E|\\z)|\\\\c?.|\\(\\?[-\\w]*\\)|(?<=\\))\\{(?:\\d+,)?(\\d+),?}|\\[\\^?]?|&&|.");

    /** What {@code .}, {@code $} and {@code \s} treat differently in the two. */
    private static final Pattern DISPUTED_TEXT = Pattern.compile("[\\r\\x0B\\x85\\u2028\\u2029]|\\n\\z");

    /** RE2/J writes out each copy of a counted group. */
    private static final int MAX_COPIES = 100;

    /** A bound on the depth of Java's matcher: the pattern's tokens, times the text's characters. */
    private static final long MAX_DEPTH = 1_000_000;

    private final String regex;
    private final Meter meter = new Meter();
    private final Matcher matcher;
    private final RequiredText required;
    private final boolean portable;
    private final long longestRecursiveText;
    private com.google.re2j.@Nullable Pattern stacklessPattern;

    /** Present if the current text is too long for Java's matcher. */
    private com.google.re2j.@Nullable Matcher stackless;

    GuardedRegex(String regex) {
        this.regex = Regexes.compile(regex).pattern();
        required = RequiredText.of(regex);
        StringBuilder metered = new StringBuilder();
        int classDepth = 0;
        double copies = 1;
        boolean combinesClasses = false;
        int tokenCount = 0;
        boolean repeatsGroup = false;
        for (Matcher tokens = TOKEN.matcher(regex); tokens.find(); ) {
            String token = tokens.group();
            classDepth = Math.max(0, classDepth + (token.startsWith("[") ? 1 : token.equals("]") ? -1 : 0));
            combinesClasses |= classDepth > (token.equals("&&") ? 0 : 1);
            copies *= tokens.group(1) == null ? 1 : Math.max(1, Double.parseDouble(tokens.group(1)));
            tokenCount++;
            repeatsGroup |= classDepth == 0
                    && token.equals(")")
                    && tokens.end() < regex.length()
                    && "*+{".indexOf(regex.charAt(tokens.end())) >= 0;
            // Groups that match nothing, as in (|)(|)(|), backtrack without reading the text. An empty look-ahead asks
            // for the text's length, which the meter counts.
            metered.append(classDepth == 0 && token.equals(")") ? "(?=))" : token);
        }
        longestRecursiveText = repeatsGroup ? MAX_DEPTH / tokenCount : Long.MAX_VALUE;
        portable = !combinesClasses && copies <= MAX_COPIES;
        matcher = Regexes.compile(metered.toString()).matcher(meter).useTransparentBounds(true);
    }

    /** Turns to another text, with a fresh allowance of steps. */
    GuardedRegex on(String text) {
        meter.text = text;
        meter.stepsLeft = Regexes.stepLimit(text);
        stackless = text.length() > longestRecursiveText ? withoutStack() : null;
        return this;
    }

    boolean matches() {
        long steps = meter.stepsLeft;
        try {
            return stackless == null ? matcher.reset().matches() : stackless.matches();
        } catch (StackOverflowError error) {
            return againOnDeepStack(steps, () -> matcher.reset().matches());
        }
    }

    boolean find(int earliest) {
        int from = required.earliestStart(meter.text, earliest);
        if (from == RequiredText.NOWHERE) {
            return false;
        }
        long steps = meter.stepsLeft;
        try {
            return stackless == null ? matcher.find(from) : stackless.find(from);
        } catch (StackOverflowError error) {
            return againOnDeepStack(steps, () -> matcher.find(from));
        }
    }

    int groupCount() {
        return matcher.groupCount();
    }

    /** A group of the last match; null if it took no part. */
    @Nullable
    String group(int number) {
        return stackless == null ? matcher.group(number) : stackless.group(number);
    }

    /** @throws IllegalArgumentException if no group has this name */
    @Nullable
    String group(String name) {
        return stackless == null ? matcher.group(name) : stackless.group(name);
    }

    @Override
    public @Nullable String field(int index) {
        return group(index + 1);
    }

    int start() {
        return stackless == null ? matcher.start() : stackless.start();
    }

    int end() {
        return stackless == null ? matcher.end() : stackless.end();
    }

    /** The steps of the attempt that overflowed are given back, since their number varies from run to run. */
    private boolean againOnDeepStack(long steps, Supplier<Boolean> match) {
        meter.stepsLeft = steps;
        try {
            return DeepStack.call(match);
        } catch (StackOverflowError error) {
            throw tooDeep();
        }
    }

    private com.google.re2j.Matcher withoutStack() {
        if (!portable || DISPUTED_TEXT.matcher(meter.text).find()) {
            throw tooDeep();
        }
        try {
            stacklessPattern = stacklessPattern == null ? com.google.re2j.Pattern.compile(regex) : stacklessPattern;
        } catch (RuntimeException unsupported) {
            // Catching RE2/J's own exception would load the library with this class.
            throw tooDeep();
        }
        return stacklessPattern.matcher(meter);
    }

    private RowException tooDeep() {
        return new RowException(
                RowException.Kind.LIMIT,
                Excerpt.of(meter.text)
                        + " is too long for a pattern that repeats a group; repeat a class such as [ab]* instead");
    }

    private static final class Meter implements CharSequence {
        private String text = "";
        private long stepsLeft = Long.MAX_VALUE;

        @Override
        public char charAt(int index) {
            step();
            return text.charAt(index);
        }

        @Override
        public int length() {
            step();
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.substring(start, end);
        }

        @Override
        public String toString() {
            return text;
        }

        private void step() {
            if (--stepsLeft < 0) {
                throw Regexes.tooManySteps(text);
            }
        }
    }
}
