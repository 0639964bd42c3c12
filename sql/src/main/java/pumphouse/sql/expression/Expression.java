package pumphouse.sql.expression;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.SqlType;
import pumphouse.rows.TimeField;
import pumphouse.sql.text.ErrorCode;

/** A typed scalar expression over one row. Two expressions that are equal compute the same. */
public sealed interface Expression {
    SqlType type();

    /** The operands, if any. */
    default List<Expression> arguments() {
        return List.of();
    }

    /** This expression with each leaf replaced by one of the same type. */
    default Expression mapLeaves(UnaryOperator<Expression> replacement) {
        return replacement.apply(this);
    }

    /** Whether {@code test} holds for this expression or for any part of it. */
    default boolean contains(Predicate<Expression> test) {
        if (test.test(this)) {
            return true;
        }
        for (Expression argument : arguments()) {
            if (argument.contains(test)) {
                return true;
            }
        }
        return false;
    }

    /** Whether every row gives the same value. */
    default boolean isConstant() {
        return this instanceof Literal || this instanceof StartTime;
    }

    /** This expression as SQL, for people to read. {@code columnName} spells the input column of an index. */
    default String toSql(IntFunction<String> columnName) {
        return new ExpressionText(columnName).of(this);
    }

    /** A constant, in the form of {@link pumphouse.rows.Column#get}. */
    record Literal(SqlType type, @Nullable Object value) implements Expression {
        public static final Literal NULL = new Literal(SqlType.NULL, null);

        public static Literal of(boolean value) {
            return new Literal(SqlType.BOOLEAN, value ? 1L : 0L);
        }

        /** An INTEGER, or a BIGINT if it is too large. */
        public static Literal of(long value) {
            return new Literal(value == (int) value ? SqlType.INTEGER : SqlType.BIGINT, value);
        }

        public static Literal of(double value) {
            return new Literal(SqlType.DOUBLE, Double.doubleToRawLongBits(value));
        }

        public static Literal of(String value) {
            return new Literal(SqlType.varchar(Math.max(1, value.codePointCount(0, value.length()))), value);
        }

        public static Literal interval(long count, TimeField unit) {
            return new Literal(SqlType.interval(unit, unit), count * unit.size());
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Literal literal
                    && type.equals(literal.type)
                    && Objects.deepEquals(value, literal.value);
        }

        @Override
        public int hashCode() {
            return value instanceof byte[] bytes ? Arrays.hashCode(bytes) : Objects.hashCode(value);
        }
    }

    /** A column of the input row. */
    record ColumnRef(int index, SqlType type) implements Expression {}

    /** The ROWTIME of the input row. */
    record Rowtime() implements Expression {
        @Override
        public SqlType type() {
            return SqlType.TIMESTAMP;
        }
    }

    /** The time at which the application first started. */
    record StartTime() implements Expression {
        @Override
        public SqlType type() {
            return SqlType.TIMESTAMP;
        }
    }

    /**
     * An operator or function, applied to arguments that already have the types that it takes.
     *
     * <p>Its size and depth are bounded, so any code may walk it by recursion. The size counts a shared part each time
     * it is used, since nested forms such as BETWEEN double it at each level.
     */
    final class Call implements Expression {
        private static final int MAX_SIZE = 200_000;
        private static final int MAX_DEPTH = 1_600;

        private final Operation operation;
        private final List<Expression> arguments;
        private final SqlType type;
        private final int size;
        private final int depth;
        private final boolean constant;
        private final int hash;

        public Call(Operation operation, List<Expression> arguments, SqlType type) {
            long parts = 1;
            int deepest = 0;
            boolean allConstant = true;
            for (Expression argument : arguments) {
                parts += argument instanceof Call call ? call.size : 1;
                deepest = Math.max(deepest, argument instanceof Call call ? call.depth : 0);
                allConstant &= argument.isConstant();
            }
            if (parts > MAX_SIZE || deepest >= MAX_DEPTH) {
                throw new ExpressionException(
                        ErrorCode.LIMIT_EXCEEDED,
                        "This expression has more than "
                                + (parts > MAX_SIZE ? MAX_SIZE + " parts" : MAX_DEPTH + " levels"),
                        "Compute a part of it in another pump.");
            }
            this.operation = operation;
            this.arguments = List.copyOf(arguments);
            this.type = type;
            size = (int) parts;
            depth = deepest + 1;
            constant = allConstant;
            hash = 31 * this.arguments.hashCode() + operation.name().hashCode();
        }

        static Call of(Operation operation, SqlType type, Expression... arguments) {
            return new Call(operation, List.of(arguments), type);
        }

        public Operation operation() {
            return operation;
        }

        @Override
        public List<Expression> arguments() {
            return arguments;
        }

        @Override
        public SqlType type() {
            return type;
        }

        @Override
        public boolean isConstant() {
            return constant;
        }

        @Override
        public Expression mapLeaves(UnaryOperator<Expression> replacement) {
            List<Expression> mapped = new ArrayList<>(arguments.size());
            for (Expression argument : arguments) {
                mapped.add(argument.mapLeaves(replacement));
            }
            return new Call(operation, mapped, type);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return this == other
                    || (other instanceof Call call
                            && hash == call.hash
                            && operation == call.operation
                            && type.equals(call.type)
                            && arguments.equals(call.arguments));
        }

        @Override
        public int hashCode() {
            return hash;
        }

        @Override
        public String toString() {
            return toSql(index -> "$" + index);
        }
    }
}
