package pumphouse.sql.syntax;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.SqlType;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.text.Span;

/** An expression as it was written. */
public sealed interface Term {
    Span span();

    /** A literal. */
    record Constant(Expression.Literal value, Span span) implements Term {}

    /** A name, after any that qualify it. */
    record Reference(List<Name> parts, Span span) implements Term {
        public Name last() {
            return parts.get(parts.size() - 1);
        }
    }

    /** An operator, with its operands in the order that they are written. */
    record Operator(Symbol symbol, List<Term> operands, Span span) implements Term {}

    /** {@code CAST} or {@code ::}. */
    record Cast(Term operand, SqlType type, Span span) implements Term {}

    /** {@code (later - earlier) MINUTE}. */
    record Difference(Term later, Term earlier, SqlType type, Span span) implements Term {}

    /** A CASE. One with an operand has had it compared in each condition. */
    record Case(
            List<Term> conditions,
            List<Term> results,
            @Nullable Term otherwise,
            Span span) implements Term {}

    /** Values in brackets: a row of VALUES, or a period. */
    record Row(List<Term> values, Span span) implements Term {}

    /** A relation between periods, such as {@code STRICTLY PRECEDES}. */
    record Periods(String relation, Term left, Term right, Span span) implements Term {}

    /** A field of the record that a log parser returns. */
    record FieldOf(Call record, Name field, Span span) implements Term {}

    /** {@code EXISTS (query)}, or with an {@code operand}, {@code operand IN (query)}. */
    record Membership(@Nullable Term operand, Query query, Span span) implements Term {}

    /** The stream that a table function reads. */
    record Cursor(Query query, Span span) implements Term {}

    /**
     * A call of any kind of function.
     *
     * @param form the keywords between the arguments, such as {@code FROM FOR}; empty where there are only commas
     * @param word the argument that is a keyword: the unit of FLOOR, CEIL and EXTRACT, or the side of TRIM
     */
    record Call(
            Name name,
            List<Term> arguments,
            String form,
            @Nullable Name word,
            Modifiers modifiers,
            Span span) implements Term {
        /** The name of a built-in function is the same in any case, quoted or not. */
        public String function() {
            return name.value().toUpperCase(Locale.ROOT);
        }
    }

    /** What only an aggregate or analytic function may have. {@code star} is that of {@code COUNT(*)}. */
    record Modifiers(
            boolean star,
            boolean distinct,
            boolean ignoreNulls,
            boolean fromLast,
            @Nullable Term filter,
            @Nullable Window over) {
        public static final Modifiers NONE = new Modifiers(false, false, false, false, null, null);
    }

    /** AND, OR and IN take any number of operands. */
    enum Symbol {
        OR,
        AND,
        NOT,
        EQUAL,
        NOT_EQUAL,
        LESS,
        LESS_OR_EQUAL,
        GREATER,
        GREATER_OR_EQUAL,
        IS_NULL,
        IS_UNKNOWN,
        IS_TRUE,
        IS_FALSE,
        IS_DISTINCT,
        BETWEEN,
        IN,
        LIKE,
        SIMILAR,
        CONCATENATE,
        ADD,
        SUBTRACT,
        MULTIPLY,
        DIVIDE,
        REMAINDER,
        NEGATE,
        PLUS,
        AT_TIME_ZONE
    }
}
