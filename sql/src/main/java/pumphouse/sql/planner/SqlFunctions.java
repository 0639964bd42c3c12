package pumphouse.sql.planner;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import pumphouse.rows.SqlType;
import pumphouse.rows.TypeKind;
import pumphouse.sql.Names;
import pumphouse.sql.expression.Casts;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.expression.Expressions;
import pumphouse.sql.plan.Columns;
import pumphouse.sql.syntax.Statement;
import pumphouse.sql.syntax.Statement.CreateFunction;
import pumphouse.sql.syntax.Term;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/** The functions that an application creates. A call becomes the function's body, with the arguments written in. */
final class SqlFunctions {
    private static final int NO_FIT = Integer.MAX_VALUE;

    private final Compilation compilation;
    private final Map<String, List<CreateFunction>> overloads = new LinkedHashMap<>();
    private final IdentityHashMap<CreateFunction, Expression> bodies = new IdentityHashMap<>();
    private final Set<CreateFunction> inProgress = Collections.newSetFromMap(new IdentityHashMap<>());

    SqlFunctions(Compilation compilation, List<Statement> statements) {
        this.compilation = compilation;
        for (Statement statement : statements) {
            if (statement instanceof CreateFunction function) {
                overloads
                        .computeIfAbsent(function.name().value(), first -> new ArrayList<>())
                        .add(function);
            }
        }
    }

    Set<String> names() {
        return overloads.keySet();
    }

    /** Checks a function, whether or not anything calls it. */
    void check(CreateFunction function) {
        body(function, function.name().span());
    }

    /** One that shares its name with a built-in function hides it only for its own number of arguments. */
    boolean answers(Term.Call call, boolean builtIn) {
        return named(call).stream()
                .anyMatch(function -> !builtIn
                        || (function.parameters().size() == call.arguments().size() && !inProgress.contains(function)));
    }

    Expression inline(Term.Call call, List<Expression> arguments) {
        CreateFunction function = choose(call, arguments);
        List<Expression> passed = new ArrayList<>();
        for (Statement.Parameter parameter : function.parameters()) {
            passed.add(Casts.cast(arguments.get(passed.size()), parameter.type()));
        }
        Expression body = body(function, call.span());
        compilation.budget().spend(body, call.span());
        return Columns.replace(body, parameter -> passed.get(parameter.index()));
    }

    private List<CreateFunction> named(Term.Call call) {
        return Names.match(call.name().value(), names()).map(overloads::get).orElse(List.of());
    }

    private CreateFunction choose(Term.Call call, List<Expression> arguments) {
        List<CreateFunction> candidates = named(call);
        compilation.budget().spend(candidates.size(), call.span());
        int least = candidates.stream()
                .mapToInt(function -> distance(function, arguments))
                .min()
                .orElse(NO_FIT);
        List<CreateFunction> best = candidates.stream()
                .filter(function -> distance(function, arguments) == least)
                .toList();
        if (least != NO_FIT && best.size() == 1) {
            return best.get(0);
        }
        String given = types(arguments.stream().map(Expression::type));
        List<String> taken = best.stream()
                .map(function -> types(function.parameters().stream().map(Statement.Parameter::type)))
                .toList();
        throw new SqlException(
                least == NO_FIT ? ErrorCode.TYPE_MISMATCH : ErrorCode.AMBIGUOUS_NAME,
                call.span(),
                least == NO_FIT
                        ? call.name() + " cannot take " + given
                        : "Several functions " + call.name() + " fit " + given + " equally well",
                "It takes " + Wording.list(taken, "or") + ". CAST the arguments if need be.");
    }

    private static String types(Stream<SqlType> types) {
        return types.map(SqlType::toString).collect(Collectors.joining(", ", "(", ")"));
    }

    private static int distance(CreateFunction function, List<Expression> arguments) {
        if (function.parameters().size() != arguments.size()) {
            return NO_FIT;
        }
        int total = 0;
        for (int index = 0; index < arguments.size(); index++) {
            SqlType given = arguments.get(index).type();
            SqlType taken = function.parameters().get(index).type();
            if (!Casts.canAssign(given, taken)) {
                return NO_FIT;
            }
            total += given.equals(taken) ? 0 : distance(given.kind(), taken.kind());
        }
        return total;
    }

    /** The nearest wider number is best, then a narrower one, and last a number read from text. */
    private static int distance(TypeKind given, TypeKind taken) {
        int kinds = TypeKind.values().length;
        if (given.isNumber()) {
            int widening = taken.compareTo(given);
            return widening >= 0 ? 1 + widening : kinds - widening;
        }
        return given.isText() && taken.isNumber() ? 2 * kinds : given == taken ? 1 : 2;
    }

    /** The result, over a row of the parameters. */
    private Expression body(CreateFunction function, Span use) {
        Expression body = bodies.get(function);
        if (body == null) {
            if (!inProgress.add(function)) {
                throw new SqlException(
                        ErrorCode.CYCLE,
                        use,
                        "Function " + function.name() + " calls itself",
                        "A function is one expression, and cannot be recursive.");
            }
            body = bind(function);
            inProgress.remove(function);
            bodies.put(function, body);
        }
        return body;
    }

    private Expression bind(CreateFunction function) {
        ColumnLists.checkDistinct(
                function.parameters().stream().map(Statement.Parameter::name).toList());
        List<QueryColumn> parameters = new ArrayList<>();
        for (Statement.Parameter parameter : function.parameters()) {
            Expression value = new Expression.ColumnRef(parameters.size(), parameter.type());
            parameters.add(QueryColumn.of(
                            parameter.name().value(), value, parameter.name().span())
                    .qualifiedBy(function.name().value()));
        }
        Binder binder = new Binder(new QueryPlanner(compilation), new Scope(parameters, false));
        Expression value = binder.plain(function.body(), "a function");
        if (!Casts.canAssign(value.type(), function.result())) {
            throw new SqlException(
                    ErrorCode.TYPE_MISMATCH,
                    function.body().span(),
                    function.name() + " RETURNS " + function.result() + ", but this is " + value.type(),
                    "CAST the value, or change what the function returns.");
        }
        Expression result = Casts.cast(value, function.result());
        if (!function.strict() || parameters.isEmpty()) {
            return result;
        }
        Expression anyNull = Expressions.or(parameters.stream()
                .map(parameter -> Expressions.isNull(parameter.value()))
                .toList());
        return Expressions.caseWhen(List.of(anyNull), List.of(Expression.Literal.NULL), result);
    }
}
