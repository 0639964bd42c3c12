package pumphouse.api.postgres;

/**
 * A piece of a statement.
 *
 * @param text a word in lower case, a quoted name or a string without its quotes and escapes, or else as written
 */
record Token(Kind kind, String text) {
    static final Token END = new Token(Kind.SYMBOL, "");

    enum Kind {
        WORD,
        QUOTED,
        STRING,
        NUMBER,
        PARAMETER,
        SYMBOL
    }

    /** Whether this is that key word or symbol. */
    boolean is(String expected) {
        return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equals(expected);
    }

    boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED;
    }

    String sql() {
        return switch (kind) {
            case QUOTED -> '"' + text.replace("\"", "\"\"") + '"';
            case STRING -> "'" + text.replace("'", "''") + "'";
            default -> text;
        };
    }
}
