package pumphouse.sql.planner;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.SqlType;
import pumphouse.sql.expression.Casts;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.expression.Expression.ColumnRef;
import pumphouse.sql.expression.ExpressionException;
import pumphouse.sql.expression.Expressions;
import pumphouse.sql.expression.TimeExpressions;
import pumphouse.sql.expression.Types;
import pumphouse.sql.syntax.Name;
import pumphouse.sql.syntax.Term;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/** Looks up the names in a term and gives it a type. One binder serves all the clauses of a SELECT. */
final class Binder {
    /** The column that a leaf of an expression was bound to, and where it was named. */
    record Origin(QueryColumn column, Span span) {}

    private static final Map<String, SqlType> START_TIMES = Map.of(
            "CURRENT_TIMESTAMP", SqlType.TIMESTAMP,
            "LOCALTIMESTAMP", SqlType.TIMESTAMP,
            "CURRENT_TIME", SqlType.TIME,
            "LOCALTIME", SqlType.TIME,
            "CURRENT_DATE", SqlType.DATE);

    private static final Set<Term.Symbol> ORDERINGS = Set.of(
            Term.Symbol.LESS,
            Term.Symbol.LESS_OR_EQUAL,
            Term.Symbol.GREATER,
            Term.Symbol.GREATER_OR_EQUAL,
            Term.Symbol.BETWEEN);

    private final QueryPlanner queries;
    private final Scope scope;
    private final Windows windows;
    private final Deferrals deferrals;
    private final IdentityHashMap<Expression, Origin> origins;
    private final Function<Term.Reference, Optional<Expression>> fallback;

    Binder(QueryPlanner queries, Scope scope) {
        this(queries, scope, new Windows(List.of(), queries));
    }

    Binder(QueryPlanner queries, Scope scope, Windows windows) {
        this.queries = queries;
        this.scope = scope;
        this.windows = windows;
        deferrals = new Deferrals();
        origins = new IdentityHashMap<>();
        fallback = reference -> Optional.empty();
    }

    private Binder(Binder base, Function<Term.Reference, Optional<Expression>> further) {
        queries = base.queries;
        scope = base.scope;
        windows = base.windows;
        deferrals = base.deferrals;
        origins = base.origins;
        fallback = reference -> base.fallback.apply(reference).or(() -> further.apply(reference));
    }

    /** This binder, with somewhere else to look for a name that is no column. */
    Binder orElse(Function<Term.Reference, Optional<Expression>> further) {
        return new Binder(this, further);
    }

    QueryPlanner queries() {
        return queries;
    }

    Scope scope() {
        return scope;
    }

    Windows windows() {
        return windows;
    }

    Deferrals deferrals() {
        return deferrals;
    }

    /** Null unless {@code value} is the very leaf that a column's name gave. A bare ROWTIME is no such name. */
    @Nullable
    Origin origin(Expression value) {
        return origins.get(value);
    }

    /** A whole expression, which may hold any kind of deferred part. */
    Expression any(Term term) {
        Expression value = bind(term);
        queries.compilation().budget().spend(value, term.span());
        return value;
    }

    /** A whole expression over one row, which may consult tables. */
    Expression ofRow(Term term, String clause) {
        return checkOfRow(any(term), clause);
    }

    Expression checkOfRow(Expression value, String clause) {
        deferrals.forbid(
                value, part -> !(part instanceof Deferred.Existence || part instanceof Deferred.Outer), clause);
        return value;
    }

    /** A whole expression with no deferred part. */
    Expression plain(Term term, String clause) {
        Expression value = any(term);
        deferrals.forbid(value, part -> true, clause);
        return value;
    }

    static Expression condition(Expression value, Term term, String clause) {
        return at(term.span(), () -> Expressions.condition(clause, value));
    }

    /** Blames {@code span} for what an expression builder refuses. */
    static <T> T at(Span span, Supplier<T> builder) {
        try {
            return builder.get();
        } catch (ExpressionException refused) {
            throw refused.at(span);
        }
    }

    /** A part of an expression. */
    Expression bind(Term term) {
        return queries.compilation().budget().descend(term.span(), () -> at(term.span(), () -> build(term)));
    }

    List<Expression> bind(List<Term> terms) {
        List<Expression> values = new ArrayList<>();
        for (Term term : terms) {
            values.add(bind(term));
        }
        return values;
    }

    /** The column's value, as a leaf of its own whose origin is known. */
    Expression use(QueryColumn column, Span span) {
        return column.value().mapLeaves(leaf -> {
            Expression copy = leaf instanceof ColumnRef ref
                    ? new ColumnRef(ref.index(), ref.type())
                    : leaf instanceof Expression.Rowtime ? new Expression.Rowtime() : leaf;
            origins.put(copy, new Origin(column, span));
            return copy;
        });
    }

    /** What a name means in this binder's own scope. */
    Optional<Expression> lookUp(Term.Reference reference) {
        if (reference.parts().size() == 1 && reference.last().is(QueryColumn.ROWTIME) && scope.timed()) {
            return Optional.of(new Expression.Rowtime());
        }
        return Optional.ofNullable(scope.find(reference)).map(column -> {
            queries.compilation().guesses().noteUse(column);
            return use(column, reference.span());
        });
    }

    /** Keeps discovered columns that look like numbers or times from being put in order as text without a word. */
    void checkOrderIsPlain(List<Expression> values) {
        Compilation compilation = queries.compilation();
        List<Origin> named =
                values.stream().map(origins::get).filter(Objects::nonNull).toList();
        String hint = "CAST it to the type that is meant, or declare the column.";
        if (named.size() == values.size() && named.stream().allMatch(each -> Guesses.isNumberAsText(each.column()))) {
            Span span = named.get(0).span();
            throw new SqlException(
                    ErrorCode.TYPE_MISMATCH,
                    span,
                    Wording.excerpt(span) + " is text that holds numbers, which can be put in order in two ways",
                    hint);
        }
        for (Origin each : named) {
            if (compilation.guesses().becameText(each.column())) {
                compilation.warn(
                        ErrorCode.TYPE_MISMATCH,
                        each.span(),
                        Wording.excerpt(each.span()) + " is used as text, so it is put in order letter by letter",
                        hint);
            }
        }
    }

    private Expression build(Term term) {
        if (term instanceof Term.Constant constant) {
            return constant.value();
        } else if (term instanceof Term.Reference reference) {
            return clock(reference)
                    .or(() -> lookUp(reference))
                    .or(() -> fallback.apply(reference))
                    .orElseThrow(() -> scope.unknown(reference));
        } else if (term instanceof Term.Operator operator) {
            List<Expression> operands = bind(operator.operands());
            if (ORDERINGS.contains(operator.symbol())) {
                checkOrderIsPlain(operands);
            }
            return Operators.apply(operator.symbol(), operands);
        } else if (term instanceof Term.Call call) {
            return new Calls(this).bind(call);
        } else if (term instanceof Term.FieldOf field) {
            return new Calls(this).field(field);
        } else if (term instanceof Term.Cast cast) {
            return Casts.cast(bind(cast.operand()), cast.type());
        } else if (term instanceof Term.Case choice) {
            return choice(choice);
        } else if (term instanceof Term.Difference difference) {
            SqlType.Qualifier unit = Types.qualifier(difference.type());
            return TimeExpressions.difference(
                    bind(difference.later()), bind(difference.earlier()), unit.first(), unit.last());
        } else if (term instanceof Term.Periods periods) {
            return periods(periods);
        } else if (term instanceof Term.Membership membership) {
            return Subqueries.bind(membership, this);
        }
        throw term instanceof Term.Cursor
                ? new SqlException(
                        ErrorCode.MISPLACED,
                        term.span(),
                        "A CURSOR can only be the first argument of a table function",
                        "Write FROM TABLE(function(CURSOR(SELECT STREAM ...))).")
                : new SqlException(
                        ErrorCode.UNSUPPORTED,
                        term.span(),
                        "A row of values is not supported here",
                        "Select or compare the values one by one.");
    }

    private Optional<Expression> clock(Term.Reference reference) {
        Name name = reference.last();
        if (reference.parts().size() > 1 || name.isQuoted()) {
            return Optional.empty();
        }
        if (name.is("CURRENT_ROW_TIMESTAMP")) {
            return Optional.of(new Expression.Rowtime());
        }
        SqlType type = START_TIMES.get(name.value());
        if (type == null) {
            return Optional.empty();
        }
        queries.compilation()
                .warn(
                        ErrorCode.FIXED_TIME,
                        name.span(),
                        name + " is fixed when the application first starts, and never advances",
                        "For the time of each row, use ROWTIME.");
        return Optional.of(Casts.cast(new Expression.StartTime(), type));
    }

    private Expression choice(Term.Case choice) {
        List<Expression> conditions = new ArrayList<>();
        for (Term condition : choice.conditions()) {
            conditions.add(condition(bind(condition), condition, "WHEN"));
        }
        List<Expression> results = bind(choice.results());
        return Expressions.caseWhen(conditions, results, choice.otherwise() == null ? null : bind(choice.otherwise()));
    }

    private Expression periods(Term.Periods periods) {
        List<Expression> left = period(periods.left());
        if (periods.relation().equals("CONTAINS") && !(periods.right() instanceof Term.Row)) {
            return TimeExpressions.periodContains(left.get(0), left.get(1), bind(periods.right()));
        }
        List<Expression> right = period(periods.right());
        return TimeExpressions.period(periods.relation(), left.get(0), left.get(1), right.get(0), right.get(1));
    }

    private List<Expression> period(Term term) {
        if (term instanceof Term.Row row && row.values().size() == 2) {
            return bind(row.values());
        }
        throw new SqlException(
                ErrorCode.TYPE_MISMATCH,
                term.span(),
                Wording.excerpt(term.span()) + " is not a period",
                "A period is a start and an end in brackets. To compare values, use = or LIKE.");
    }
}
