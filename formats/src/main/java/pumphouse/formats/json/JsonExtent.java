package pumphouse.formats.json;

/**
 * Finds where a record ends by its quotes and brackets alone, whether or not it is valid.
 *
 * <p>The scan can be put down and taken up again, so a record that is too long is passed over without being held.
 */
final class JsonExtent {
    /** Further bytes are needed to tell. */
    static final int UNKNOWN = -1;

    enum Outcome {
        BALANCED,
        /** The scan met what no record can hold: a line end in a string, or an opening bracket out of place. */
        FLAWED,
        TOO_DEEP,
        OPEN
    }

    private Outcome outcome = Outcome.OPEN;
    private long depth;
    private boolean inString;
    private boolean escaped;
    private boolean mayOpen;

    /** Starts a scan inside {@code levels} brackets. */
    void start(int levels) {
        resume((long) levels << 3 | (levels == 0 ? 1 : 0));
    }

    long suspend() {
        return depth << 3 | (inString ? 4 : 0) | (escaped ? 2 : 0) | (mayOpen ? 1 : 0);
    }

    void resume(long suspended) {
        depth = suspended >>> 3;
        inString = (suspended & 4) != 0;
        escaped = (suspended & 2) != 0;
        mayOpen = (suspended & 1) != 0;
    }

    Outcome outcome() {
        return outcome;
    }

    /** Returns the position after the last bracket, at the flaw, or at {@code limit}, as {@link #outcome} tells. */
    int scan(byte[] bytes, int from, int limit, long deepest) {
        for (int position = from; position < limit; position++) {
            byte next = bytes[position];
            if (inString) {
                if (next == '\n') {
                    return stop(Outcome.FLAWED, position);
                }
                inString = escaped || next != '"';
                escaped = !escaped && next == '\\';
            } else if (next == '{' || next == '[') {
                if (!mayOpen || ++depth > deepest) {
                    return stop(mayOpen ? Outcome.TOO_DEEP : Outcome.FLAWED, position);
                }
                mayOpen = next == '[';
            } else if ((next == '}' || next == ']') && --depth == 0) {
                return stop(Outcome.BALANCED, position + 1);
            } else if (!JsonTokens.isBlank(next)) {
                inString = next == '"';
                mayOpen = next == ':' || next == ',';
            }
        }
        return stop(Outcome.OPEN, limit);
    }

    /**
     * Where a broken record gives way to the next: at a line that does not continue it, or at a closing bracket that
     * the start of a record follows.
     *
     * @param flaw where it is known to be broken; after that its quotes are not trusted
     * @param indent the blanks before its first byte
     */
    static int endOfBroken(byte[] bytes, int from, int flaw, int limit, int indent) {
        int depth = 0;
        boolean inString = false;
        // Whether it is laid out over lines, so that an indented object may be part of it.
        boolean spread = false;
        for (int position = from; position < limit; position++) {
            byte next = bytes[position];
            if (next == '\n') {
                int first = JsonTokens.skipBlanks(bytes, position, limit);
                if (first == limit) {
                    return UNKNOWN;
                }
                int nextIndent = indentBefore(bytes, position, first);
                boolean continues = "\"}],".indexOf(bytes[first]) >= 0 && depth > 0;
                byte last = bytes[JsonTokens.trimEnd(bytes, from, position) - 1];
                spread |= last == '{' || last == '[';
                if (nextIndent < indent || (nextIndent == indent && !continues) || (!spread && bytes[first] == '{')) {
                    return position;
                }
                inString = false;
                position = first - 1;
            } else if (next == '}' && position >= flaw && position + 1 < limit && bytes[position + 1] == '{') {
                return position + 1;
            } else if (inString) {
                inString = next != '"';
                position += next == '\\' && bytes[position + 1] != '\n' ? 1 : 0;
            } else if (next == '"') {
                inString = true;
            } else if (next == '{' || next == '[') {
                depth++;
            } else if ((next == '}' || next == ']') && --depth <= 0) {
                int after = skipSeparators(bytes, position + 1, limit);
                if (after < limit && "\n{]".indexOf(bytes[after]) >= 0) {
                    return position + 1;
                }
            }
        }
        return UNKNOWN;
    }

    /** Where text that starts with no bracket ends: with its line, or with its element of an array. */
    static int endOfBare(byte[] bytes, int from, int limit, boolean inArray) {
        boolean inString = false;
        for (int position = from; position < limit; position++) {
            byte next = bytes[position];
            if (next == '\n' || (inArray && !inString && (next == ',' || next == ']'))) {
                return position;
            }
            inString ^= next == '"';
            position += next == '\\' && bytes[position + 1] != '\n' ? 1 : 0;
        }
        return UNKNOWN;
    }

    /** How many blanks, up to a point, directly precede {@code position}. */
    static int indentBefore(byte[] bytes, int floor, int position) {
        int start = position;
        while (start > floor && position - start < 64 && (bytes[start - 1] == ' ' || bytes[start - 1] == '\t')) {
            start--;
        }
        return position - start;
    }

    private static int skipSeparators(byte[] bytes, int from, int limit) {
        int position = from;
        while (position < limit && " \t\r,".indexOf(bytes[position]) >= 0) {
            position++;
        }
        return position;
    }

    private int stop(Outcome reason, int position) {
        outcome = reason;
        return position;
    }
}
