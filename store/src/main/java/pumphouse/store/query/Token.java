package pumphouse.store.query;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A piece of SQL, by the lexical rules of PostgreSQL, which DuckDB shares.
 *
 * @param text as it was written
 * @param start its offset in the SQL
 */
public record Token(Kind kind, String text, int start) {
    public enum Kind {
        WORD,
        QUOTED_NAME,
        STRING,
        PARAMETER,
        /** Any other single character. */
        SYMBOL,
        /** A string, name or comment that the SQL ends in the middle of. */
        UNFINISHED
    }

    private static final String LETTER = "A-Za-z_\\x{80}-\\x{10FFFF}";
    /** Two strings with a line break between them are one, and the second takes escapes if the first did. */
    private static final String CONTINUATION = "'(?:[ \\t\\f]|--[^\\n\\r]*+)*+[\\n\\r](?:\\s|--[^\\n\\r]*+)*+'";

    private static final Pattern NEXT = Pattern.compile(
            "(?<blank>\\s++|--[^\\n\\r]*+)"
                    + "|(?<string>[eE]'(?:[^'\\\\]++|\\\\.|''|" + CONTINUATION + ")*+'|'(?:[^']++|'')*+')"
                    + "|(?<name>\"(?:[^\"]++|\"\")*+\")"
                    + "|(?<unfinished>(?:[eE]?'|\").*+)"
                    + "|(?<word>[" + LETTER + "][" + LETTER + "\\d$]*+)"
                    + "|(?<parameter>\\$\\d++)"
                    + "|(?<dollars>\\$(?:[" + LETTER + "][" + LETTER + "\\d]*+)?\\$)"
                    + "|(?<comment>/\\*)|.",
            Pattern.DOTALL);

    /** Every token but blanks and comments. */
    public static List<Token> allOf(String sql) {
        List<Token> tokens = new ArrayList<>();
        Matcher next = NEXT.matcher(sql);
        for (int start = 0, end; start < sql.length(); start = end) {
            next.region(start, sql.length()).lookingAt();
            end = next.end();
            Kind kind = kindOf(next);
            if (next.start("comment") >= 0) {
                end = endOfComment(sql, end);
            } else if (next.start("dollars") >= 0) {
                int closing = sql.indexOf(next.group(), end);
                end = closing < 0 ? -1 : closing + next.group().length();
            }
            if (end < 0) {
                kind = Kind.UNFINISHED;
                end = sql.length();
            }
            if (kind != null) {
                tokens.add(new Token(kind, sql.substring(start, end), start));
            }
        }
        return tokens;
    }

    /** The SQL with each token replaced, and what lies between them kept. */
    static String rewrite(String sql, Function<Token, String> replacement) {
        StringBuilder rewritten = new StringBuilder();
        int done = 0;
        for (Token token : allOf(sql)) {
            rewritten.append(sql, done, token.start).append(replacement.apply(token));
            done = token.end();
        }
        return rewritten.append(sql, done, sql.length()).toString();
    }

    /** For each {@code $n} in turn, n - 1. */
    static List<Integer> parametersOf(String sql) {
        List<Integer> indexes = new ArrayList<>();
        for (Token token : allOf(sql)) {
            if (token.kind == Kind.PARAMETER) {
                if (!token.text.matches("\\$[1-9]\\d{0,3}")) {
                    throw new QueryException(QueryException.SYNTAX, "Parameters go from $1 to $9999");
                }
                indexes.add(Integer.parseInt(token.text.substring(1)) - 1);
            }
        }
        return indexes;
    }

    public int end() {
        return start + text.length();
    }

    public boolean is(String symbol) {
        return kind == Kind.SYMBOL && text.equals(symbol);
    }

    /** The name that a word or a quoted name stands for. Empty for any other token. */
    String name() {
        return switch (kind) {
            case WORD -> text.toLowerCase(Locale.ROOT);
            case QUOTED_NAME -> text.substring(1, text.length() - 1).replace("\"\"", "\"");
            default -> "";
        };
    }

    private static @Nullable Kind kindOf(Matcher found) {
        if (found.start("blank") >= 0 || found.start("comment") >= 0) {
            return null;
        } else if (found.start("string") >= 0 || found.start("dollars") >= 0) {
            return Kind.STRING;
        } else if (found.start("name") >= 0) {
            return Kind.QUOTED_NAME;
        } else if (found.start("unfinished") >= 0) {
            return Kind.UNFINISHED;
        } else if (found.start("word") >= 0) {
            return Kind.WORD;
        }
        return found.start("parameter") >= 0 ? Kind.PARAMETER : Kind.SYMBOL;
    }

    /** Comments nest. Returns -1 for one that does not end. */
    private static int endOfComment(String sql, int from) {
        int depth = 1;
        int index = from;
        while (depth > 0 && index < sql.length()) {
            int change = sql.startsWith("/*", index) ? 1 : sql.startsWith("*/", index) ? -1 : 0;
            depth += change;
            index += change == 0 ? 1 : 2;
        }
        return depth == 0 ? index : -1;
    }
}
