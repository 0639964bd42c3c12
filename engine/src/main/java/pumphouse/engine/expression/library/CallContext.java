package pumphouse.engine.expression.library;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import pumphouse.rows.RowException;
import pumphouse.rows.SqlType;
import pumphouse.rows.TypeKind;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.expression.Expression.Call;
import pumphouse.sql.expression.Types;
import pumphouse.sql.expression.notation.WordText;

/**
 * What a method may need to know beside the values of its arguments.
 *
 * @param first the type of the first argument, as {@code second} is of the second; NULL where there is none
 * @param smallest the least word of the result's type, as {@code largest} is the greatest
 */
public record CallContext(SqlType result, SqlType first, SqlType second, long smallest, long largest, long startTime) {
    public static CallContext of(Call call, long startTime) {
        List<Expression> arguments = call.arguments();
        long largest = Types.largest(call.type());
        boolean symmetric = call.type().kind() == TypeKind.DECIMAL && largest != Long.MAX_VALUE;
        return new CallContext(
                call.type(),
                arguments.isEmpty() ? SqlType.NULL : arguments.get(0).type(),
                arguments.size() < 2 ? SqlType.NULL : arguments.get(1).type(),
                symmetric ? -largest : -largest - 1,
                largest,
                startTime);
    }

    /** The word, if it is a value of the result's type. */
    long checked(long word) {
        if (word < smallest || word > largest) {
            throw overflow(WordText.of(result, word));
        }
        return word;
    }

    /** The word of the result's type that is nearest to {@code value}. */
    long checked(BigDecimal value, RoundingMode rounding) {
        BigInteger word = value.setScale(result.scale(), rounding).unscaledValue();
        if (word.bitLength() >= Long.SIZE) {
            throw overflow(value.toPlainString());
        }
        return checked(word.longValue());
    }

    /** The value with the precision of the result's type, REAL or DOUBLE. It may have become infinite. */
    double narrowed(double value) {
        return result.kind() == TypeKind.REAL ? (float) value : value;
    }

    RowException overflow(String value) {
        return new RowException(RowException.Kind.OVERFLOW, value + " does not fit " + result);
    }
}
