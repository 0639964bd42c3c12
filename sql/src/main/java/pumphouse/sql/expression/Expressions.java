package pumphouse.sql.expression;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.SqlType;
import pumphouse.rows.TypeKind;
import pumphouse.sql.expression.Expression.Call;
import pumphouse.sql.expression.Expression.Literal;
import pumphouse.sql.expression.notation.DatetimeText;
import pumphouse.sql.text.ErrorCode;

/** Builds arithmetic, comparisons and logic. For a negated form such as NOT IN, wrap the result in {@link #not}. */
public final class Expressions {
    private Expressions() {}

    /** Applies ADD, SUBTRACT, MULTIPLY or DIVIDE. */
    public static Expression arithmetic(Operation operation, Expression left, Expression right) {
        TypeKind first = left.type().kind();
        TypeKind second = right.type().kind();
        if (first.isDatetime() || first.isInterval() || second.isDatetime() || second.isInterval()) {
            return TimeExpressions.arithmetic(operation, left, right);
        }
        if (!(first.isNumber() || first == TypeKind.NULL) || !(second.isNumber() || second == TypeKind.NULL)) {
            throw cannotApply(operation, left, right, "Convert text to a number with CAST, or join text with ||.");
        }
        SqlType common = Types.common(left.type(), right.type());
        if (first == TypeKind.NULL || second == TypeKind.NULL) {
            return new Literal(common, null);
        }
        if (common.kind().isFloating()) {
            return Call.of(operation, common, Casts.cast(left, common), Casts.cast(right, common));
        }
        SqlType type = common.kind().isInteger() ? common : Types.decimalResult(operation, left.type(), right.type());
        return Call.of(operation, type, left, right);
    }

    /** Unary minus. That of a literal is a literal. */
    public static Expression negate(Expression value) {
        SqlType type = signed("A sign", value).type();
        if (value instanceof Literal literal && literal.value() instanceof Long word) {
            if (type.kind().isFloating()) {
                return new Literal(type, Double.doubleToRawLongBits(-Double.longBitsToDouble(word)));
            } else if (word >= -Types.largest(type)) {
                return new Literal(type, -word);
            }
        }
        return Call.of(Operation.NEGATE, type, value);
    }

    /** Unary plus. */
    public static Expression plus(Expression value) {
        return signed("A sign", value);
    }

    /** Applies EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, GREATER or GREATER_OR_EQUAL. */
    public static Expression compare(Operation operation, Expression left, Expression right) {
        return new Call(operation, comparable(left, right), SqlType.BOOLEAN);
    }

    /** The two keys, converted so that they are equal in SQL just when their stored values are equal and not NULL. */
    public static List<Expression> joinKeys(Expression left, Expression right) {
        List<Expression> keys = comparable(left, right);
        int scale = Math.min(keys.get(0).type().scale(), keys.get(1).type().scale());
        return keys.stream().map(key -> storedKey(key, scale)).toList();
    }

    public static Expression and(List<Expression> conditions) {
        return connect(Operation.AND, conditions);
    }

    public static Expression or(List<Expression> conditions) {
        return connect(Operation.OR, conditions);
    }

    public static Expression not(Expression value) {
        return Call.of(Operation.NOT, SqlType.BOOLEAN, condition("NOT", value));
    }

    /** Checks that what {@code clause}, such as WHERE, was given is a BOOLEAN. */
    public static Expression condition(String clause, Expression value) {
        if (value.type().kind() != TypeKind.BOOLEAN && value.type().kind() != TypeKind.NULL) {
            throw ExpressionException.mismatch(
                    "%s takes a condition, not %s".formatted(clause, value.type()),
                    "Compare the value with something, as in x <> 0 or x IS NOT NULL.");
        }
        return Casts.cast(value, SqlType.BOOLEAN);
    }

    public static Expression isNull(Expression value) {
        return Call.of(Operation.IS_NULL, SqlType.BOOLEAN, value);
    }

    public static Expression isTrue(Expression value) {
        return Call.of(Operation.IS_TRUE, SqlType.BOOLEAN, condition("IS TRUE", value));
    }

    public static Expression isFalse(Expression value) {
        return isTrue(not(condition("IS FALSE", value)));
    }

    public static Expression isUnknown(Expression value) {
        return isNull(condition("IS UNKNOWN", value));
    }

    public static Expression isDistinctFrom(Expression left, Expression right) {
        return coalesce(List.of(
                compare(Operation.NOT_EQUAL, left, right), compare(Operation.NOT_EQUAL, isNull(left), isNull(right))));
    }

    public static Expression between(Expression value, Expression low, Expression high) {
        return and(List.of(
                compare(Operation.GREATER_OR_EQUAL, value, low), compare(Operation.LESS_OR_EQUAL, value, high)));
    }

    /** {@code value IN (items)}. The literals among them become one look-up. */
    public static Expression in(Expression value, List<Expression> items) {
        Map<Expression, List<Expression>> lookups = new LinkedHashMap<>();
        List<Expression> tests = new ArrayList<>();
        for (Expression item : items) {
            List<Expression> pair = comparable(value, item);
            Expression key = pair.get(0);
            if (pair.get(1) instanceof Literal literal
                    && literal.value() != null
                    && literal.type().scale() == key.type().scale()) {
                lookups.computeIfAbsent(key, first -> new ArrayList<>(List.of(first)))
                        .add(literal);
            } else {
                tests.add(new Call(Operation.EQUAL, pair, SqlType.BOOLEAN));
            }
        }
        List<Expression> all = new ArrayList<>();
        lookups.values().forEach(arguments -> all.add(new Call(Operation.IN, arguments, SqlType.BOOLEAN)));
        all.addAll(tests);
        return or(all);
    }

    /** A searched CASE. For the simple form, pass the comparisons as its conditions. */
    public static Expression caseWhen(
            List<Expression> conditions, List<Expression> results, @Nullable Expression otherwise) {
        List<Expression> branches = new ArrayList<>(results);
        branches.add(otherwise == null ? Literal.NULL : otherwise);
        branches = Casts.toCommonType(branches);
        List<Expression> arguments = new ArrayList<>();
        for (int index = 0; index < conditions.size(); index++) {
            arguments.add(condition("WHEN", conditions.get(index)));
            arguments.add(branches.get(index));
        }
        arguments.add(branches.get(conditions.size()));
        return new Call(Operation.CASE, arguments, branches.get(0).type());
    }

    public static Expression coalesce(List<Expression> values) {
        List<Expression> alike = Casts.toCommonType(values);
        return alike.size() == 1
                ? alike.get(0)
                : new Call(Operation.COALESCE, alike, alike.get(0).type());
    }

    static Expression nullIf(Expression value, Expression unwanted) {
        return caseWhen(List.of(compare(Operation.EQUAL, value, unwanted)), List.of(Literal.NULL), value);
    }

    /** Checks for a number or an interval. */
    static Expression signed(String function, Expression value) {
        return value.type().kind().isInterval() ? value : number(function, value);
    }

    /** Checks for a number, and keeps its type. */
    static Expression number(String function, Expression value) {
        return value.type().kind().isNumber() ? value : Parameter.NUMBER.accept(function, value);
    }

    static ExpressionException cannotApply(Operation operation, Expression left, Expression right, String hint) {
        return ExpressionException.mismatch(
                "Cannot compute %s %s %s".formatted(left.type(), ExpressionText.symbol(operation), right.type()), hint);
    }

    private static Expression connect(Operation operation, List<Expression> conditions) {
        List<Expression> flat = new ArrayList<>();
        for (Expression condition : conditions) {
            if (condition instanceof Call call && call.operation() == operation) {
                flat.addAll(call.arguments());
            } else {
                flat.add(condition(operation.name(), condition));
            }
        }
        return switch (flat.size()) {
            case 0 -> Literal.of(operation == Operation.AND);
            case 1 -> flat.get(0);
            default -> new Call(operation, flat, SqlType.BOOLEAN);
        };
    }

    private static List<Expression> comparable(Expression left, Expression right) {
        TypeKind first = left.type().kind();
        TypeKind second = right.type().kind();
        if (first.isText() && second.isText()) {
            boolean padded = first == TypeKind.CHAR || second == TypeKind.CHAR;
            return padded ? List.of(unpadded(left), unpadded(right)) : List.of(left, right);
        }
        if ((Types.isExact(left.type()) && Types.isExact(right.type())) || (first == second && first.isInterval())) {
            return List.of(left, right);
        }
        try {
            return Casts.toCommonType(List.of(readAs(left, right.type()), readAs(right, left.type())));
        } catch (ExpressionException error) {
            throw error.code() != ErrorCode.TYPE_MISMATCH
                    ? error
                    : ExpressionException.mismatch(
                            "Cannot compare %s with %s".formatted(left.type(), right.type()), error.hint());
        }
    }

    /** A string literal that is compared with a datetime is read as one. */
    private static Expression readAs(Expression value, SqlType other) {
        if (other.kind().isDatetime() && value instanceof Literal literal && literal.value() instanceof String text) {
            String hint = "Write it as a %s literal is written.".formatted(other);
            return new Literal(other, ExpressionException.reading(() -> DatetimeText.parse(text, other.kind()), hint));
        }
        return value;
    }

    private static Expression unpadded(Expression text) {
        if (text instanceof Literal literal && literal.value() instanceof String value && !value.endsWith(" ")) {
            return text;
        }
        return Call.of(Operation.RTRIM, SqlType.VARCHAR, text);
    }

    private static Expression storedKey(Expression key, int scale) {
        if (key.type().kind().isFloating()) {
            // Adding zero turns -0.0 into 0.0.
            return arithmetic(Operation.ADD, key, Literal.of(0.0));
        }
        if (key.type().scale() == scale) {
            return key;
        }
        // Dropping digits cannot overflow, and a key that loses any matches nothing.
        Expression coarse = Casts.cast(key, Types.rounded(key.type(), scale));
        return caseWhen(List.of(compare(Operation.EQUAL, coarse, key)), List.of(coarse), null);
    }
}
