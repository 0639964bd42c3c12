package pumphouse.runtime.script;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pumphouse.sql.text.SqlText;

/** A script that is wrong must fail, and say where. Scripts that are right are in {@link SqlScriptsTest}. */
class ScriptFailuresTest {
    private static final String SQL = """
            CREATE STREAM a (n INTEGER, t VARCHAR);
            CREATE STREAM b (n INTEGER, t VARCHAR);
            CREATE PUMP p AS INSERT INTO b SELECT STREAM 12 / n, t FROM a;
            """;

    @Test
    void showsExpectedBesideActual() {
        assertThatThrownBy(() -> run("!at 10:00 put a (4, 'x'), (6, NULL)\n!expect b\n  (3, 'x')\n  (2, 'y')"))
                .hasMessage("""
                        t.sqltest:7: wrong row in B: column T differs
                          expected: (2, 'y')
                          actual:   (2, NULL) at 2000-01-01 10:00:00.000""");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            !expect b (1, 'x')                                     | t.sqltest:4: wrong row in B: there is none yet
            !put a (4, 'x');!expect b nothing                      | t.sqltest:5: B has rows that nothing expects
            !put a (4, 'x');!expect b (3)                          | it has 2 columns, not 1
            !put a (4, '3');!expect b (3, 3)                       | column T differs
            !put a (4, 'x');!expect b ('3', 'x')                   | column N differs
            !put a (4, 'x');!expect b (3, 'x') at 00:00:01         | its ROWTIME differs
            !put a (4, 'x'), (4, 'x');!expect b (3, *);!end;!expect b (3, *) | t.sqltest:5: B has rows that nothing
            !expect b nothing;!put a (4, 'x')                      | t.sqltest:4: B has rows that nothing expects
            !put a (0, 'x')                                        | error_stream has rows that nothing expects
            !put a (0, 'x');!error 'Parse error'                   | actual:   'Division by zero'
            !put a (0, 'x');!error 'Division by zero' pump q       | t.sqltest:5: error_stream does not have
            !error 'Parse error'                                   | actual:   nothing
            !refused SYNTAX                                        | t.sqltest:4: the compiler did not say
            CREATE STRAEM c;!refused SYNTAX at 4:1                 | t.sqltest:4:8: SYNTAX
            !warning UNSUPPORTED                                   | actual:   nothing
            !eval 1 + 1 => 3                                       | actual:   2 INTEGER
            !eval 1 + 1 => 2 BIGINT                                | actual:   2 INTEGER
            !eval 1 / 0 => NULL                                    | actual:   error 'Division by zero'
            !eval 1 => error 'Division by zero'                    | actual:   1 INTEGER
            !eval EXP(1) => ~2.71                                  | expected: ~2.71
            !eval 1 + nope => 2                                    | t.sqltest:4:11: UNKNOWN_COLUMN
            !put b (1, 'x')                                        | t.sqltest:4:6: UNKNOWN_STREAM
            !expect c nothing                                      | t.sqltest:4:9: UNKNOWN_STREAM
            !put a shard=1 (1, 'x')                                | There is no shard 1
            !put a (1)                                             | Expected one value for each of [N, T]
            !at 10:00;!at 09:00                                    | t.sqltest:5:5: INVALID_SCRIPT: The clock cannot go back
            !at 25:00                                              | There is no such time
            !end;!put a (1, 'x')                                   | Only expectations may follow !end
            !expect b (1, 'x                                       | This quote is never closed
            !restart now                                           | Expected the end of the directive
            !expcet b nothing                                      | There is no directive called expcet
            """)
    void fails(String lines, String message) {
        assertThatThrownBy(() -> run(lines.replace(";!", "\n!"))).hasMessageContaining(message);
    }

    private static void run(String lines) throws IOException {
        Script.parse(new SqlText("t.sqltest", SQL + lines), Path.of("")).get(0).run(List.of());
    }
}
