package pumphouse.engine.expression.library;

import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;
import pumphouse.sql.expression.notation.Excerpt;
import pumphouse.sql.expression.notation.LikePattern;
import pumphouse.sql.expression.notation.SimilarPattern;

/** LIKE, SIMILAR and regular expressions. */
public final class PatternFunctions implements LogFields {
    private final Prepared<LikePattern> likes = Prepared.withOption(LikePattern::new);
    private final Prepared<GuardedRegex> regexes = new Prepared<>(GuardedRegex::new);
    private final Prepared<GuardedRegex> similars =
            Prepared.withOption((pattern, escape) -> new GuardedRegex(SimilarPattern.toJava(pattern, escape)));
    private final Prepared<GuardedRegex> markedSimilars =
            Prepared.withOption((pattern, escape) -> new GuardedRegex(SimilarPattern.toJavaWithGroup(pattern, escape)));
    private String logRegex = "";

    public boolean like(String text, String pattern) {
        return likes.from(pattern).matches(text);
    }

    public boolean like(String text, String pattern, String escape) {
        return likes.from(pattern, escape).matches(text);
    }

    public boolean similar(String text, String pattern) {
        return similars.from(pattern).apply(text, Matcher::matches);
    }

    public boolean similar(String text, String pattern, String escape) {
        return similars.from(pattern, escape).apply(text, Matcher::matches);
    }

    public @Nullable String substringSimilar(String text, String pattern, String escape) {
        GuardedRegex regex = markedSimilars.from(pattern, escape);
        return regex.apply(text, PatternFunctions::matchesWholeOrPart) ? regex.group(1) : null;
    }

    public boolean regexpLike(String text, String regex) {
        return regexes.from(regex).apply(text, Matcher::find);
    }

    public @Nullable String substringRegex(String text, String regex) {
        return regexpExtract(text, regex);
    }

    public @Nullable String regexpExtract(String text, String regex) {
        return regexpExtract(text, regex, 0);
    }

    public @Nullable String regexpExtract(String text, String regex, long group) {
        if (group < 0 || group > regexes.from(regex).apply(text, Matcher::groupCount)) {
            throw Limits.invalid(Excerpt.of(regex) + " has no group " + group);
        }
        return regexpLike(text, regex) ? regexes.from(regex).group((int) group) : null;
    }

    public String regexReplace(String text, String regex, String replacement) {
        return regexReplace(text, regex, replacement, 1);
    }

    public String regexReplace(String text, String regex, String replacement, long start) {
        return regexReplace(text, regex, replacement, start, 0);
    }

    public String regexReplace(String text, String regex, String replacement, long start, long occurrence) {
        Limits.atLeast(1, start, "The start of REGEX_REPLACE");
        Limits.atLeast(0, occurrence, "The occurrence of REGEX_REPLACE");
        if (start > Math.max(1, TextFunctions.charLength(text))) {
            return text;
        }
        int from = TextSlices.advance(text, 0, start - 1);
        return regexes.from(regex).apply(text, matcher -> replace(matcher, from, replacement, occurrence));
    }

    public @Nullable LogFields matchRegex(String line, String regex) {
        logRegex = regex;
        return regexes.from(regex).apply(line, PatternFunctions::matchesWholeOrPart) ? this : null;
    }

    public @Nullable LogFields matchWholeRegex(String line, String regex) {
        logRegex = regex;
        return regexes.from(regex).apply(line, Matcher::matches) ? this : null;
    }

    @Override
    public @Nullable String field(int index) {
        return regexes.from(logRegex).group(index + 1);
    }

    private static boolean matchesWholeOrPart(Matcher matcher) {
        return matcher.matches() || matcher.find(0);
    }

    private static String replace(Matcher matcher, int from, String replacement, long occurrence) {
        StringBuilder result = new StringBuilder();
        long references = replacement.length() - replacement.replace("$", "").length();
        long count = 0;
        for (boolean found = matcher.find(from); found; found = count != occurrence && matcher.find()) {
            if (++count == occurrence || occurrence == 0) {
                Limits.checkLength(Math.max(result.length(), references * longestGroup(matcher)));
                try {
                    matcher.appendReplacement(result, replacement);
                } catch (IllegalArgumentException | IndexOutOfBoundsException error) {
                    throw Limits.invalid("The replacement " + Excerpt.of(replacement)
                            + " names no group of the pattern; write \\$ and \\\\ for those characters");
                }
            }
        }
        return Limits.checked(matcher.appendTail(result).toString());
    }

    /** The length of the longest group, which bounds what one reference in a replacement adds. */
    private static long longestGroup(Matcher matcher) {
        int longest = 0;
        for (int group = 0; group <= matcher.groupCount(); group++) {
            longest = Math.max(longest, matcher.end(group) - matcher.start(group));
        }
        return longest;
    }
}
