package pumphouse.sql.expression;

import java.util.List;
import java.util.stream.Stream;
import pumphouse.rows.SqlType;
import pumphouse.rows.TypeKind;
import pumphouse.sql.expression.Expression.Call;
import pumphouse.sql.expression.Expression.Literal;

/** Builds Redshift's casts, and its expressions over SUPER values, which are JSON text. */
final class RedshiftExpressions {
    private static final Literal UTF8 = Literal.of("utf-8");

    private RedshiftExpressions() {}

    static Expression parsing(Operation operation, SqlType result, Expression json) {
        return Call.of(
                operation,
                result,
                json.type().kind().isBinary() ? json : Parameter.TEXT.accept(operation.name(), json));
    }

    static Expression member(Expression json, Expression step) {
        Parameter kind = step.type().kind().isText() ? Parameter.TEXT : Parameter.WHOLE;
        return Call.of(
                Operation.SUPER_MEMBER,
                SqlType.VARCHAR,
                Parameter.TEXT.accept("SUPER_MEMBER", json),
                kind.accept("A subscript", step));
    }

    /** NULL for an object, an array, and a scalar that is no value of {@code target}. */
    static Expression castSuper(Expression json, SqlType target) {
        return fromText(function("JSON_VALUE", json, Literal.of("$")), target, true);
    }

    static Expression cast(Expression value, SqlType target) {
        TypeKind from = value.type().kind();
        TypeKind to = target.kind();
        if (from.isText()) {
            return fromText(value, target, false);
        } else if (from.isBinary() && to.isText()) {
            return fromText(function("FROM_VARBYTE", value, UTF8), target, false);
        } else if (from == TypeKind.BOOLEAN && to.isText()) {
            return Casts.cast(function("LOWER", Casts.cast(value, SqlType.VARCHAR)), target);
        } else if (from == TypeKind.BOOLEAN && to.isInteger()) {
            List<Expression> conditions = List.of(value, Expressions.not(value));
            return Casts.cast(Expressions.caseWhen(conditions, List.of(Literal.of(1), Literal.of(0)), null), target);
        } else if (from.isInteger() && to == TypeKind.BOOLEAN) {
            return Expressions.compare(Operation.NOT_EQUAL, value, Literal.of(0));
        }
        return Casts.cast(value, target);
    }

    /** With {@code lenient}, text that cannot be read gives NULL instead of a row error. */
    private static Expression fromText(Expression text, SqlType target, boolean lenient) {
        TypeKind to = target.kind();
        if (to.isText()) {
            return Casts.cast(function("LEFT_BYTES", text, Literal.of(target.precision())), target);
        } else if (to.isBinary()) {
            return Casts.cast(function("TO_VARBYTE", text, UTF8), target);
        } else if (to == TypeKind.BOOLEAN) {
            Expression word = function("LOWER", function("BTRIM", text));
            return Expressions.caseWhen(
                    List.of(isOneOf(word, "t", "true", "y", "yes", "1"), isOneOf(word, "f", "false", "n", "no", "0")),
                    List.of(Literal.of(true), Literal.of(false)),
                    lenient ? null : Casts.cast(text, target));
        } else if (to == TypeKind.DATE || to == TypeKind.TIMESTAMP) {
            Expression plain = Call.of(Operation.PLAIN_TIMESTAMP, SqlType.VARCHAR, text);
            return Casts.cast(read(plain, SqlType.TIMESTAMP, lenient), target);
        }
        return read(text, target, lenient && (to.isNumber() || to.isDatetime()));
    }

    private static Expression read(Expression text, SqlType target, boolean lenient) {
        return Casts.cast(
                lenient ? Call.of(Operation.IF_CASTABLE, SqlType.VARCHAR, text, new Literal(target, 0L)) : text,
                target);
    }

    private static Expression isOneOf(Expression word, String... words) {
        return Expressions.in(
                word, Stream.of(words).<Expression>map(Literal::of).toList());
    }

    private static Expression function(String name, Expression... arguments) {
        return Functions.call(name, List.of(arguments));
    }
}
