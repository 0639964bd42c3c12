package pumphouse.sql.parser;

import java.util.function.Supplier;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/** Bounds the depth of a syntax tree, so that everything that walks one can recurse. */
final class Nesting {
    static final int DEEPEST = 500;

    /** Operators and joins that follow one another nest too, each in the next. AND, OR, IN and UNION do not. */
    private static final int LONGEST_CHAIN = 2_000;

    private int links;

    static void check(int depth, Span span) {
        if (depth > DEEPEST) {
            throw new SqlException(
                    ErrorCode.LIMIT_EXCEEDED,
                    span,
                    "SQL may be nested at most " + DEEPEST + " levels deep",
                    "Split it into several pumps, with streams between them.");
        }
    }

    /** Builds a chain of {@code length} operators, within whichever chains are being built. */
    <T> T chain(int length, Span span, Supplier<T> builder) {
        links += length;
        if (links > LONGEST_CHAIN) {
            throw new SqlException(
                    ErrorCode.LIMIT_EXCEEDED,
                    span,
                    "At most " + LONGEST_CHAIN + " operators may each apply to the result of the one before",
                    "Put parts of the chain in brackets, as in (a + b) + (c + d).");
        }
        T built = builder.get();
        links -= length;
        return built;
    }
}
