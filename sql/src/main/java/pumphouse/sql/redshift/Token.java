package pumphouse.sql.redshift;

import java.util.Locale;
import java.util.Set;
import pumphouse.sql.parser.SqlLexer;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/** A token of a statement. {@code type} is one of {@link SqlLexer}'s, in which keywords are words like any other. */
record Token(int type, String text, Span span) {
    /** Whether it is this sign, or this word in any case. */
    boolean is(String word) {
        return text.equalsIgnoreCase(word);
    }

    /** {@code words} are in upper case. */
    boolean isIn(Set<String> words) {
        return words.contains(text.toUpperCase(Locale.ROOT));
    }

    boolean isName() {
        return type == SqlLexer.WORD || type == SqlLexer.QUOTED_NAME;
    }

    boolean isString() {
        return type == SqlLexer.STRING;
    }

    boolean isInteger() {
        return type == SqlLexer.INTEGER;
    }

    boolean isNumber() {
        return isInteger() || type == SqlLexer.DECIMAL || type == SqlLexer.FLOATING;
    }

    boolean isLiteral() {
        return isString() || isNumber() || type == SqlLexer.BYTES || type == SqlLexer.UNICODE_STRING;
    }

    boolean isEnd() {
        return type == SqlLexer.EOF;
    }

    /** What a name or a string spells, without its quotes. */
    String content() {
        String quote = text.substring(0, 1);
        return type == SqlLexer.WORD
                ? text
                : text.substring(1, text.length() - 1).replace(quote + quote, quote);
    }

    String name(Folding folding) {
        return folding.quotedNames() && type == SqlLexer.QUOTED_NAME
                ? content()
                : content().toLowerCase(Locale.ROOT);
    }

    String attribute(Folding folding) {
        return folding.attributes() ? content() : name(folding);
    }

    SqlException unsupported(String message, String hint) {
        return new SqlException(ErrorCode.UNSUPPORTED, span, message, hint);
    }
}
