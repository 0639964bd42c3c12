package pumphouse.engine.expression.library;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.RowException;
import pumphouse.sql.expression.notation.Excerpt;
import pumphouse.sql.expression.notation.Regexes;

/**
 * A Java regular expression that can neither stall nor overflow the stack. Confined to one thread.
 *
 * <p>The matcher reads the text through a meter, which fails the row after a limit of steps. It recurses once for each
 * repeat of a group such as {@code (a|b)*}, so a few thousand characters exhaust an ordinary stack. Such a match is run
 * again on a large one, which Java lends only with a thread; the caller waits, so nothing is concurrent.
 */
final class GuardedRegex {
    private static final int MAX_DEEP_LENGTH = 250_000;
    private static final long DEEP_STACK_BYTES = 512L << 20;

    /** An escape, quoted text, a group of flags, the start of a class, or any other character. */
    private static final Pattern TOKEN =
            Pattern.compile("(?s)\\\\Q.*?(?:\\\\E|\\z)|\\\\c?.|\\(\\?[-\\w]*\\)|\\[\\^?]?|.");

    private final Meter meter = new Meter();
    private final Matcher matcher;

    GuardedRegex(String regex) {
        Pattern checked = Regexes.compile(regex);
        matcher = Pattern.compile(metered(checked.pattern())).matcher(meter).useTransparentBounds(true);
    }

    /** Runs {@code search}, perhaps twice, with a matcher over {@code text}. */
    <T> T apply(String text, Function<Matcher, T> search) {
        try {
            return search.apply(reset(text));
        } catch (StackOverflowError shallow) {
            if (text.length() > MAX_DEEP_LENGTH) {
                throw tooDeep(text);
            }
            try {
                return CompletableFuture.supplyAsync(
                                () -> search.apply(reset(text)),
                                task -> new Thread(null, task, "deep-regex", DEEP_STACK_BYTES).start())
                        .join();
            } catch (CompletionException failure) {
                if (failure.getCause() instanceof StackOverflowError) {
                    throw tooDeep(text);
                }
                throw failure.getCause() instanceof RowException error ? error : failure;
            }
        }
    }

    /** A group of the last match; null if it took no part. */
    @Nullable
    String group(int number) {
        return matcher.group(number);
    }

    private Matcher reset(String text) {
        meter.text = text;
        meter.stepsLeft = Regexes.stepLimit(text);
        return matcher.reset();
    }

    private static RowException tooDeep(String text) {
        return new RowException(
                RowException.Kind.LIMIT,
                "A group of a pattern repeats too often in " + Excerpt.of(text)
                        + "; repeat a class such as [ab]* instead");
    }

    /**
     * Groups that match nothing, as in {@code (|)(|)(|)}, backtrack without reading the text. An empty look-ahead at the
     * end of each asks for the text's length, which the meter counts.
     */
    private static String metered(String regex) {
        StringBuilder result = new StringBuilder();
        int classDepth = 0;
        for (Matcher tokens = TOKEN.matcher(regex); tokens.find(); ) {
            String token = tokens.group();
            classDepth = Math.max(0, classDepth + (token.startsWith("[") ? 1 : token.equals("]") ? -1 : 0));
            result.append(classDepth == 0 && token.equals(")") ? "(?=))" : token);
        }
        return result.toString();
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
