package pumphouse.definitions.template;

import java.util.function.Supplier;
import pumphouse.definitions.document.Faults;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/** Bounds the work of one definition, so that values which refer to each other end in an error and not in a hang. */
public final class Budget {
    private static final int MOST_STEPS = 100_000;
    private static final int LONGEST_CHAIN = 100;
    private static final int MOST_CHARACTERS = 16_000_000;

    private int steps;
    private int depth;
    private long characters;

    /** Runs one step of evaluation, which may hold further steps. */
    <T> T step(Span span, Supplier<T> work) {
        if (++steps > MOST_STEPS) {
            throw exceeded(span, "The definition takes more than " + MOST_STEPS + " steps to evaluate");
        }
        if (depth >= LONGEST_CHAIN) {
            throw exceeded(
                    span, "This value refers to itself, or passes through more than " + LONGEST_CHAIN + " others");
        }
        depth++;
        try {
            return work.get();
        } finally {
            depth--;
        }
    }

    /** Accounts for text that is about to be read or made. */
    public void spend(Span span, long length) {
        characters += length;
        if (characters > MOST_CHARACTERS) {
            throw exceeded(span, "The definition expands to more than " + MOST_CHARACTERS + " characters");
        }
    }

    private static SqlException exceeded(Span span, String message) {
        return Faults.of(
                ErrorCode.LIMIT_EXCEEDED,
                span,
                message,
                "Look for aliases, variables or conditions that repeat each other.");
    }
}
