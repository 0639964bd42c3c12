package pumphouse.sql.expression;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.SqlType;
import pumphouse.rows.TimeField;
import pumphouse.rows.TypeKind;
import pumphouse.sql.expression.Expression.Call;
import pumphouse.sql.expression.Expression.Literal;

/** The scalar functions that are called as {@code NAME(a, b)}. Names are in upper case. */
public final class Functions {
    private static final int ANY_NUMBER = Integer.MAX_VALUE;
    private static final Map<String, Definition> DEFINITIONS = new TreeMap<>();

    private record Definition(int least, int most, Function<List<Expression>, Expression> builder) {}

    static {
        for (Operation operation : Operation.values()) {
            Operation.Signature signature = operation.signature();
            if (signature != null) {
                define(
                        operation.name(),
                        signature.required(),
                        signature.parameters().size(),
                        a -> plain(operation, a));
            }
        }
        define("ABS", 1, 1, a -> keepingType(Operation.ABS, Expressions.signed("ABS", a.get(0))));
        define("SIGN", 1, 1, a -> Call.of(Operation.SIGN, SqlType.INTEGER, Expressions.signed("SIGN", a.get(0))));
        define("FLOOR", 1, 1, a -> toWhole(Operation.FLOOR, a.get(0)));
        define("CEIL", 1, 1, a -> toWhole(Operation.CEIL, a.get(0)));
        define("ROUND", 1, 2, a -> toDigits(Operation.ROUND, a));
        define("TRUNCATE", 1, 2, a -> toDigits(Operation.TRUNCATE, a));
        define("MOD", 2, 2, Functions::mod);
        define("COALESCE", 1, ANY_NUMBER, Expressions::coalesce);
        define("NULLIF", 2, 2, a -> Expressions.nullIf(a.get(0), a.get(1)));
        define("GREATEST", 1, ANY_NUMBER, a -> extreme(Operation.GREATEST, Casts.toCommonType(a)));
        define("LEAST", 1, ANY_NUMBER, a -> extreme(Operation.LEAST, Casts.toCommonType(a)));
        define("MONOTONIC", 1, 1, a -> keepingType(Operation.MONOTONIC, a.get(0)));
        define("CONCAT", 1, ANY_NUMBER, Functions::concat);
        define("LENGTH", 1, 1, a -> TextExpressions.length(a.get(0)));
        define("OCTET_LENGTH", 1, 1, a -> TextExpressions.length(asBytes(a.get(0))));
        define("SUBSTRING", 2, 3, a -> TextExpressions.substringWithCommas(a.get(0), a.get(1), optional(a, 2)));
        define("SUBSTR", 2, 3, a -> TextExpressions.substring(a.get(0), a.get(1), optional(a, 2)));
        define("STRPOS", 2, 2, a -> TextExpressions.position(a.get(1), a.get(0)));
        define("TSDIFF", 2, 2, a -> Expressions.arithmetic(Operation.SUBTRACT, millis(a.get(0)), millis(a.get(1))));
        define("DATE_TRUNC", 2, 2, a -> TimeExpressions.truncate(constantText("DATE_TRUNC", a.get(0)), a.get(1)));
        define("JSON_EXTRACT_PATH_TEXT", 2, ANY_NUMBER, Functions::jsonExtractPathText);
        define("JSON_PARSE", 1, 1, a -> RedshiftExpressions.parsing(Operation.JSON_PARSE, SqlType.VARCHAR, a.get(0)));
        define(
                "CAN_JSON_PARSE",
                1,
                1,
                a -> RedshiftExpressions.parsing(Operation.CAN_JSON_PARSE, SqlType.BOOLEAN, a.get(0)));
        define("SUPER_MEMBER", 2, 2, a -> RedshiftExpressions.member(a.get(0), a.get(1)));
        define(
                "SUPER_CAST",
                2,
                2,
                a -> RedshiftExpressions.castSuper(a.get(0), a.get(1).type()));
        define(
                "REDSHIFT_CAST",
                2,
                2,
                a -> RedshiftExpressions.cast(a.get(0), a.get(1).type()));
        define(
                "TIMESTAMP_TO_CHAR",
                2,
                2,
                a -> Expressions.caseWhen(
                        List.of(Expressions.isNull(a.get(1))),
                        List.of(Literal.of("null")),
                        plain(Operation.TIMESTAMP_TO_CHAR, a)));
        define("TO_TIMESTAMP", 1, 1, a -> TimeExpressions.fromEpoch(Expressions.number("TO_TIMESTAMP", a.get(0)), 1));
        for (Operation operation : List.of(Operation.UPPER, Operation.LOWER, Operation.INITCAP)) {
            define(
                    operation.name(),
                    1,
                    1,
                    a -> keepingPadding(plain(operation, a), a.get(0).type()));
        }
        alias("CEILING", "CEIL");
        alias("CHARACTER_LENGTH", "CHAR_LENGTH");
        alias("POW", "POWER");
        alias("TRUNC", "TRUNCATE");
        alias("REGEXP_REPLACE", "REGEX_REPLACE");
        alias("LEN", "LENGTH");
    }

    private Functions() {}

    /** Every name, in alphabetical order. */
    public static Set<String> names() {
        return Collections.unmodifiableSet(DEFINITIONS.keySet());
    }

    /** Calls one of {@link #names}. */
    public static Expression call(String name, List<Expression> arguments) {
        Definition definition = requireNonNull(DEFINITIONS.get(name), name);
        checkCount(name, arguments, definition.least(), definition.most());
        return definition.builder().apply(arguments);
    }

    static void checkCount(String name, List<Expression> arguments, int least, int most) {
        if (arguments.size() < least || arguments.size() > most) {
            String count = least == most ? "" + least : most == ANY_NUMBER ? least + " or more" : least + " to " + most;
            throw ExpressionException.invalid(
                    "%s takes %s argument%s, not %d".formatted(name, count, most == 1 ? "" : "s", arguments.size()),
                    "docs/sql/functions.md lists the arguments of each function.");
        }
    }

    static String constantText(String function, Expression argument) {
        if (argument instanceof Literal literal && literal.value() instanceof String text) {
            return text;
        }
        if (argument instanceof Call call && call.operation() == Operation.CONCATENATE) {
            return constantText(function, call.arguments().get(0))
                    + constantText(function, call.arguments().get(1));
        }
        throw ExpressionException.invalid(
                function + " takes constant text here",
                "Write it in single quotes, and check the order of the arguments.");
    }

    private static void define(String name, int least, int most, Function<List<Expression>, Expression> builder) {
        DEFINITIONS.put(name, new Definition(least, most, builder));
    }

    private static void alias(String alias, String name) {
        DEFINITIONS.put(alias, requireNonNull(DEFINITIONS.get(name)));
    }

    private static Expression plain(Operation operation, List<Expression> arguments) {
        Operation.Signature signature = requireNonNull(operation.signature());
        List<Expression> accepted = new ArrayList<>();
        for (Expression argument : arguments) {
            accepted.add(signature.parameters().get(accepted.size()).accept(operation.name(), argument));
        }
        return new Call(operation, accepted, signature.result());
    }

    private static @Nullable Expression optional(List<Expression> arguments, int index) {
        return index < arguments.size() ? arguments.get(index) : null;
    }

    private static Expression keepingType(Operation operation, Expression value) {
        return Call.of(operation, value.type(), value);
    }

    /** A CHAR stays one, so that comparisons still ignore its padding. */
    private static Expression keepingPadding(Expression result, SqlType argument) {
        return argument.kind() == TypeKind.CHAR ? Casts.cast(result, argument) : result;
    }

    private static Expression toWhole(Operation operation, Expression value) {
        if (value.type().kind().isInterval()) {
            TimeField unit = Types.qualifier(value.type()).last();
            return operation == Operation.FLOOR
                    ? TimeExpressions.floor(value, unit)
                    : TimeExpressions.ceil(value, unit);
        }
        if (value.type().kind().isDatetime()) {
            throw ExpressionException.mismatch(
                    "%s of a %s needs a unit".formatted(operation, value.type()),
                    "Write %s(t TO MINUTE).".formatted(operation));
        }
        Expression number = Expressions.number(operation.name(), value);
        SqlType type = number.type();
        return Call.of(operation, type.scale() > 0 ? Types.rounded(type, 0) : type, number);
    }

    /** With constant digits, a DECIMAL keeps just those. */
    private static Expression toDigits(Operation operation, List<Expression> arguments) {
        Expression number = Expressions.number(operation.name(), arguments.get(0));
        Expression digits =
                Parameter.WHOLE.accept(operation.name(), arguments.size() > 1 ? arguments.get(1) : Literal.of(0));
        SqlType type = number.type();
        if (type.kind() == TypeKind.DECIMAL) {
            long kept =
                    digits instanceof Literal literal && literal.value() instanceof Long count ? count : type.scale();
            type = Types.rounded(type, (int) Math.max(0, Math.min(kept, type.scale())));
        }
        return Call.of(operation, type, number, digits);
    }

    private static Expression mod(List<Expression> arguments) {
        List<Expression> whole = arguments.stream()
                .map(argument -> Parameter.WHOLE.accept("MOD", argument))
                .toList();
        SqlType type = Types.common(arguments.get(0).type(), arguments.get(1).type());
        return new Call(Operation.MOD, whole, type);
    }

    private static Expression extreme(Operation operation, List<Expression> values) {
        return pairwise(values, (left, right) -> Call.of(operation, left.type(), left, right));
    }

    /** Unlike {@code ||}, takes NULL as empty. */
    private static Expression concat(List<Expression> values) {
        List<Expression> texts = values.stream()
                .map(value -> Expressions.coalesce(List.of(TextExpressions.asText(value), Literal.of(""))))
                .toList();
        return pairwise(texts, TextExpressions::concatenate);
    }

    /** Combines as a balanced tree, so that many values make no deep expression. */
    private static Expression pairwise(
            List<Expression> values, BiFunction<Expression, Expression, Expression> combine) {
        int half = values.size() / 2;
        return half == 0
                ? values.get(0)
                : combine.apply(
                        pairwise(values.subList(0, half), combine),
                        pairwise(values.subList(half, values.size()), combine));
    }

    private static Expression asBytes(Expression value) {
        return value.type().kind().isBinary()
                ? value
                : plain(
                        Operation.TO_VARBYTE,
                        List.of(Parameter.TEXT.accept("OCTET_LENGTH", value), Literal.of("utf-8")));
    }

    private static Expression millis(Expression time) {
        return time.type().kind().isNumber()
                ? Parameter.WHOLE.accept("TSDIFF", time)
                : Call.of(Operation.UNIX_TIMESTAMP, SqlType.BIGINT, Parameter.TIMESTAMP.accept("TSDIFF", time));
    }

    /** A path of several keys is one call inside another. */
    private static Expression jsonExtractPathText(List<Expression> arguments) {
        String name = "JSON_EXTRACT_PATH_TEXT";
        Expression last = arguments.get(arguments.size() - 1);
        boolean flagged = arguments.size() > 2 && last.type().kind() == TypeKind.BOOLEAN;
        List<Expression> keys = arguments.subList(1, arguments.size() - (flagged ? 1 : 0));
        Expression json = Parameter.TEXT.accept(name, arguments.get(0));
        for (int index = 0; index < keys.size(); index++) {
            json = Call.of(
                    Operation.JSON_EXTRACT_PATH_TEXT,
                    SqlType.VARCHAR,
                    json,
                    TextExpressions.asText(keys.get(index)),
                    flagged ? last : Literal.of(false),
                    Literal.of(index == keys.size() - 1));
        }
        return json;
    }
}
