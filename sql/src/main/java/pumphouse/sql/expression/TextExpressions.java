package pumphouse.sql.expression;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.SqlType;
import pumphouse.sql.expression.Expression.Call;
import pumphouse.sql.expression.Expression.Literal;
import pumphouse.sql.expression.notation.Excerpt;
import pumphouse.sql.expression.notation.LikePattern;
import pumphouse.sql.expression.notation.SimilarPattern;

/** Builds the expressions over text and binary that have a syntax of their own. */
public final class TextExpressions {
    private TextExpressions() {}

    /** {@code left || right}. Unless both are binary, each is cast to text. */
    public static Expression concatenate(Expression left, Expression right) {
        if (left.type().kind().isBinary() || right.type().kind().isBinary()) {
            return Call.of(
                    Operation.CONCATENATE,
                    SqlType.VARBINARY,
                    Parameter.BYTES.accept("||", left),
                    Parameter.BYTES.accept("||", right));
        }
        return Call.of(Operation.CONCATENATE, SqlType.VARCHAR, asText(left), asText(right));
    }

    public static Expression like(Expression text, Expression pattern, @Nullable Expression escape) {
        return matching(Operation.LIKE, SqlType.BOOLEAN, text, pattern, escape);
    }

    public static Expression similar(Expression text, Expression pattern, @Nullable Expression escape) {
        return matching(Operation.SIMILAR, SqlType.BOOLEAN, text, pattern, escape);
    }

    /** {@code SUBSTRING(text SIMILAR pattern ESCAPE escape)}. */
    public static Expression substringSimilar(Expression text, Expression pattern, Expression escape) {
        return matching(Operation.SUBSTRING_SIMILAR, SqlType.VARCHAR, text, pattern, escape);
    }

    /** {@code SUBSTRING(value FROM from [FOR length])}, where {@code from} is a position or a regular expression. */
    public static Expression substring(Expression value, Expression from, @Nullable Expression length) {
        if (from.type().kind().isText() && length == null) {
            return Call.of(
                    Operation.SUBSTRING_REGEX,
                    SqlType.VARCHAR,
                    Parameter.TEXT.accept("SUBSTRING", value),
                    Parameter.REGEX.accept("SUBSTRING", from));
        }
        return slice(Operation.SUBSTRING, "SUBSTRING", List.of(value), from, length);
    }

    /** {@code SUBSTRING(value, from [, length])}, which is NULL past the end. */
    public static Expression substringWithCommas(Expression value, Expression from, @Nullable Expression length) {
        return slice(Operation.SUBSTRING_OR_NULL, "SUBSTRING", List.of(value), from, length);
    }

    /** {@code OVERLAY(value PLACING replacement FROM from [FOR length])}. */
    public static Expression overlay(
            Expression value, Expression replacement, Expression from, @Nullable Expression length) {
        return slice(
                Operation.OVERLAY,
                "OVERLAY",
                List.of(value, replacement),
                from,
                length == null ? length(replacement) : length);
    }

    /** {@code POSITION(sought IN text)}. */
    public static Expression position(Expression sought, Expression text) {
        return Call.of(
                Operation.POSITION,
                SqlType.INTEGER,
                Parameter.TEXT.accept("POSITION", sought),
                Parameter.TEXT.accept("POSITION", text));
    }

    /** TRIM of {@code character}, or else of blanks, from either end or both. */
    public static Expression trim(boolean leading, boolean trailing, @Nullable Expression character, Expression text) {
        if (character instanceof Literal literal
                && literal.value() instanceof String value
                && value.codePointCount(0, value.length()) != 1) {
            throw ExpressionException.invalid(
                    "TRIM takes one character, not " + Excerpt.of(value),
                    "LTRIM, RTRIM and BTRIM remove any of several characters.");
        }
        return Call.of(
                Operation.TRIM,
                SqlType.VARCHAR,
                Parameter.TEXT.accept("TRIM", text),
                character == null ? Literal.of(" ") : Parameter.TEXT.accept("TRIM", character),
                Literal.of(leading),
                Literal.of(trailing));
    }

    /** The characters of text, or the bytes of binary. */
    static Expression length(Expression value) {
        return value.type().kind().isBinary()
                ? Call.of(Operation.OCTET_LENGTH, SqlType.INTEGER, value)
                : Call.of(Operation.CHAR_LENGTH, SqlType.INTEGER, Parameter.TEXT.accept("LENGTH", value));
    }

    static Expression asText(Expression value) {
        return value.type().kind().isText() ? value : Casts.cast(value, SqlType.VARCHAR);
    }

    private static Expression slice(
            Operation operation, String name, List<Expression> values, Expression from, @Nullable Expression length) {
        boolean binary = values.get(0).type().kind().isBinary();
        List<Expression> arguments = new ArrayList<>();
        values.forEach(value -> arguments.add((binary ? Parameter.BYTES : Parameter.TEXT).accept(name, value)));
        arguments.add(Parameter.WHOLE.accept(name, from));
        if (length != null) {
            arguments.add(Parameter.WHOLE.accept(name, length));
        }
        return new Call(operation, arguments, binary ? SqlType.VARBINARY : SqlType.VARCHAR);
    }

    private static Expression matching(
            Operation operation, SqlType type, Expression text, Expression pattern, @Nullable Expression escape) {
        String name = operation == Operation.LIKE ? "LIKE" : "SIMILAR";
        List<Expression> arguments = Stream.of(text, pattern, escape)
                .filter(Objects::nonNull)
                .map(argument -> Parameter.TEXT.accept(name, argument))
                .toList();
        String escapeText = escape == null ? null : textOf(escape);
        String patternText = textOf(pattern);
        if (patternText != null && (escape == null || escapeText != null)) {
            ExpressionException.reading(
                    () -> switch (operation) {
                        case LIKE -> new LikePattern(patternText, escapeText);
                        case SIMILAR -> SimilarPattern.toJava(patternText, escapeText);
                        default -> SimilarPattern.toJavaWithGroup(patternText, escapeText);
                    },
                    "In a pattern, _ is any character and % is any text. The ESCAPE makes the next character plain.");
        }
        return new Call(operation, arguments, type);
    }

    private static @Nullable String textOf(Expression value) {
        return value instanceof Literal literal && literal.value() instanceof String text ? text : null;
    }
}
