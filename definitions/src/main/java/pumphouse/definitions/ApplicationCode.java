package pumphouse.definitions;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import pumphouse.definitions.document.Node;
import pumphouse.definitions.template.Budget;
import pumphouse.sql.text.SqlText;

/**
 * The SQL that a definition holds. It is only divided into words here, never parsed: what is wrong with it is for the
 * compiler to say, in the place where the user wrote it.
 */
final class ApplicationCode {
    private static final Pattern TOKEN = Pattern.compile(
            "(--[^\\r\\n]*+|//[^\\r\\n]*+|/\\*.*?(?:\\*/|\\z))|'[^']*+'?|\"[^\"]*+(?:\"\"[^\"]*+)*+\"?|\\w++|\\S",
            Pattern.DOTALL);

    private final Node.Scalar written;
    private final List<String> createdStreams = new ArrayList<>();

    /** The line breaks inside quotes, after which indentation would become part of a value. */
    private final BitSet quotedBreaks = new BitSet();

    /** The code with a semicolon after its last statement and a break after its last line. */
    private final String closed;

    ApplicationCode(Node.Scalar written) {
        this.written = written;
        String code = written.text();
        String previous = ";";
        String beforePrevious = "";
        int end = 0;
        for (Matcher match = TOKEN.matcher(code); match.find(); ) {
            if (match.group(1) == null) {
                String token = match.group();
                if (previous.equalsIgnoreCase("STREAM")
                        && (beforePrevious.equalsIgnoreCase("CREATE") || beforePrevious.equalsIgnoreCase("REPLACE"))) {
                    createdStreams.add(identifier(token));
                }
                for (int at = token.indexOf('\n'); at >= 0; at = token.indexOf('\n', at + 1)) {
                    quotedBreaks.set(match.start() + at);
                }
                beforePrevious = previous;
                previous = token;
                end = match.end();
            }
        }
        String ended = previous.equals(";") ? code : code.substring(0, end) + ";" + code.substring(end);
        closed = ended.endsWith("\n") ? ended : ended + "\n";
    }

    private static String identifier(String token) {
        return token.length() > 1 && token.startsWith("\"")
                ? token.substring(1, token.length() - 1).replace("\"\"", "\"")
                : token.toUpperCase(Locale.ROOT);
    }

    List<String> createdStreams() {
        return createdStreams;
    }

    String tidy() {
        return closed;
    }

    /** The code at the lines and columns that it has in its file, or else as a text of its own. */
    SqlText inPlace(Budget budget) {
        String file = written.span().text().name();
        Node.Margin margin = written.margin();
        if (margin == null) {
            return new SqlText(file + " (ApplicationCode)", closed);
        }
        budget.spend(
                written.span(),
                margin.lines() + margin.columns() * closed.lines().count());
        String indentation = " ".repeat(margin.columns());
        StringBuilder placed = new StringBuilder("\n".repeat(margin.lines()));
        for (int start = 0, end; start < closed.length(); start = end) {
            end = closed.indexOf('\n', start) + 1;
            boolean quoted = start > 0 && quotedBreaks.get(start - 1);
            placed.append(quoted ? "" : indentation).append(closed, start, end);
        }
        return new SqlText(file, placed.toString());
    }
}
