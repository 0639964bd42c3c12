package pumphouse.sql.planner;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import pumphouse.sql.Environment;
import pumphouse.sql.plan.Budget;
import pumphouse.sql.syntax.Statement;
import pumphouse.sql.text.Diagnostic;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Span;

/** What every part of the planner shares during one compilation. */
final class Compilation {
    private final Set<Diagnostic> warnings = new LinkedHashSet<>();
    private final Budget budget = new Budget();
    private final Guesses guesses;
    private final Declarations declarations;
    private final Catalog catalog;
    private final SqlFunctions functions;

    Compilation(List<Statement> statements, Environment environment, Guesses guesses) {
        this.guesses = guesses;
        declarations = new Declarations(statements, warnings::add);
        catalog = new Catalog(this, declarations, environment);
        functions = new SqlFunctions(this, declarations.inForce());
    }

    Declarations declarations() {
        return declarations;
    }

    Catalog catalog() {
        return catalog;
    }

    SqlFunctions functions() {
        return functions;
    }

    Guesses guesses() {
        return guesses;
    }

    Budget budget() {
        return budget;
    }

    void warn(ErrorCode code, Span span, String message, String hint) {
        warnings.add(new Diagnostic(code, span, message, hint));
    }

    List<Diagnostic> warnings() {
        return List.copyOf(warnings);
    }
}
