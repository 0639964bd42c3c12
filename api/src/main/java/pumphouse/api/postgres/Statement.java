package pumphouse.api.postgres;

import java.util.List;

/**
 * One statement: as it was written, and as tokens. One with no tokens is the empty query.
 *
 * @param offset how many code points come before it in the client's text
 */
record Statement(String text, int offset, List<Token> tokens) {
    static final Statement EMPTY = new Statement("", 0, List.of());

    private static final int MOST_PARAMETERS = 65_535;

    /** {@link Token#END} outside the statement. */
    Token at(int index) {
        return index >= 0 && index < tokens.size() ? tokens.get(index) : Token.END;
    }

    /** The highest n of its {@code $n}. */
    int parameterCount() {
        int count = 0;
        for (Token token : tokens) {
            if (token.kind() == Token.Kind.PARAMETER) {
                count = Math.max(count, numberOf(token));
            }
        }
        return count;
    }

    static int numberOf(Token parameter) {
        String text = parameter.text();
        int number = text.length() > 6 ? 0 : Integer.parseInt(text.substring(1));
        if (number < 1 || number > MOST_PARAMETERS) {
            throw new PgException(PgException.UNKNOWN_PARAMETER, "Parameters go from $1 to $" + MOST_PARAMETERS);
        }
        return number;
    }
}
