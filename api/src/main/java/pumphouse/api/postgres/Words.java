package pumphouse.api.postgres;

import java.util.OptionalLong;
import java.util.stream.IntStream;

/** Reads a short command from left to right. What it does not expect is a syntax error. */
final class Words {
    private final Statement statement;
    private int position;

    Words(Statement statement) {
        this.statement = statement;
    }

    /** Passes the first of these phrases that comes next, and returns whether one did. */
    boolean skip(String... phrases) {
        for (String phrase : phrases) {
            String[] words = phrase.split(" ", -1);
            if (IntStream.range(0, words.length)
                    .allMatch(index -> statement.at(position + index).is(words[index]))) {
                position += words.length;
                return true;
            }
        }
        return false;
    }

    /** As {@link #skip}, and returns the phrase. */
    String expect(String... phrases) {
        for (String phrase : phrases) {
            if (skip(phrase)) {
                return phrase;
            }
        }
        throw unexpected();
    }

    String name() {
        if (!statement.at(position).isName()) {
            throw unexpected();
        }
        return statement.at(position++).text();
    }

    /** A name that ends the statement. */
    String lastName() {
        String name = name();
        end();
        return name;
    }

    /** A word, a string or a number. */
    String value() {
        String sign = skip("-") ? "-" : skip("+") ? "+" : "";
        if (statement.at(position).kind() == Token.Kind.SYMBOL) {
            throw unexpected();
        }
        return sign + statement.at(position++).text();
    }

    OptionalLong count() {
        Token token = statement.at(position);
        if (token.kind() != Token.Kind.NUMBER || !token.text().matches("[1-9]\\d{0,17}")) {
            return OptionalLong.empty();
        }
        position++;
        return OptionalLong.of(Long.parseLong(token.text()));
    }

    Statement rest() {
        return Lexer.after(statement, position);
    }

    boolean isAtEnd() {
        return position == statement.tokens().size();
    }

    void end() {
        if (!isAtEnd()) {
            throw unexpected();
        }
    }

    private PgException unexpected() {
        return new PgException(
                PgException.SYNTAX,
                isAtEnd()
                        ? "The statement ends too early"
                        : "The server does not understand "
                                + statement.at(position).sql() + " here");
    }
}
