package pumphouse.runtime.script;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;
import pumphouse.sql.text.SqlText;

/** Reads a piece of a script from left to right. Blanks, line ends and {@code --} comments part its words. */
final class Words {
    private final SqlText text;
    private final String content;
    private final int end;
    private int at;
    private int lastStart;

    Words(Span span) {
        text = span.text();
        content = text.content();
        at = span.start();
        lastStart = at;
        end = span.end();
    }

    static String textOf(Span span) {
        return span.text().content().substring(span.start(), span.end());
    }

    boolean atEnd() {
        while (at < end) {
            if (content.startsWith("--", at)) {
                at = lineEnd();
            } else if (Character.isWhitespace(content.charAt(at))) {
                at++;
            } else {
                break;
            }
        }
        return at >= end;
    }

    boolean sees(char next) {
        return !atEnd() && content.charAt(at) == next;
    }

    boolean skip(char next) {
        boolean seen = sees(next);
        if (seen) {
            lastStart = at++;
        }
        return seen;
    }

    /** Takes the next word if it is {@code keyword}, in any case. */
    boolean skip(String keyword) {
        boolean seen = !atEnd() && content.substring(at, wordEnd()).equalsIgnoreCase(keyword);
        if (seen) {
            word(keyword);
        }
        return seen;
    }

    /** Takes what {@code pattern} matches next on this line, if it does. */
    Optional<MatchResult> skip(Pattern pattern) {
        skipBlanks();
        Matcher matcher = pattern.matcher(content).region(at, lineEnd());
        if (!matcher.lookingAt()) {
            return Optional.empty();
        }
        lastStart = at;
        at = matcher.end();
        return Optional.of(matcher);
    }

    String word(String wanted) {
        if (atEnd() || wordEnd() == at) {
            throw expected(wanted);
        }
        lastStart = at;
        at = wordEnd();
        return content.substring(lastStart, at);
    }

    /** A word, or any text in double quotes. */
    Located name(String wanted) {
        String name = sees('"') ? quoted('"') : word(wanted);
        return new Located(name, last());
    }

    /** Text in single quotes. */
    String text(String wanted) {
        if (!sees('\'')) {
            throw expected(wanted + " in single quotes");
        }
        return quoted('\'');
    }

    /** The rest of this line as it is, but for the blanks before it. */
    Span restOfLine() {
        skipBlanks();
        lastStart = at;
        at = lineEnd();
        return last();
    }

    /** The lines after the one that has been read to its end. */
    List<Span> linesBelow() {
        List<Span> lines = new ArrayList<>();
        while (at < end) {
            lastStart = ++at;
            at = lineEnd();
            lines.add(last());
        }
        return lines;
    }

    int position() {
        return at;
    }

    /** The place of what was taken last. */
    Span last() {
        return new Span(text, lastStart, at);
    }

    void requireEnd() {
        if (!atEnd()) {
            throw expected("the end of the directive");
        }
    }

    SqlException expected(String wanted) {
        Span place = atEnd() ? new Span(text, end, end) : new Span(text, at, wordEnd());
        return invalid(place, "Expected " + wanted);
    }

    static SqlException invalid(Span place, String message) {
        return new SqlException(
                ErrorCode.INVALID_SCRIPT, place, message, "'pumphouse test --help' lists the directives.");
    }

    private String quoted(char quote) {
        lastStart = at++;
        StringBuilder value = new StringBuilder();
        while (at < end) {
            char next = content.charAt(at++);
            if (next == quote) {
                if (at == end || content.charAt(at) != quote) {
                    return value.toString();
                }
                at++;
            }
            value.append(next);
        }
        throw invalid(new Span(text, lastStart, lastStart + 1), "This quote is never closed");
    }

    private void skipBlanks() {
        while (at < end && (content.charAt(at) == ' ' || content.charAt(at) == '\t')) {
            at++;
        }
    }

    private int wordEnd() {
        int index = at;
        while (index < end
                && !Character.isWhitespace(content.charAt(index))
                && "(),'".indexOf(content.charAt(index)) < 0) {
            index++;
        }
        return index;
    }

    private int lineEnd() {
        int index = content.indexOf('\n', at);
        return index < 0 || index > end ? end : index;
    }
}
