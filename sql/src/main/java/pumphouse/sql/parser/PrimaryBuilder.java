package pumphouse.sql.parser;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.SqlType;
import pumphouse.sql.syntax.Name;
import pumphouse.sql.syntax.Query;
import pumphouse.sql.syntax.Term;
import pumphouse.sql.syntax.Term.Modifiers;
import pumphouse.sql.syntax.Term.Symbol;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/** Makes the syntax tree of an operand: a literal, a name, a call, a CASE, or something in brackets. */
final class PrimaryBuilder extends SqlBaseVisitor<Term> {
    private final Places places;
    private final TermBuilder terms;
    private final QueryBuilder queries;
    private final Literals literals;

    PrimaryBuilder(Places places, TermBuilder terms, QueryBuilder queries) {
        this.places = places;
        this.terms = terms;
        this.queries = queries;
        literals = new Literals(places);
    }

    @Override
    public Term visitPlainLiteral(SqlParser.PlainLiteralContext rule) {
        return literals.plain(rule);
    }

    @Override
    public Term visitDatetimeLiteral(SqlParser.DatetimeLiteralContext rule) {
        return TimeLiterals.datetime(
                places.name(rule), Places.unquote(rule.STRING().getText()), places.of(rule));
    }

    @Override
    public Term visitIntervalLiteral(SqlParser.IntervalLiteralContext rule) {
        String text = rule.STRING() == null
                ? rule.INTEGER().getText()
                : Places.unquote(rule.STRING().getText());
        return TimeLiterals.interval(text, rule.MINUS() != null, TypeNames.interval(rule.qualifier()), places.of(rule));
    }

    @Override
    public Term visitReference(SqlParser.ReferenceContext rule) {
        return new Term.Reference(places.names(rule.name()), places.of(rule));
    }

    @Override
    public Term visitBrackets(SqlParser.BracketsContext rule) {
        List<Term> values = terms.all(rule.expressions().expression());
        Term inner = values.size() == 1 ? values.get(0) : new Term.Row(values, places.of(rule));
        if (rule.qualifier() == null) {
            return inner;
        }
        if (inner instanceof Term.Operator minus && minus.symbol() == Symbol.SUBTRACT) {
            SqlType type = TypeNames.interval(rule.qualifier());
            return new Term.Difference(minus.operands().get(0), minus.operands().get(1), type, places.of(rule));
        }
        throw new SqlException(
                ErrorCode.SYNTAX,
                places.of(rule.qualifier()),
                "A unit can only follow the difference of two times, as in (t2 - t1) MINUTE",
                "If it is meant as a name, put AS before it.");
    }

    @Override
    public Term visitCase(SqlParser.CaseContext rule) {
        Term operand = terms.optional(rule.operand);
        List<Term> conditions = new ArrayList<>();
        List<Term> results = new ArrayList<>();
        for (SqlParser.BranchContext branch : rule.branch()) {
            List<Term> values = new ArrayList<>(terms.all(branch.expressions().expression()));
            Span span = places.of(branch.expressions());
            if (operand == null) {
                conditions.add(values.size() == 1 ? values.get(0) : new Term.Row(List.copyOf(values), span));
            } else {
                values.add(0, operand);
                conditions.add(
                        new Term.Operator(values.size() == 2 ? Symbol.EQUAL : Symbol.IN, List.copyOf(values), span));
            }
            results.add(terms.visit(branch.expression()));
        }
        return new Term.Case(
                List.copyOf(conditions), List.copyOf(results), terms.optional(rule.otherwise), places.of(rule));
    }

    @Override
    public Term visitCast(SqlParser.CastContext rule) {
        return new Term.Cast(terms.visit(rule.expression()), new TypeNames(places).type(rule.type()), places.of(rule));
    }

    @Override
    public Term visitExtract(SqlParser.ExtractContext rule) {
        return special(rule, List.of(terms.visit(rule.expression())), places.name(rule.name()));
    }

    @Override
    public Term visitPosition(SqlParser.PositionContext rule) {
        return special(rule, List.of(terms.visit(rule.concatenation()), terms.visit(rule.expression())), null);
    }

    /** The text comes first in the tree, and then the character to trim, if one is given. */
    @Override
    public Term visitTrim(SqlParser.TrimContext rule) {
        List<Term> arguments = new ArrayList<>(terms.all(rule.expression()));
        if (rule.COMMA() == null) {
            Collections.reverse(arguments);
        }
        return special(rule, List.copyOf(arguments), rule.side == null ? null : places.name(rule.side));
    }

    private Term special(ParserRuleContext rule, List<Term> arguments, @Nullable Name word) {
        return new Term.Call(places.name(rule), arguments, "", word, Modifiers.NONE, places.of(rule));
    }

    @Override
    public Term visitNestedQuery(SqlParser.NestedQueryContext rule) {
        String word = rule.functionName() == null ? "" : places.name(rule).value();
        Query query = queries.query(rule.subquery().query());
        return switch (word) {
            case "EXISTS" -> new Term.Membership(null, query, places.of(rule));
            case "CURSOR" -> new Term.Cursor(query, places.of(rule));
            default ->
                throw new SqlException(
                        ErrorCode.UNSUPPORTED,
                        places.of(rule),
                        "A subquery is not supported as a value",
                        "Join it in FROM, test it with IN or EXISTS, or pass it to a table function in CURSOR(...).");
        };
    }

    @Override
    public Term visitCall(SqlParser.CallContext rule) {
        SqlParser.ArgumentsContext list = rule.arguments();
        List<Term> arguments = list == null ? List.of() : terms.all(list.expression());
        Name name = places.name(rule);
        if (name.is("PERIOD") || name.is("ROW")) {
            return new Term.Row(arguments, places.of(rule));
        }
        Name unit = list == null || list.name() == null ? null : places.name(list.name());
        Term.Call call = new Term.Call(name, arguments, form(list), unit, modifiers(rule), places.of(rule));
        return rule.name() == null ? call : new Term.FieldOf(call, places.name(rule.name()), places.of(rule));
    }

    private String form(SqlParser.@Nullable ArgumentsContext list) {
        if (list == null || list.separator().stream().allMatch(separator -> separator.COMMA() != null)) {
            return "";
        }
        return list.separator().stream()
                .map(separator -> places.name(separator).value())
                .collect(Collectors.joining(" "));
    }

    private Modifiers modifiers(SqlParser.CallContext rule) {
        SqlParser.ArgumentsContext list = rule.arguments();
        SqlParser.OverContext over = rule.over();
        SqlParser.NullRuleContext nulls = over == null || over.nullRule() == null ? rule.nullRule() : over.nullRule();
        return new Modifiers(
                list != null && list.STAR() != null,
                list != null && list.quantifier() != null && list.quantifier().DISTINCT() != null,
                nulls != null && nulls.IGNORE() != null,
                over != null && over.LAST() != null,
                rule.filter() == null ? null : terms.visit(rule.filter().expression()),
                over == null || over.window() == null ? null : queries.window(over.window()));
    }
}
