package pumphouse.sql.parser;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.SqlType;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.syntax.Term;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/** Reads literal numbers, text, bytes and truth values. */
final class Literals {
    private static final int LONGEST_NUMBER = 1_000;

    private final Places places;

    Literals(Places places) {
        this.places = places;
    }

    Term plain(SqlParser.PlainLiteralContext rule) {
        Span span = places.of(rule);
        if (rule.number() != null) {
            return number(rule.getText(), span);
        }
        if (rule.string() != null) {
            String text = text(rule.string());
            return constant(SqlType.varchar(Math.max(1, text.codePointCount(0, text.length()))), text, span);
        }
        return switch (rule.getStart().getType()) {
            case SqlParser.BYTES -> bytes(Places.unquote(rule.getText().substring(1)), span);
            case SqlParser.TRUE -> constant(SqlType.BOOLEAN, 1L, span);
            case SqlParser.FALSE -> constant(SqlType.BOOLEAN, 0L, span);
            case SqlParser.UNKNOWN -> constant(SqlType.BOOLEAN, null, span);
            default -> constant(SqlType.NULL, null, span);
        };
    }

    /** A fraction with more digits than a DECIMAL holds is a DOUBLE. */
    static Term number(String text, Span span) {
        boolean exact = text.indexOf('e') < 0 && text.indexOf('E') < 0;
        if (exact && text.length() <= LONGEST_NUMBER) {
            BigDecimal value = new BigDecimal(text);
            int bits = value.unscaledValue().bitLength();
            int precision = Math.max(value.precision(), value.scale());
            if (bits < Long.SIZE && precision <= SqlType.MAX_DECIMAL_PRECISION) {
                SqlType whole = bits < Integer.SIZE ? SqlType.INTEGER : SqlType.BIGINT;
                SqlType type = text.contains(".") ? SqlType.decimal(precision, value.scale()) : whole;
                return constant(type, value.unscaledValue().longValueExact(), span);
            }
        }
        if (exact && !text.contains(".")) {
            throw invalid(span, "is too large for a BIGINT", "To make it a DOUBLE, add e0.");
        }
        double value = Double.parseDouble(text);
        if (Double.isInfinite(value)) {
            throw invalid(span, "is too large for a DOUBLE", "The largest is about 1.8e308.");
        }
        return constant(SqlType.DOUBLE, Double.doubleToRawLongBits(value), span);
    }

    String text(SqlParser.StringContext rule) {
        if (rule.UNICODE_STRING() == null) {
            return continued(rule.STRING());
        }
        Span span = places.of(rule);
        String escape = rule.STRING().isEmpty() ? "\\" : continued(rule.STRING());
        if (!escape.matches("[^\\p{XDigit}+'\"\\s]")) {
            throw invalid(span, "has a UESCAPE that cannot serve", "Give one character, such as '!'.");
        }
        String quoted = Pattern.quote(escape);
        String text = Pattern.compile(quoted + "(?:(" + quoted + ")|(\\p{XDigit}{4})|\\+(\\p{XDigit}{6}))?")
                .matcher(Places.unquote(rule.UNICODE_STRING().getText().substring(2)))
                .replaceAll(match -> {
                    String digits = match.group(2) == null ? match.group(3) : match.group(2);
                    int codePoint = digits == null ? -1 : Integer.parseInt(digits, 16);
                    if (match.group(1) == null && !Character.isValidCodePoint(codePoint)) {
                        throw invalid(
                                span,
                                "has a broken escape",
                                "Follow " + escape + " with four hexadecimal digits, or double it.");
                    }
                    return Matcher.quoteReplacement(digits == null ? escape : Character.toString(codePoint));
                });
        if (!StandardCharsets.UTF_8.newEncoder().canEncode(text)) {
            throw invalid(span, "holds half of a surrogate pair", "Write the whole code point, as in \\+01F600.");
        }
        return text;
    }

    /** Text may go on in a further pair of quotes on a later line. */
    private String continued(List<TerminalNode> pieces) {
        StringBuilder text = new StringBuilder();
        int end = -1;
        for (TerminalNode piece : pieces) {
            Span span = places.of(piece.getSymbol());
            if (end >= 0 && !span.text().content().substring(end, span.start()).contains("\n")) {
                throw new SqlException(
                        ErrorCode.SYNTAX,
                        span,
                        "Unexpected " + Wording.excerpt(span),
                        "Put a comma or || before it. An alias goes in double quotes.");
            }
            text.append(Places.unquote(piece.getText()));
            end = span.end();
        }
        return text.toString();
    }

    private static Term bytes(String digits, Span span) {
        try {
            byte[] bytes = HexFormat.of().parseHex(digits);
            return constant(SqlType.varbinary(Math.max(1, bytes.length)), bytes, span);
        } catch (IllegalArgumentException notHex) {
            throw invalid(span, "is not binary", "Write two hexadecimal digits for each byte, as in X'0AFF'.");
        }
    }

    static Term constant(SqlType type, @Nullable Object value, Span span) {
        return new Term.Constant(new Expression.Literal(type, value), span);
    }

    static SqlException invalid(Span span, String fault, String hint) {
        return new SqlException(ErrorCode.INVALID_LITERAL, span, Wording.excerpt(span) + " " + fault, hint);
    }
}
