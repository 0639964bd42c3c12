package pumphouse.sql.expression;

import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.SqlType;

/** A typed scalar expression over one row. Two expressions that are equal compute the same. */
public sealed interface Expression {
    SqlType type();

    /** The operands, if any. */
    default List<Expression> arguments() {
        return List.of();
    }

    /** A constant, in the form of {@link pumphouse.rows.Column#get}. */
    record Literal(SqlType type, @Nullable Object value) implements Expression {}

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

    /** An operator or function, applied to arguments that already have the types that it takes. */
    record Call(Operation operation, List<Expression> arguments, SqlType type) implements Expression {
        public Call {
            arguments = List.copyOf(arguments);
        }
    }
}
