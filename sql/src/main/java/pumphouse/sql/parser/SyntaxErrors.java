package pumphouse.sql.parser;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import pumphouse.sql.Names;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/** Words the error for a token that the grammar has no place for, guessing at the slip behind it. */
final class SyntaxErrors {
    static final String A_NAME = "a name";
    static final String A_VALUE = "an expression";
    static final String TEXT = "text in single quotes";

    private static final String TIME_BIN_HINT = "To cut a stream into windows, put it in GROUP BY.";
    private static final Set<String> TIME_BINS = Set.of("STEP", "FLOOR", "CEIL");
    private static final int SHELL_QUOTING_REACH = 12;

    private final Places places;
    private final List<CommonToken> tokens;

    SyntaxErrors(Places places, List<CommonToken> tokens) {
        this.places = places;
        this.tokens = tokens;
    }

    /** {@code expectedBefore} is what could have stood in the place of the token before {@code found}. */
    SqlException at(Token found, ParserRuleContext rule, Set<String> expected, Set<String> expectedBefore) {
        Token before = tokens.get(Math.max(0, found.getTokenIndex() - 1));
        if (isNearShellQuoting(found)) {
            return error(
                    found,
                    "The quoting of a shell command was left in the SQL",
                    "Write a plain ' for each '\"'\"' or '\\'', and a plain \" for each \\\".");
        }
        if (found.getType() == SqlParser.UNCLOSED_COMMENT) {
            return error(found, "This comment is never closed", "End it with */.");
        }
        if (found.getType() == SqlParser.STRAY) {
            return stray(found);
        }
        if (found.getType() == SqlParser.OPEN && expected.contains("JOIN") && before.getType() == SqlParser.WORD) {
            return callInFrom(before);
        }
        if (rule instanceof SqlParser.NamesContext && rule.getParent() instanceof SqlParser.SourceContext source) {
            Token alias = source.alias().getStop();
            if (TIME_BINS.contains(upper(alias))) {
                return callInFrom(alias);
            }
        }
        Optional<String> meantBefore = keywordLike(before, expected).or(() -> keywordLike(before, expectedBefore));
        Optional<String> meant = keywordLike(found, expected);
        if (meant.isEmpty() && meantBefore.isPresent() && expectedBefore.contains(A_NAME)) {
            return error(before, "Unexpected " + shown(before), "Did you mean " + meantBefore.get() + "?");
        }
        String expectation = "Expected " + Wording.list(plainest(expected), "or") + ".";
        if (found.getType() == Token.EOF) {
            return error(before, "The text ends too soon, after " + shown(before), expectation);
        }
        String hint = meant.map(keyword -> "Did you mean " + keyword + "?")
                .orElseGet(() -> advice(found, before, expected) + expectation);
        return error(found, "Unexpected " + shown(found), hint);
    }

    /** Punctuation and kinds of things come first, since a long list is cut short. */
    private static List<String> plainest(Set<String> expected) {
        return expected.stream()
                .sorted(Comparator.comparing(word -> Character.isUpperCase(word.charAt(0))))
                .toList();
    }

    private static String advice(Token found, Token before, Set<String> expected) {
        if (found.getType() == SqlParser.CREATE && expected.contains("';'")) {
            return "End the statement before it with a semicolon. ";
        }
        if (before.getType() == SqlParser.COMMA
                && Set.of(SqlParser.FROM, SqlParser.CLOSE, SqlParser.SEMICOLON, SqlParser.WHERE)
                        .contains(found.getType())) {
            return "Remove the comma before it. ";
        }
        if (before.getType() == SqlParser.RANGE && expected.contains("RANGE")) {
            return "Remove the comma before RANGE. ";
        }
        if (found.getType() == SqlParser.EQUAL && before.getType() == SqlParser.EQUAL) {
            return "Compare with a single =. ";
        }
        if (found.getType() == SqlParser.WORD && expected.contains(TEXT)) {
            return "Put it in single quotes. ";
        }
        boolean nameFits = expected.contains(A_VALUE) || (expected.contains(A_NAME) && !expected.contains("AS"));
        if (nameFits && Names.isReserved(found.getText())) {
            return "It is a reserved word: as a name, write \"" + found.getText() + "\". ";
        }
        return "";
    }

    private static Optional<String> keywordLike(Token token, Set<String> expected) {
        if (token.getType() != SqlParser.WORD || token.getText().length() < 3) {
            return Optional.empty();
        }
        List<String> keywords = expected.stream()
                .filter(word -> word.length() > 2 && Character.isUpperCase(word.charAt(0)))
                .toList();
        return Wording.closest(token.getText(), keywords);
    }

    private SqlException callInFrom(Token function) {
        return error(
                function,
                shown(function) + "(...) cannot stand in FROM, which lists streams and tables",
                TIME_BINS.contains(upper(function))
                        ? TIME_BIN_HINT
                        : "A table function is called as TABLE(" + shown(function) + "(CURSOR(SELECT STREAM ...))).");
    }

    private boolean isNearShellQuoting(Token found) {
        String content = places.text().content();
        String near = content.substring(
                Math.max(0, found.getStartIndex() - SHELL_QUOTING_REACH),
                Math.min(content.length(), found.getStartIndex() + SHELL_QUOTING_REACH));
        return near.contains("'\"'\"'") || near.contains("'\\''") || content.startsWith("\\\"", found.getStartIndex());
    }

    private SqlException stray(Token found) {
        String content = places.text().content();
        int start = found.getStartIndex();
        if (content.startsWith("\\n", start) || content.startsWith("\\t", start) || content.startsWith("\\r", start)) {
            return new SqlException(
                    ErrorCode.SYNTAX,
                    new Span(places.text(), start, start + 2),
                    "The two characters " + content.substring(start, start + 2) + " stand where white space was meant",
                    "The SQL was escaped once too often. Put a real line break or blank there.");
        }
        return switch (found.getText()) {
            case "'" -> error(found, "This text is never closed", "End it with '. Within text, write a quote as ''.");
            case "\"" -> error(found, "This quoted name is never closed", "End it with \" on the same line.");

            case "`", "[" -> error(found, "Unexpected " + shown(found), "A name is quoted as \"name\".");
            case "‘", "’", "“", "”" -> error(found, "Unexpected curly quote", "Type a straight one: ' or \".");
            case "$", "{" -> error(found, "Unexpected " + shown(found), "Was a placeholder left unfilled?");
            case "#" -> error(found, "Unexpected #", "A comment starts with --.");
            default ->
                error(
                        found,
                        "Unexpected character U+%04X".formatted(found.getText().codePointAt(0)),
                        "It has no meaning outside quotes. Remove it.");
        };
    }

    private static String upper(Token token) {
        return token.getText().toUpperCase(Locale.ROOT);
    }

    private String shown(Token token) {
        String text = Wording.excerpt(places.of(token));
        boolean punctuation = token.getType() == SqlParser.OPEN_QUERY
                || (token.getType() >= SqlParser.OPEN && token.getType() <= SqlParser.COMPARISON);
        return punctuation ? "'" + text + "'" : text;
    }

    private SqlException error(Token token, String message, String hint) {
        return new SqlException(ErrorCode.SYNTAX, places.of(token), message, hint);
    }
}
