package pumphouse.engine.expression.library;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Plain text that every match of a regular expression contains. Finding it is many times quicker than trying the
 * expression at each place, and tells where a match can start at the earliest.
 *
 * @param reach the most chars that a match has before {@code text}, or -1 if there is no limit
 */
record RequiredText(String text, int reach) {
    static final int NOWHERE = -1;

    private static final RequiredText NONE = new RequiredText("", 0);

    /** Flags, look-around, quoting and most escapes change what the text around them means. */
    private static final Pattern UNUSUAL =
            Pattern.compile("\\(\\?[^:]|\\\\[^\\p{Punct}dDsSwW ]|\\[[^\\]]*\\[|\\[\\^?]");

    /** A class, an escape, a repeat, or any other character. */
    private static final Pattern TOKEN = Pattern.compile("(?s)\\[(?:\\\\.|[^\\]\\\\])*+]|\\\\.|\\{[^}]*}|.");

    /** Takes the longest run of plain characters that stands outside every group, if the expression is of a usual kind. */
    static RequiredText of(String regex) {
        if (UNUSUAL.matcher(regex.replaceAll("\\\\[\\[\\]\\\\]", "_")).find()) {
            return NONE;
        }
        List<String> tokens =
                TOKEN.matcher(regex).results().map(MatchResult::group).toList();
        RequiredText longest = NONE;
        StringBuilder run = new StringBuilder();
        int depth = 0;
        boolean repeats = false;
        for (int index = 0; index < tokens.size(); index++) {
            String token = tokens.get(index);
            depth += token.equals("(") ? 1 : token.equals(")") ? -1 : 0;
            if (depth == 0 && token.equals("|")) {
                return NONE;
            }
            repeats |= isRepeat(token) && !token.equals("?");
            if (depth > 0 || !isPlain(token) || (index + 1 < tokens.size() && isRepeat(tokens.get(index + 1)))) {
                run.setLength(0);
            } else if (run.append(token.charAt(token.length() - 1)).length() > longest.text.length()) {
                // A token matches at most one code point, which is two chars.
                longest = new RequiredText(run.toString(), repeats ? -1 : 2 * (index + 1 - run.length()));
            }
        }
        return longest;
    }

    /** The first place from {@code from} on at which a match can start, or {@link #NOWHERE}. */
    int earliestStart(String subject, int from) {
        int found = text.isEmpty() ? from : subject.indexOf(text, from);
        return found < 0 ? NOWHERE : reach < 0 ? from : Math.max(from, found - reach);
    }

    private static boolean isRepeat(String token) {
        return "?*+{".indexOf(token.charAt(0)) >= 0;
    }

    private static boolean isPlain(String token) {
        return token.length() == 1
                ? "()[]{}|?*+.^$".indexOf(token.charAt(0)) < 0
                : token.length() == 2 && token.charAt(0) == '\\' && !Character.isLetter(token.charAt(1));
    }
}
