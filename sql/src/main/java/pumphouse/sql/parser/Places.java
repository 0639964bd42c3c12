package pumphouse.sql.parser;

import java.util.List;
import java.util.Locale;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;
import pumphouse.sql.syntax.Name;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;
import pumphouse.sql.text.SqlText;

/** Finds the spans of tokens and rules in one text, and reads the names that they spell. */
record Places(SqlText text) {
    private static final int LONGEST_NAME = 128;

    Span of(Token token) {
        return between(token, token);
    }

    Span of(ParserRuleContext rule) {
        return between(rule.getStart(), rule.getStop());
    }

    Span between(Token first, Token last) {
        return new Span(text, first.getStartIndex(), last.getStopIndex() + 1);
    }

    /** The name that a rule of one token spells. */
    Name name(ParserRuleContext rule) {
        return name(rule.getStart());
    }

    Name name(Token token) {
        boolean quoted = token.getType() == SqlParser.QUOTED_NAME;
        String spelling = quoted ? unquote(token.getText()) : token.getText();
        if (spelling.isEmpty() || spelling.chars().anyMatch(Character::isISOControl)) {
            throw new SqlException(
                    ErrorCode.SYNTAX,
                    of(token),
                    "A name cannot be empty or hold a control character",
                    "Double quotes make a name. Text goes in single quotes.");
        }
        if (spelling.codePointCount(0, spelling.length()) > LONGEST_NAME) {
            throw new SqlException(
                    ErrorCode.LIMIT_EXCEEDED,
                    of(token),
                    "A name may have at most " + LONGEST_NAME + " characters",
                    quoted ? "Shorten it. If it is text, put it in single quotes." : "Shorten it.");
        }
        return new Name(quoted ? spelling : spelling.toUpperCase(Locale.ROOT), spelling, of(token));
    }

    List<Name> names(List<SqlParser.NameContext> rules) {
        return rules.stream().map(this::name).toList();
    }

    List<Name> names(SqlParser.@Nullable NamesContext rule) {
        return rule == null ? List.of() : names(rule.name());
    }

    /** What stands between the quotes that begin and end {@code quoted}, where a doubled quote is one. */
    static String unquote(String quoted) {
        String quote = quoted.substring(0, 1);
        return quoted.substring(1, quoted.length() - 1).replace(quote + quote, quote);
    }
}
