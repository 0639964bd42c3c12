package pumphouse.sql.parser;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.ParseTree;
import org.jspecify.annotations.Nullable;
import pumphouse.sql.syntax.Term;
import pumphouse.sql.syntax.Term.Symbol;
import pumphouse.sql.text.Span;

/** Makes the syntax tree of an expression: its operators here, and what they apply to in {@link PrimaryBuilder}. */
final class TermBuilder extends SqlBaseVisitor<Term> {
    private static final Map<String, Symbol> SYMBOLS = Map.ofEntries(
            Map.entry("||", Symbol.CONCATENATE),
            Map.entry("+", Symbol.ADD),
            Map.entry("-", Symbol.SUBTRACT),
            Map.entry("*", Symbol.MULTIPLY),
            Map.entry("/", Symbol.DIVIDE),
            Map.entry("%", Symbol.REMAINDER),
            Map.entry("=", Symbol.EQUAL),
            Map.entry("<>", Symbol.NOT_EQUAL),
            Map.entry("!=", Symbol.NOT_EQUAL),
            Map.entry("<", Symbol.LESS),
            Map.entry("<=", Symbol.LESS_OR_EQUAL),
            Map.entry(">", Symbol.GREATER),
            Map.entry(">=", Symbol.GREATER_OR_EQUAL));

    private final Places places;
    private final Nesting nesting;
    private final QueryBuilder queries;
    private final PrimaryBuilder primaries;

    TermBuilder(Places places, Nesting nesting, QueryBuilder queries) {
        this.places = places;
        this.nesting = nesting;
        this.queries = queries;
        primaries = new PrimaryBuilder(places, this, queries);
    }

    @Nullable
    Term optional(@Nullable ParseTree rule) {
        return rule == null ? null : visit(rule);
    }

    List<Term> all(List<? extends ParseTree> rules) {
        List<Term> terms = new ArrayList<>();
        for (ParseTree rule : rules) {
            terms.add(visit(rule));
        }
        return List.copyOf(terms);
    }

    @Override
    public Term visitExpression(SqlParser.ExpressionContext rule) {
        return connective(Symbol.OR, rule, rule.conjunction());
    }

    @Override
    public Term visitConjunction(SqlParser.ConjunctionContext rule) {
        return connective(Symbol.AND, rule, rule.negation());
    }

    private Term connective(Symbol symbol, ParserRuleContext rule, List<? extends ParseTree> operands) {
        return operands.size() == 1
                ? visit(operands.get(0))
                : new Term.Operator(symbol, all(operands), places.of(rule));
    }

    @Override
    public Term visitNegation(SqlParser.NegationContext rule) {
        return nesting.chain(rule.getChildCount() - 1, places.of(rule), () -> {
            Term term = visit(rule.concatenation());
            for (SqlParser.TestContext test : rule.test()) {
                Span span = places.between(rule.concatenation().getStart(), test.getStop());
                term = test(term, test, span);
                term = test.getToken(SqlParser.NOT, 0) == null ? term : operator(Symbol.NOT, span, term);
            }
            for (int count = rule.NOT().size(); count > 0; count--) {
                term = operator(Symbol.NOT, places.of(rule), term);
            }
            return term;
        });
    }

    /** The test without its NOT. */
    private Term test(Term left, SqlParser.TestContext rule, Span span) {
        List<Term> operands = new ArrayList<>(List.of(left));
        operands.addAll(all(rule.getRuleContexts(SqlParser.ConcatenationContext.class)));
        Symbol symbol;
        if (rule instanceof SqlParser.InContext in) {
            if (in.subquery() != null) {
                return new Term.Membership(left, queries.query(in.subquery().query()), span);
            }
            operands.addAll(all(in.expressions().expression()));
            symbol = Symbol.IN;
        } else if (rule instanceof SqlParser.PeriodContext period) {
            return periods(left, period, operands.get(1), span);
        } else if (rule instanceof SqlParser.IsValueContext is) {
            symbol = Symbol.valueOf("IS_" + places.name(is.value).value());
        } else if (rule instanceof SqlParser.LikeContext like) {
            symbol = like.LIKE() == null ? Symbol.SIMILAR : Symbol.LIKE;
        } else if (rule instanceof SqlParser.ComparisonContext) {
            symbol = symbol(rule.getChild(0));
        } else {
            symbol = rule instanceof SqlParser.BetweenContext ? Symbol.BETWEEN : Symbol.IS_DISTINCT;
        }
        return new Term.Operator(symbol, List.copyOf(operands), span);
    }

    /** Relations chain: {@code a PRECEDES b PRECEDES c} says two things of {@code b}. */
    private Term periods(Term left, SqlParser.PeriodContext rule, Term right, Span span) {
        String manner = rule.manner == null ? "" : places.name(rule.manner).value() + " ";
        String relation = manner + places.name(rule.relation).value();
        Term last = left instanceof Term.Operator chain && chain.symbol() == Symbol.AND
                ? chain.operands().get(1)
                : left;
        return last instanceof Term.Periods earlier
                ? operator(Symbol.AND, span, left, new Term.Periods(relation, earlier.right(), right, span))
                : new Term.Periods(relation, left, right, span);
    }

    @Override
    public Term visitConcatenation(SqlParser.ConcatenationContext rule) {
        return fromTheLeft(rule);
    }

    @Override
    public Term visitSum(SqlParser.SumContext rule) {
        return fromTheLeft(rule);
    }

    @Override
    public Term visitProduct(SqlParser.ProductContext rule) {
        return fromTheLeft(rule);
    }

    /** Folds a rule whose children are operands with an operator between each two. */
    private Term fromTheLeft(ParserRuleContext rule) {
        if (rule.getChildCount() == 1) {
            return visit(rule.getChild(0));
        }
        return nesting.chain(rule.getChildCount() / 2, places.of(rule), () -> {
            Term term = visit(rule.getChild(0));
            for (int child = 1; child < rule.getChildCount(); child += 2) {
                ParserRuleContext right = (ParserRuleContext) rule.getChild(child + 1);
                Span span = places.between(rule.getStart(), right.getStop());
                term = operator(symbol(rule.getChild(child)), span, term, visit(right));
            }
            return term;
        });
    }

    @Override
    public Term visitFactor(SqlParser.FactorContext rule) {
        return nesting.chain(rule.getChildCount() - 1, places.of(rule), () -> {
            int minuses = rule.MINUS().size();
            Term term;
            if (minuses > 0
                    && rule.suffix().isEmpty()
                    && rule.primary() instanceof SqlParser.PlainLiteralContext literal
                    && literal.number() != null) {
                // The least number of each type has no positive counterpart to negate.
                term = Literals.number("-" + literal.getText(), places.of(rule));
                minuses--;
            } else {
                term = primaries.visit(rule.primary());
            }
            for (SqlParser.SuffixContext suffix : rule.suffix()) {
                Span span = places.between(rule.primary().getStart(), suffix.getStop());
                term = suffix.type() == null
                        ? operator(Symbol.AT_TIME_ZONE, span, term, primaries.visit(suffix.primary()))
                        : new Term.Cast(term, new TypeNames(places).type(suffix.type()), span);
            }
            if (!rule.PLUS().isEmpty()) {
                term = operator(Symbol.PLUS, places.of(rule), term);
            }
            for (; minuses > 0; minuses--) {
                term = operator(Symbol.NEGATE, places.of(rule), term);
            }
            return term;
        });
    }

    private static Symbol symbol(ParseTree token) {
        return requireNonNull(SYMBOLS.get(token.getText()));
    }

    static Term operator(Symbol symbol, Span span, Term... operands) {
        return new Term.Operator(symbol, List.of(operands), span);
    }
}
