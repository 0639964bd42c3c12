package pumphouse.engine.expression.library;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.expression.Expression.Literal;

/** The literals of an IN list. */
public final class ValueSet {
    private final long[] sortedWords;
    private final Set<Object> objects = new HashSet<>();

    public ValueSet(List<Expression> literals) {
        LongStream.Builder words = LongStream.builder();
        for (Expression literal : literals) {
            Object value = requireNonNull(((Literal) literal).value());
            if (value instanceof Long word) {
                words.add(literal.type().kind().isFloating() ? key(Double.longBitsToDouble(word)) : word);
            } else {
                objects.add(key(value));
            }
        }
        sortedWords = words.build().sorted().toArray();
    }

    public boolean contains(long value) {
        return Arrays.binarySearch(sortedWords, value) >= 0;
    }

    public boolean contains(double value) {
        return contains(key(value));
    }

    public boolean contains(boolean value) {
        return contains(value ? 1L : 0L);
    }

    public boolean contains(Object value) {
        return objects.contains(key(value));
    }

    private static long key(double value) {
        return Double.doubleToRawLongBits(value + 0.0);
    }

    private static Object key(Object value) {
        return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
    }
}
