package pumphouse.sql.redshift;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.antlr.v4.runtime.CharStreams;
import pumphouse.sql.parser.SqlLexer;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;
import pumphouse.sql.text.SqlText;

/** A place in a statement. Tokens are cut by the compiler's own lexer, and only as far as they are looked at. */
final class Tokens {
    private static final int DEEPEST = 100;
    private static final int LONGEST_NAME = 127;

    private final SqlText text;
    private final Folding folding;
    private final SqlLexer lexer;
    private final List<Token> tokens = new ArrayList<>();
    private int codePointsCut;
    private int charactersCut;
    private int position;
    private int depth;

    Tokens(SqlText text, Folding folding) {
        this.text = text;
        this.folding = folding;
        lexer = new SqlLexer(CharStreams.fromString(text.content()));
    }

    Folding folding() {
        return folding;
    }

    int position() {
        return position;
    }

    void moveTo(int other) {
        position = other;
    }

    Token peek() {
        return peek(0);
    }

    /** The token that many places on, or back. Past the last one there are only ends. */
    Token peek(int ahead) {
        while (tokens.size() <= position + ahead) {
            org.antlr.v4.runtime.Token cut = lexer.nextToken();
            String words = cut.getType() == SqlLexer.EOF ? "" : cut.getText();
            charactersCut = text.content().offsetByCodePoints(charactersCut, cut.getStartIndex() - codePointsCut);
            codePointsCut = cut.getStartIndex();
            tokens.add(new Token(cut.getType(), words, new Span(text, charactersCut, charactersCut + words.length())));
        }
        return tokens.get(position + ahead);
    }

    Token next() {
        Token token = peek();
        position++;
        return token;
    }

    /** Passes the words of {@code phrase} if all of them come next. */
    boolean accept(String phrase) {
        List<String> words = List.of(phrase.split(" "));
        boolean found =
                IntStream.range(0, words.size()).allMatch(ahead -> peek(ahead).is(words.get(ahead)));
        position += found ? words.size() : 0;
        return found;
    }

    /** Passes one of {@code words}, and gives it. */
    Token expect(String... words) {
        return expect(token -> Stream.of(words).anyMatch(token::is), Wording.list(List.of(words), "or"));
    }

    Token expect(Predicate<Token> test, String description) {
        if (!test.test(peek())) {
            throw expected(description);
        }
        return next();
    }

    Located name() {
        Token token = expect(Token::isName, "a name");
        String name = token.name(folding);
        if (name.isEmpty() || name.length() > LONGEST_NAME || name.chars().anyMatch(Character::isISOControl)) {
            throw new SqlException(
                    ErrorCode.SYNTAX,
                    token.span(),
                    "A name must have 1 to " + LONGEST_NAME + " characters, and no control character",
                    "Double quotes make a name. Text goes in single quotes.");
        }
        return new Located(name, token.span());
    }

    /** The name of a view, which may follow that of the one schema that holds views. */
    Located viewName() {
        Located first = name();
        if (!accept(".")) {
            return first;
        }
        if (!first.value().equals(Command.VIEW_SCHEMA)) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED,
                    first.span(),
                    "Views are kept in the schema public",
                    "Leave the schema out.");
        }
        return name();
    }

    void expectEnd() {
        accept(";");
        expect(Token::isEnd, "the end of the statement");
    }

    SqlException expected(String description) {
        Token found = peek();
        return new SqlException(
                ErrorCode.SYNTAX,
                found.span(),
                "Expected %s, but found %s"
                        .formatted(
                                description,
                                found.isEnd() ? "the end of the statement" : Wording.excerpt(found.span())),
                "docs/redshift.md gives the form of each statement.");
    }

    /** Reads a part that may hold others like it. */
    <T> T nested(Supplier<T> reader) {
        if (++depth > DEEPEST) {
            throw new SqlException(
                    ErrorCode.LIMIT_EXCEEDED,
                    peek().span(),
                    "A view may be nested at most " + DEEPEST + " levels deep",
                    "Name some of its parts, and use the names in later columns.");
        }
        T part = reader.get();
        depth--;
        return part;
    }
}
