package pumphouse.engine.expression.library;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import pumphouse.sql.expression.notation.Excerpt;
import pumphouse.sql.expression.notation.LikePattern;
import pumphouse.sql.expression.notation.SimilarPattern;

/** LIKE, SIMILAR and regular expressions. */
public final class PatternFunctions {
    private final Prepared<LikePattern> likes = Prepared.withOption(LikePattern::new);
    private final Prepared<GuardedRegex> regexes = new Prepared<>(GuardedRegex::new);
    private final Prepared<GuardedRegex> similars =
            Prepared.withOption((pattern, escape) -> new GuardedRegex(SimilarPattern.toJava(pattern, escape)));
    private final Prepared<GuardedRegex> markedSimilars =
            Prepared.withOption((pattern, escape) -> new GuardedRegex(SimilarPattern.toJavaWithGroup(pattern, escape)));

    public boolean like(String text, String pattern) {
        return likes.from(pattern).matches(text);
    }

    public boolean like(String text, String pattern, String escape) {
        return likes.from(pattern, escape).matches(text);
    }

    public boolean similar(String text, String pattern) {
        return similars.from(pattern).on(text).matches();
    }

    public boolean similar(String text, String pattern, String escape) {
        return similars.from(pattern, escape).on(text).matches();
    }

    public @Nullable String substringSimilar(String text, String pattern, String escape) {
        GuardedRegex search = markedSimilars.from(pattern, escape).on(text);
        return search.matches() || search.find(0) ? search.group(1) : null;
    }

    public boolean regexpLike(String text, String regex) {
        return regexes.from(regex).on(text).find(0);
    }

    public @Nullable String substringRegex(String text, String regex) {
        return regexpExtract(text, regex);
    }

    public @Nullable String regexpExtract(String text, String regex) {
        return regexpExtract(text, regex, 0);
    }

    public @Nullable String regexpExtract(String text, String regex, long group) {
        GuardedRegex search = regexes.from(regex).on(text);
        if (group < 0 || group > search.groupCount()) {
            throw Limits.invalid(Excerpt.of(regex) + " has no group " + group);
        }
        return search.find(0) ? search.group((int) group) : null;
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
        GuardedRegex search = regexes.from(regex).on(text);
        StringBuilder result = new StringBuilder();
        int copied = 0;
        int from = TextSlices.advance(text, 0, start - 1);
        for (long count = 1; (occurrence == 0 || count <= occurrence) && search.find(from); count++) {
            if (occurrence == 0 || count == occurrence) {
                expand(replacement, search, result.append(text, copied, search.start()));
                copied = search.end();
            }
            if (search.start() == text.length()) {
                break;
            }
            from = TextSlices.advance(text, search.end(), search.start() == search.end() ? 1 : 0);
        }
        return Limits.checked(result.append(text, copied, text.length()).toString());
    }

    public @Nullable LogFields matchRegex(String line, String regex) {
        GuardedRegex search = regexes.from(regex).on(line);
        return search.matches() || search.find(0) ? search : null;
    }

    public @Nullable LogFields matchWholeRegex(String line, String regex) {
        GuardedRegex search = regexes.from(regex).on(line);
        return search.matches() ? search : null;
    }

    /** Appends a replacement in Java's notation: {@code $1} and <code>${name}</code> are groups, and \ quotes. */
    private static void expand(String replacement, GuardedRegex match, StringBuilder result) {
        try {
            for (int index = 0; index < replacement.length(); ) {
                char character = replacement.charAt(index++);
                if (character != '$') {
                    result.append(character == '\\' ? replacement.charAt(index++) : character);
                } else if (replacement.charAt(index) == '{') {
                    int close = replacement.indexOf('}', index);
                    result.append(Objects.toString(match.group(replacement.substring(index + 1, close)), ""));
                    index = close + 1;
                } else {
                    int start = index++;
                    while (index < replacement.length()
                            && Character.isDigit(replacement.charAt(index))
                            && Integer.parseInt(replacement, start, index + 1, 10) <= match.groupCount()) {
                        index++;
                    }
                    result.append(Objects.toString(match.group(Integer.parseInt(replacement, start, index, 10)), ""));
                }
                Limits.checkLength(result.length());
            }
        } catch (IllegalArgumentException | IndexOutOfBoundsException error) {
            throw Limits.invalid("The replacement " + Excerpt.of(replacement)
                    + " names no group of the pattern; write \\$ and \\\\ for those characters");
        }
    }
}
