package pumphouse.sql.expression;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.SqlType;
import pumphouse.rows.TimeField;
import pumphouse.sql.expression.Expression.Call;
import pumphouse.sql.expression.Expression.ColumnRef;
import pumphouse.sql.expression.Expression.Literal;
import pumphouse.sql.expression.notation.Excerpt;
import pumphouse.sql.expression.notation.WordText;

/** Prints an expression as SQL. What SQL has no words for is printed as a call of the operation. */
final class ExpressionText {
    private final IntFunction<String> columnName;

    ExpressionText(IntFunction<String> columnName) {
        this.columnName = columnName;
    }

    /** The sign of an infix operator, or else nothing. */
    static String symbol(Operation operation) {
        return switch (operation) {
            case ADD -> "+";
            case SUBTRACT -> "-";
            case MULTIPLY -> "*";
            case DIVIDE -> "/";
            case EQUAL -> "=";
            case NOT_EQUAL -> "<>";
            case LESS -> "<";
            case LESS_OR_EQUAL -> "<=";
            case GREATER -> ">";
            case GREATER_OR_EQUAL -> ">=";
            case CONCATENATE -> "||";
            case AND, OR -> operation.name();
            case AT_TIME_ZONE -> "AT TIME ZONE";
            default -> "";
        };
    }

    String of(Expression expression) {
        if (expression instanceof Call call) {
            boolean infix = !symbol(call.operation()).isEmpty() || isOperator(call.operation());
            List<String> arguments = new ArrayList<>();
            for (Expression argument : call.arguments()) {
                boolean brackets = infix
                        && argument instanceof Call inner
                        && (!symbol(inner.operation()).isEmpty() || isOperator(inner.operation()));
                arguments.add(brackets ? "(" + of(argument) + ")" : of(argument));
            }
            return call(call, arguments);
        } else if (expression instanceof ColumnRef column) {
            return columnName.apply(column.index());
        } else if (expression instanceof Literal literal) {
            return literal(literal.type(), literal.value());
        }
        return expression instanceof Expression.Rowtime ? "ROWTIME" : "CURRENT_TIMESTAMP";
    }

    private static boolean isOperator(Operation operation) {
        return switch (operation) {
            case NOT, NEGATE, IS_NULL, IS_TRUE, IN, LIKE, SIMILAR, DIFFERENCE -> true;
            default -> false;
        };
    }

    private static String call(Call call, List<String> a) {
        Operation operation = call.operation();
        if (!symbol(operation).isEmpty()) {
            return String.join(" " + symbol(operation) + " ", a);
        }
        return switch (operation) {
            case NOT -> "NOT " + a.get(0);
            case NEGATE -> "-" + a.get(0);
            case IS_NULL -> a.get(0) + " IS NULL";
            case IS_TRUE -> a.get(0) + " IS TRUE";
            case IN -> a.get(0) + " IN (" + String.join(", ", a.subList(1, a.size())) + ")";
            case LIKE -> a.get(0) + " LIKE " + String.join(" ESCAPE ", a.subList(1, a.size()));
            case SIMILAR -> a.get(0) + " SIMILAR TO " + String.join(" ESCAPE ", a.subList(1, a.size()));
            case CASE -> caseWhen(a);
            case CAST, CHECKED_CAST -> "CAST(" + a.get(0) + " AS " + call.type() + ")";
            case REQUIRE_VALUE -> a.get(0);
            case DIFFERENCE ->
                "(" + a.get(0) + " - " + a.get(1) + ") " + call.type().qualifier();
            case STEP -> "STEP(" + a.get(0) + " BY " + a.get(1) + ")";
            case FLOOR_TO -> "FLOOR(" + a.get(0) + " TO " + unit(call) + ")";
            case CEIL_TO -> "CEIL(" + a.get(0) + " TO " + unit(call) + ")";
            case EXTRACT -> "EXTRACT(" + unit(call) + " FROM " + a.get(0) + ")";
            case POSITION -> "POSITION(" + a.get(0) + " IN " + a.get(1) + ")";
            case SUBSTRING, SUBSTRING_REGEX ->
                "SUBSTRING(" + a.get(0) + " FROM " + String.join(" FOR ", a.subList(1, a.size())) + ")";
            case SUBSTRING_OR_NULL -> "SUBSTRING(" + String.join(", ", a) + ")";
            case SUBSTRING_SIMILAR -> "SUBSTRING(%s SIMILAR %s ESCAPE %s)".formatted(a.toArray());
            case OVERLAY -> "OVERLAY(%s PLACING %s FROM %s FOR %s)".formatted(a.toArray());
            case TRIM ->
                "TRIM(%s %s FROM %s)"
                        .formatted(
                                a.get(2).equals(a.get(3)) ? "BOTH" : a.get(2).equals("TRUE") ? "LEADING" : "TRAILING",
                                a.get(1),
                                a.get(0));
            case LOG_FIELD -> a.get(0) + ".COLUMN" + a.get(1);
            default -> operation + "(" + String.join(", ", a) + ")";
        };
    }

    private static TimeField unit(Call call) {
        return Types.qualifier(call.arguments().get(1).type()).first();
    }

    private static String caseWhen(List<String> arguments) {
        StringBuilder text = new StringBuilder("CASE");
        for (int index = 0; index + 1 < arguments.size(); index += 2) {
            text.append(" WHEN ").append(arguments.get(index)).append(" THEN ").append(arguments.get(index + 1));
        }
        return text + " ELSE " + arguments.get(arguments.size() - 1) + " END";
    }

    private static String literal(SqlType type, @Nullable Object value) {
        if (value instanceof String text) {
            return Excerpt.whole(text);
        } else if (value instanceof byte[] bytes) {
            return "X'" + HexFormat.of().withUpperCase().formatHex(bytes) + "'";
        } else if (value instanceof Long word) {
            String text = WordText.of(type, word);
            if (type.kind().isInterval()) {
                return "INTERVAL '" + text.replace("+", "") + "' " + type.qualifier();
            }
            return type.kind().isDatetime() ? type + " '" + text + "'" : text;
        }
        return "NULL";
    }
}
