package pumphouse.runtime.script;

import pumphouse.sql.text.Span;

/** A case did not go as its script says. The message starts with the script's file and line, and is ready to print. */
public final class ScriptFailure extends RuntimeException {
    private final String message;

    ScriptFailure(Span where, String problem) {
        message = where.text().name() + ":" + where.line() + ": " + problem;
    }

    static ScriptFailure mismatch(Span where, String problem, String expected, String actual) {
        return new ScriptFailure(
                where,
                problem + "\n  expected: " + expected + "\n  actual:   " + actual.replace("\n", "\n            "));
    }

    @Override
    public String getMessage() {
        return message;
    }
}
