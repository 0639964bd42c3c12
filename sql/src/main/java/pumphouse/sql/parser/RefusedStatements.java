package pumphouse.sql.parser;

import java.util.Locale;
import java.util.Map;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStream;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.SqlException;

/** Recognises, by their first words, the statements of other dialects, so that they are refused by name. */
final class RefusedStatements {
    private static final String IN_A_PUMP =
            "Rows are inserted by a pump: CREATE PUMP name AS INSERT INTO stream SELECT STREAM ...";
    private static final String EDIT_THE_TEXT = "An application is a list of CREATE statements. Edit those instead.";
    private static final String APPEND_ONLY = "The rows of a stream cannot be changed. Pump new ones into another.";
    private static final String USE_A_SOURCE = "Use CREATE SOURCE to read from outside, and CREATE SINK to write.";

    private static final Map<String, String> HINTS = Map.ofEntries(
            Map.entry("INSERT", IN_A_PUMP),
            Map.entry("VALUES", IN_A_PUMP),
            Map.entry("DROP", EDIT_THE_TEXT),
            Map.entry("ALTER", EDIT_THE_TEXT),
            Map.entry("SET", EDIT_THE_TEXT),
            Map.entry("UPDATE", APPEND_ONLY),
            Map.entry("DELETE", APPEND_ONLY),
            Map.entry("MERGE", APPEND_ONLY),
            Map.entry("TRUNCATE", APPEND_ONLY),
            Map.entry("EXPLAIN", "Run pumphouse check --explain to see the plan."),
            Map.entry("CREATE FOREIGN STREAM", USE_A_SOURCE),
            Map.entry("CREATE FOREIGN TABLE", USE_A_SOURCE),
            Map.entry("CREATE EXTERNAL SCHEMA", USE_A_SOURCE),
            Map.entry("CREATE SERVER", USE_A_SOURCE),
            Map.entry("CREATE SCHEMA", "An application has one space of names. Remove this statement."));
    private static final int LONGEST_OPENING = 3;

    private RefusedStatements() {}

    /** Throws if the statement at the input's position is one of them. Consumes nothing. */
    static void check(TokenStream input, Places places) {
        Token first = input.LT(1);
        int skipped = input.LA(2) == SqlParser.OR && input.LA(3) == SqlParser.REPLACE ? 2 : 0;
        String opening = "";
        for (int length = 1; length <= LONGEST_OPENING; length++) {
            Token last = length == 1 ? first : input.LT(length + skipped);
            opening = (opening + " " + last.getText().toUpperCase(Locale.ROOT)).strip();
            String hint = HINTS.get(opening);
            if (hint != null) {
                String fault = hint.equals(IN_A_PUMP) ? " cannot stand alone" : " is not supported";
                throw new SqlException(ErrorCode.UNSUPPORTED, places.between(first, last), opening + fault, hint);
            }
        }
    }
}
