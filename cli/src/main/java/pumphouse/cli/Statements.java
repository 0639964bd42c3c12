package pumphouse.cli;

import java.util.ArrayList;
import java.util.List;
import pumphouse.store.query.Token;

/** Divides lines of SQL into statements, at the semicolons that are outside strings, names and comments. */
public final class Statements {
    private final StringBuilder pending = new StringBuilder();

    /** Returns the statements that this line ends. */
    public List<String> add(String line) {
        pending.append(line).append('\n');
        List<String> ended = new ArrayList<>();
        if (line.contains(";")) {
            int start = -1;
            int done = 0;
            for (Token token : Token.allOf(pending.toString())) {
                if (token.is(";")) {
                    if (start >= 0) {
                        ended.add(pending.substring(start, token.start()));
                    }
                    start = -1;
                    done = token.end();
                } else if (start < 0) {
                    start = token.start();
                }
            }
            pending.delete(0, done);
        }
        return ended;
    }

    /** Whether a statement has begun and not ended. */
    public boolean isUnderWay() {
        return !Token.allOf(pending.toString()).isEmpty();
    }

    public String takeRest() {
        String rest = pending.toString();
        pending.setLength(0);
        return rest;
    }
}
