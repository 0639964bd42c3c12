package pumphouse.sql;

import java.util.List;
import java.util.stream.Collectors;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.text.Diagnostic;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;
import pumphouse.sql.text.SqlText;

/** Compiles test SQL against a few standing declarations. */
final class Compilations {
    static final String DECLARATIONS = """
            CREATE STREAM s (k VARCHAR(8), n INTEGER, d DECIMAL(5,2), t TIMESTAMP);
            CREATE STREAM u (k VARCHAR(8), m BIGINT);
            CREATE REFERENCE TABLE r (k VARCHAR(8), v INTEGER);
            CREATE STREAM o (k VARCHAR(8), n BIGINT);
            """;
    static final String PUMP = "CREATE PUMP p AS INSERT INTO o ";

    private Compilations() {}

    static Plan compile(String sql) {
        return compile(sql, Environment.NONE);
    }

    static Plan compile(String sql, Environment environment) {
        return SqlCompiler.compile(
                List.of(new SqlText("declarations.sql", DECLARATIONS), new SqlText("app.sql", sql)), environment);
    }

    static Diagnostic refusal(String sql) {
        return refusal(sql, Environment.NONE);
    }

    static Diagnostic refusal(String sql, Environment environment) {
        try {
            compile(sql, environment);
        } catch (SqlException refused) {
            return refused.diagnostic();
        }
        throw new AssertionError("compiled: " + sql);
    }

    static String blamed(Diagnostic diagnostic) {
        Span span = diagnostic.span();
        return span.text().content().substring(span.start(), span.end());
    }

    /** The steps of pump P, as {@link Explain} shows them. */
    static String steps(Plan plan) {
        return Explain.of(plan)
                .lines()
                .dropWhile(line -> !line.equals("  PUMP P"))
                .skip(1)
                .takeWhile(line -> line.startsWith("    "))
                .map(line -> line.substring(4) + "\n")
                .collect(Collectors.joining());
    }
}
