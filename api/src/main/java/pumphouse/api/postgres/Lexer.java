package pumphouse.api.postgres;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import pumphouse.api.postgres.Token.Kind;

/**
 * Cuts text into statements and tokens by PostgreSQL's rules. It only decides where a statement goes: whoever runs the
 * statement parses and guards it again.
 */
final class Lexer {
    private static final int MOST_TOKENS = 100_000;
    private static final Pattern WORD = Pattern.compile("[A-Za-z_\\P{ASCII}][\\w$\\P{ASCII}]*+");
    private static final Pattern NUMBER = Pattern.compile("(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d++)?");
    private static final Pattern PARAMETER = Pattern.compile("\\$\\d++");
    private static final Pattern DOLLAR_QUOTE = Pattern.compile("\\$[\\w\\P{ASCII}]{0,63}+\\$");
    private static final Pattern SYMBOL =
            Pattern.compile("::|->>?|!?~~?\\*?|[<>!=]=|<>|<<|>>|=>|\\|\\||&&|@>|<@|(?s:.)");
    private static final Pattern BLANK = Pattern.compile("\\s++|--[^\\r\\n]*+");

    private final String text;
    private final Matcher matcher;
    private int position;
    private int tokenCount;

    private Lexer(String text) {
        this.text = text;
        matcher = BLANK.matcher(text);
    }

    /** Leaves out empty statements, and the comments before and after each. */
    static List<Statement> split(String text) {
        return new Lexer(text).statements();
    }

    /** What follows the first {@code count} tokens. */
    static Statement after(Statement statement, int count) {
        Lexer lexer = new Lexer(statement.text());
        for (int index = 0; index < count && lexer.skipBlanks(); index++) {
            lexer.token();
        }
        return lexer.statements().stream().findFirst().orElse(Statement.EMPTY);
    }

    private List<Statement> statements() {
        List<Statement> statements = new ArrayList<>();
        int start = 0;
        int offset = 0;
        while (skipBlanks()) {
            offset += text.codePointCount(start, position);
            start = position;
            int end = position;
            List<Token> tokens = new ArrayList<>();
            while (skipBlanks() && !skip(";")) {
                tokens.add(token());
                end = position;
            }
            if (!tokens.isEmpty()) {
                statements.add(new Statement(text.substring(start, end), offset, tokens));
            }
        }
        return statements;
    }

    /** Returns whether any text is left. */
    private boolean skipBlanks() {
        while (true) {
            if (skip("/*")) {
                skipComment();
            } else if (!skip(BLANK)) {
                return position < text.length();
            }
        }
    }

    private void skipComment() {
        int depth = 1;
        while (depth > 0) {
            if (skip("/*")) {
                depth++;
            } else if (skip("*/")) {
                depth--;
            } else {
                next("comment");
            }
        }
    }

    private Token token() {
        if (++tokenCount > MOST_TOKENS) {
            throw new PgException(
                    PgException.LIMIT, "A message may have " + MOST_TOKENS + " words, values and symbols");
        }
        if (skip("'")) {
            return new Token(Kind.STRING, quoted("'", false));
        } else if (skip("E'") || skip("e'")) {
            return new Token(Kind.STRING, quoted("'", true));
        } else if (skip("\"")) {
            return new Token(Kind.QUOTED, quoted("\"", false));
        } else if (skip(WORD)) {
            return new Token(Kind.WORD, matcher.group().toLowerCase(Locale.ROOT));
        } else if (skip(NUMBER)) {
            return new Token(Kind.NUMBER, matcher.group());
        } else if (skip(PARAMETER)) {
            return new Token(Kind.PARAMETER, matcher.group());
        } else if (skip(DOLLAR_QUOTE)) {
            String quote = matcher.group();
            StringBuilder content = new StringBuilder();
            while (!skip(quote)) {
                content.append(next("string"));
            }
            return new Token(Kind.STRING, content.toString());
        }
        skip(SYMBOL);
        return new Token(Kind.SYMBOL, matcher.group());
    }

    private String quoted(String quote, boolean escapes) {
        String what = quote.equals("'") ? "string" : "quoted name";
        StringBuilder content = new StringBuilder();
        while (!skip(quote) || text.startsWith(quote, position)) {
            char next = next(what);
            if (escapes && next == '\\') {
                next = next(what);
                int control = "bfnrt".indexOf(next);
                next = control < 0 ? next : "\b\f\n\r\t".charAt(control);
            }
            content.append(next);
        }
        return content.toString();
    }

    private char next(String inside) {
        if (position == text.length()) {
            throw new PgException(PgException.SYNTAX, "The statement ends inside a " + inside);
        }
        return text.charAt(position++);
    }

    private boolean skip(String expected) {
        boolean found = text.startsWith(expected, position);
        position += found ? expected.length() : 0;
        return found;
    }

    private boolean skip(Pattern pattern) {
        boolean found =
                matcher.usePattern(pattern).region(position, text.length()).lookingAt();
        position = found ? matcher.end() : position;
        return found;
    }
}
