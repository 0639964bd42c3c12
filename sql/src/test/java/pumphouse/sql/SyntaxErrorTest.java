package pumphouse.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static pumphouse.sql.Compilations.PUMP;
import static pumphouse.sql.Compilations.blamed;
import static pumphouse.sql.Compilations.refusal;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pumphouse.sql.text.Diagnostic;
import pumphouse.sql.text.ErrorCode;

class SyntaxErrorTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            CRATE STREAM x (a INT)                | CRATE  | Unexpected CRATE  | Did you mean CREATE?
            CREATE STREM x (a INT)                | STREM  | Unexpected STREM  | Did you mean STREAM?
            CREATE STREAM x (a, b INT)            | ,      | Unexpected ','    | Expected a type or AS.
            CREATE STREAM x (a INT b INT)         | b      | Unexpected b      | Expected ')', ',', NOT, NULL, PATH or PRIMARY.
            CREATE STREAM x (a INT,)              | )      | Unexpected ')'    | Remove the comma before it. Expected a name.
            CREATE STREAM x (from INT)            | from   | Unexpected from   | It is a reserved word: as a name, write "from". Expected a name.
            CREATE STREAM x (a INT) CREATE VIEW   | CREATE | Unexpected CREATE | End the statement before it with a semicolon. Expected ';' or DESCRIPTION.
            CREATE STREAM x (a INT) /* open       | /* open | This comment is never closed | End it with */.
            CREATE STREAM "x (a INT)              | "      | This quoted name is never closed | End it with " on the same line.
            CREATE STREAM ${Name} (a INT)         | $      | Unexpected $      | Was a placeholder left unfilled?
            CREATE STREAM “x” (a INT)             | “      | Unexpected curly quote | Type a straight one: ' or ".
            CREATE PUMP p INSERT INTO o           | INSERT | Unexpected INSERT | Expected AS, DESCRIPTION, STARTED or STOPPED.
            """)
    void inAStatement(String sql, String place, String message, String hint) {
        assertRefused(sql, place, message, hint);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT k, n FORM s                    | FORM   | Unexpected FORM   | Did you mean FROM?
            SELECT k, n FROM s WHER n > 1         | WHER   | Unexpected WHER   | Did you mean WHERE?
            SELECT k, n FROM s WHERE n >          | >      | The text ends too soon, after '>' | Expected an expression.
            SELECT k, n FROM s WHERE n == 1       | =      | Unexpected '='    | Compare with a single =. Expected an expression.
            SELECT k, n FROM s WHERE n NOT 3      | 3      | Unexpected 3      | Expected BETWEEN, IN, LIKE or SIMILAR.
            SELECT k, n FROM s WHERE k = 'a       | '      | This text is never closed | End it with '. Within text, write a quote as ''.
            SELECT k, (n + 1 FROM s               | FROM   | Unexpected FROM   | Expected ',' or ')'.
            SELECT k, CASE WHEN TRUE THEN 2 FROM s | FROM  | Unexpected FROM   | Expected ELSE, END or WHEN.
            SELECT k, CAST(n INT) FROM s          | INT    | Unexpected INT    | Expected AS.
            SELECT k, n FROM s GROUP k            | k      | Unexpected k      | Expected BY.
            SELECT k, SUM(n) OVER (ROWS 2) FROM s | )      | Unexpected ')'    | Expected FOLLOWING or PRECEDING.
            SELECT k, 1 FROM s WINDOWED BY STAGGER (PARTITION BY k, RANGE INTERVAL '1' HOUR) | INTERVAL | Unexpected INTERVAL | Remove the comma before RANGE. Expected ',' or RANGE.
            SELECT k, n FROM s STEP(s.ROWTIME BY 1) | STEP | STEP(...) cannot stand in FROM, which lists streams and tables | To cut a stream into windows, put it in GROUP BY.
            """)
    void inAQuery(String query, String place, String message, String hint) {
        assertRefused(PUMP + query, place, message, hint);
    }

    @Test
    void theReportHasTheFileTheLineACaretAndAHint() {
        assertThat(refusal("-- 😀 totals\n" + PUMP + "\nSELECT '😀', nn FROM s").render())
                .isEqualTo("""
                        app.sql:3:13: UNKNOWN_COLUMN: S has no column nn
                          3 | SELECT '😀', nn FROM s
                            |             ^^
                          hint: The columns here are K, N, D, T and ROWTIME.""");
    }

    @Test
    void aControlCharacterIsNamedAndNeverEchoed() {
        assertThat(refusal("CREATE \u001b[2J").render()).contains("U+001B").doesNotContain("\u001b");
    }

    private static void assertRefused(String sql, String place, String message, String hint) {
        Diagnostic error = refusal(sql);
        assertThat(List.of(error.code(), blamed(error), error.message(), error.hint()))
                .containsExactly(ErrorCode.SYNTAX, place, message, hint);
    }
}
