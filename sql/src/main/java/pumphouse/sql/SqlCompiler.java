package pumphouse.sql;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import pumphouse.sql.parser.StatementParser;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.planner.ApplicationPlanner;
import pumphouse.sql.syntax.Statement;
import pumphouse.sql.text.SqlText;

/** Turns the texts of an application into a plan. */
public final class SqlCompiler {
    private SqlCompiler() {}

    /**
     * Compiles the texts as one application, in their order.
     *
     * <p>The work is done on a thread of its own, so that how deeply SQL may nest does not depend on the caller's
     * stack. That thread calls {@code environment} while the caller waits; whatever it throws is thrown here.
     *
     * @throws SqlException at the first fault
     */
    public static Plan compile(List<SqlText> texts, Environment environment) {
        return DeepStack.call(() -> ApplicationPlanner.plan(parse(texts), environment));
    }

    /** The options of each reference table that the texts declare, by its name. Only their syntax is checked. */
    public static Map<String, Options> referenceTables(List<SqlText> texts) {
        Map<String, Options> tables = new LinkedHashMap<>();
        for (Statement statement : DeepStack.call(() -> parse(texts))) {
            if (statement instanceof Statement.CreateReference table) {
                tables.put(table.name().value(), table.options());
            }
        }
        return tables;
    }

    private static List<Statement> parse(List<SqlText> texts) {
        List<Statement> statements = new ArrayList<>();
        for (SqlText text : texts) {
            statements.addAll(StatementParser.parse(text));
        }
        return statements;
    }
}
