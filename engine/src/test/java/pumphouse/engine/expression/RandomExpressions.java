package pumphouse.engine.expression;

import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.rows.TimeField;
import pumphouse.sql.expression.Casts;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.expression.Expression.ColumnRef;
import pumphouse.sql.expression.Expression.Literal;
import pumphouse.sql.expression.Expressions;
import pumphouse.sql.expression.Functions;
import pumphouse.sql.expression.Operation;
import pumphouse.sql.expression.TextExpressions;
import pumphouse.sql.expression.TimeExpressions;

/** Makes random typed expressions, each with DuckDB's spelling of the same meaning. */
final class RandomExpressions {
    static final Schema SCHEMA = Schema.of(
            new Field("i", SqlType.INTEGER),
            new Field("b", SqlType.BIGINT),
            new Field("m", SqlType.decimal(6, 2)),
            new Field("d", SqlType.DOUBLE),
            new Field("s", SqlType.VARCHAR),
            new Field("t", SqlType.TIMESTAMP),
            new Field("f", SqlType.BOOLEAN));
    static final List<String> WORDS = List.of("", "a", "ab", "Ab ", " b a", "abab", "é\uD83D\uDE00b", "a,b,,c", "%");

    private static final List<Operation> COMPARISONS = List.of(
            Operation.EQUAL,
            Operation.NOT_EQUAL,
            Operation.LESS,
            Operation.LESS_OR_EQUAL,
            Operation.GREATER,
            Operation.GREATER_OR_EQUAL);
    private static final List<String> COMPARISON_SIGNS = List.of("=", "<>", "<", "<=", ">", ">=");

    private final Random random;

    record Twin(Expression ours, String theirs) {}

    RandomExpressions(Random random) {
        this.random = random;
    }

    Twin any(int depth) {
        return anyType().apply(depth);
    }

    private IntFunction<Twin> anyType() {
        return pick(List.<IntFunction<Twin>>of(
                this::whole, this::decimal, this::floating, this::text, this::time, this::condition));
    }

    private Twin whole(int depth) {
        if (depth == 0) {
            return random.nextBoolean() ? column(random.nextInt(2)) : integer(random.nextInt(21) - 10);
        }
        int next = depth - 1;
        return switch (random.nextInt(9)) {
            case 0 -> arithmetic(whole(next), whole(next));
            case 1 -> binary(Operation.DIVIDE, "//", whole(next), nonZero(whole(next)));
            case 2 -> call("MOD", whole(next), nonZero(whole(next)));
            case 3 -> call("ABS", whole(next));
            case 4 -> cast(decimal(next), SqlType.BIGINT);
            case 5 -> call("LENGTH", text(next));
            case 6 -> call("STRPOS", text(next), text(next));
            case 7 -> {
                TimeField unit = pick(List.of(TimeField.values()).subList(0, 5));
                Twin time = time(next);
                yield twin(TimeExpressions.extract(unit, time.ours()), "EXTRACT(" + unit + " FROM %s)", time);
            }
            default -> branch(this::whole, next);
        };
    }

    private Twin decimal(int depth) {
        if (depth == 0) {
            long digits = random.nextLong(-1000, 1001);
            return random.nextBoolean()
                    ? column(2)
                    : twin(
                            new Literal(SqlType.decimal(4, 1), digits),
                            BigDecimal.valueOf(digits, 1).toPlainString());
        }
        int next = depth - 1;
        return switch (random.nextInt(6)) {
            case 0, 1 -> arithmetic(decimal(next), random.nextBoolean() ? decimal(next) : whole(next));
            case 2 -> call(pick(List.of("FLOOR", "CEIL", "ABS")), decimal(next));
            case 3 -> call(pick(List.of("ROUND", "TRUNC")), decimal(next), integer(random.nextInt(3)));
            case 4 -> cast(decimal(next), SqlType.decimal(18, random.nextInt(4)));
            default -> branch(this::decimal, next);
        };
    }

    private Twin floating(int depth) {
        if (depth == 0) {
            return random.nextBoolean() ? column(3) : cast(whole(0), SqlType.DOUBLE);
        }
        int next = depth - 1;
        return switch (random.nextInt(5)) {
            case 0 -> arithmetic(floating(next), random.nextBoolean() ? floating(next) : whole(next));
            case 1 -> binary(Operation.DIVIDE, "/", floating(next), nonZero(floating(next)));
            case 2 -> call(pick(List.of("FLOOR", "CEIL", "ROUND")), floating(next));
            case 3 -> call("SQRT", call("ABS", floating(next)));
            default -> branch(this::floating, next);
        };
    }

    private Twin text(int depth) {
        if (depth == 0) {
            return random.nextBoolean() ? column(4) : string(pick(WORDS));
        }
        int next = depth - 1;
        return switch (random.nextInt(9)) {
            case 0 -> {
                Twin left = text(next);
                Twin right = random.nextBoolean() ? text(next) : whole(next);
                yield twin(TextExpressions.concatenate(left.ours(), right.ours()), "%s || %s", left, right);
            }
            case 1 -> call(pick(List.of("UPPER", "LOWER", "LTRIM", "RTRIM", "REVERSE", "MD5")), text(next));
            case 2 -> call("SUBSTR", text(next), integer(random.nextInt(5)), integer(random.nextInt(5)));
            case 3 -> call(pick(List.of("LEFT", "RIGHT", "REPEAT")), text(next), integer(random.nextInt(7) - 3));
            case 4 -> call("REPLACE", text(next), text(next), text(next));
            case 5 -> call(pick(List.of("LPAD", "RPAD")), text(next), integer(random.nextInt(8)), string("xé"));
            case 6 -> call("CONCAT", text(next), whole(next));
            case 7 ->
                call(
                        "SPLIT_PART",
                        call("CONCAT", text(next)),
                        string(pick(List.of(",", "b"))),
                        integer(1 + random.nextInt(3)));
            default -> branch(this::text, next);
        };
    }

    private Twin time(int depth) {
        if (depth == 0) {
            return column(5);
        }
        Twin time = time(depth - 1);
        TimeField unit = pick(List.of(TimeField.values()));
        int count = random.nextInt(41) - 20;
        return switch (random.nextInt(3)) {
            case 0 ->
                binary(
                        Operation.ADD,
                        "+",
                        time,
                        twin(Literal.interval(count, unit), "INTERVAL (" + count + ") " + unit));
            case 1 ->
                cast(
                        call("DATE_TRUNC", string(pick(List.of(unit.name(), "week", "quarter"))), time),
                        SqlType.TIMESTAMP);
            default -> branch(this::time, depth - 1);
        };
    }

    private Twin condition(int depth) {
        if (depth == 0) {
            return column(6);
        }
        int next = depth - 1;
        IntFunction<Twin> type =
                random.nextInt(4) == 0 ? level -> random.nextBoolean() ? whole(level) : decimal(level) : anyType();
        Twin a = type.apply(next);
        Twin b = type.apply(next);
        Twin c = type.apply(0);
        Twin p = condition(next);
        Twin q = condition(next);
        int comparison = random.nextInt(COMPARISONS.size());
        return switch (random.nextInt(10)) {
            case 0 -> twin(Expressions.and(List.of(p.ours(), q.ours())), "%s AND %s", p, q);
            case 1 -> twin(Expressions.or(List.of(p.ours(), q.ours())), "%s OR %s", p, q);
            case 2 -> twin(Expressions.not(p.ours()), "NOT %s", p);
            case 3 -> twin(Expressions.isFalse(p.ours()), "%s IS FALSE", p);
            case 4 -> twin(Expressions.isDistinctFrom(a.ours(), b.ours()), "%s IS DISTINCT FROM %s", a, b);
            case 5 -> twin(Expressions.between(a.ours(), b.ours(), c.ours()), "%s BETWEEN %s AND %s", a, b, c);
            case 6 -> twin(Expressions.in(a.ours(), List.of(b.ours(), c.ours())), "%s IN (%s, %s)", a, b, c);
            case 7 -> {
                Twin text = text(next);
                Twin pattern = string(pick(List.of("%", "a%", "%b", "_b%", "%a%b%", "__b", "%ab")));
                yield twin(TextExpressions.like(text.ours(), pattern.ours(), null), "%s LIKE %s", text, pattern);
            }
            default ->
                twin(
                        Expressions.compare(COMPARISONS.get(comparison), a.ours(), b.ours()),
                        "%s " + COMPARISON_SIGNS.get(comparison) + " %s",
                        a,
                        b);
        };
    }

    private Twin branch(IntFunction<Twin> type, int depth) {
        Twin first = type.apply(depth);
        Twin second = type.apply(depth);
        if (random.nextBoolean()) {
            return call(pick(List.of("COALESCE", "NULLIF")), first, second);
        }
        Twin when = condition(depth);
        Expression ours = Expressions.caseWhen(List.of(when.ours()), List.of(first.ours()), second.ours());
        return twin(ours, "CASE WHEN %s THEN %s ELSE %s END", when, first, second);
    }

    private Twin arithmetic(Twin left, Twin right) {
        return switch (random.nextInt(3)) {
            case 0 -> binary(Operation.ADD, "+", left, right);
            case 1 -> binary(Operation.SUBTRACT, "-", left, right);
            default -> binary(Operation.MULTIPLY, "*", left, right);
        };
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static Twin nonZero(Twin number) {
        return call("NULLIF", number, integer(0));
    }

    private static Twin binary(Operation operation, String sign, Twin left, Twin right) {
        return twin(Expressions.arithmetic(operation, left.ours(), right.ours()), "%s " + sign + " %s", left, right);
    }

    private static Twin cast(Twin value, SqlType type) {
        return twin(Casts.cast(value.ours(), type), "CAST(%s AS " + type + ")", value);
    }

    private static Twin call(String name, Twin... arguments) {
        Expression ours =
                Functions.call(name, Stream.of(arguments).map(Twin::ours).toList());
        return twin(ours, name + "(" + String.join(", ", Collections.nCopies(arguments.length, "%s")) + ")", arguments);
    }

    private static Twin column(int index) {
        return new Twin(
                new ColumnRef(index, SCHEMA.type(index)), SCHEMA.field(index).name());
    }

    private static Twin integer(int value) {
        return twin(Literal.of(value), Integer.toString(value));
    }

    private static Twin string(String value) {
        return new Twin(Literal.of(value), "'" + value + "'");
    }

    private static Twin twin(Expression ours, String format, Twin... operands) {
        return new Twin(
                ours,
                "("
                        + String.format(
                                Locale.ROOT,
                                format,
                                Stream.of(operands).map(Twin::theirs).toArray()) + ")");
    }
}
