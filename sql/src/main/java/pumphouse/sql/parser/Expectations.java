package pumphouse.sql.parser;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.NoViableAltException;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.ATNConfig;
import org.antlr.v4.runtime.atn.ATNState;
import org.antlr.v4.runtime.misc.IntervalSet;
import pumphouse.sql.text.SqlException;

/**
 * Notes what the parser would have accepted at each token, and at the first fault throws the error that says so. The
 * fault alone does not tell: by then the parser has passed over every optional clause.
 */
final class Expectations extends BailErrorStrategy {
    private static final IntervalSet ALIASES = firstTokens(SqlParser.RULE_bareAlias);
    private static final IntervalSet NAMES = firstTokens(SqlParser.RULE_name);
    private static final IntervalSet VALUES = firstTokens(SqlParser.RULE_primary);
    private static final IntervalSet OPERATORS = firstTokens(SqlParser.RULE_test)
            .or(firstTokens(SqlParser.RULE_suffix))
            .or(firstTokens(SqlParser.RULE_qualifier))
            .or(firstTokens(SqlParser.RULE_over))
            .or(new IntervalSet(SqlParser.FILTER, SqlParser.AND, SqlParser.OR, SqlParser.DOT, SqlParser.CONCATENATE))
            .or(IntervalSet.of(SqlParser.PLUS, SqlParser.PERCENT));

    private static final Map<Integer, String> DESCRIPTIONS = Map.of(
            SqlParser.STRING, SyntaxErrors.TEXT,
            SqlParser.UNICODE_STRING, SyntaxErrors.TEXT,
            SqlParser.INTEGER, "a number",
            SqlParser.DECIMAL, "a number",
            SqlParser.FLOATING, "a number",
            SqlParser.OPEN_QUERY, "a query in brackets",
            SqlParser.COMPARISON, "a comparison",
            Token.EOF, "';'");

    private final SyntaxErrors errors;
    private final Map<Integer, Set<String>> expectedAt = new HashMap<>();

    Expectations(SyntaxErrors errors) {
        this.errors = errors;
    }

    private static IntervalSet firstTokens(int rule) {
        return SqlParser._ATN.nextTokens(SqlParser._ATN.ruleToStartState[rule]);
    }

    @Override
    public void sync(Parser parser) {
        ATNState state = parser.getATN().states.get(parser.getState());
        IntervalSet next = parser.getATN().nextTokens(state);
        if (!continuesValue(state.ruleIndex, next)) {
            note(parser.getCurrentToken(), next);
        }
    }

    /** Any operator may follow a value, and a size may follow a type. To list them would bury what is missing. */
    private static boolean continuesValue(int rule, IntervalSet next) {
        if (rule == SqlParser.RULE_type || rule == SqlParser.RULE_qualifier || rule == SqlParser.RULE_string) {
            return next.contains(Token.EPSILON);
        }
        boolean ofExpression = rule >= SqlParser.RULE_expression && rule <= SqlParser.RULE_primary;
        return ofExpression && next.subtract(OPERATORS).equals(IntervalSet.of(Token.EPSILON));
    }

    @Override
    public Token recoverInline(Parser parser) {
        throw fail(parser, parser.getCurrentToken(), parser.getExpectedTokens());
    }

    @Override
    public void reportError(Parser parser, RecognitionException fault) {
        IntervalSet expected = fault.getExpectedTokens();
        if (fault instanceof NoViableAltException noWay
                && !noWay.getStartToken().equals(noWay.getOffendingToken())) {
            expected = new IntervalSet();
            for (ATNConfig way : noWay.getDeadEndConfigs()) {
                expected.addAll(parser.getATN().nextTokens(way.state));
            }
        }
        throw fail(parser, fault.getOffendingToken(), expected);
    }

    private SqlException fail(Parser parser, Token found, IntervalSet expected) {
        note(found, expected);
        int index = found.getTokenIndex();
        return errors.at(
                found,
                parser.getContext(),
                expectedAt.getOrDefault(index, Set.of()),
                expectedAt.getOrDefault(index - 1, Set.of()));
    }

    private void note(Token at, IntervalSet types) {
        Set<String> words = expectedAt.computeIfAbsent(at.getTokenIndex(), index -> new LinkedHashSet<>());
        IntervalSet rest = types;
        if (holds(rest, VALUES)) {
            words.add(SyntaxErrors.A_VALUE);
            rest = rest.subtract(VALUES).subtract(new IntervalSet(SqlParser.NOT, SqlParser.PLUS, SqlParser.MINUS));
        } else if (holds(rest, ALIASES)) {
            words.add(SyntaxErrors.A_NAME);
            rest = rest.subtract(holds(rest, NAMES) ? NAMES : ALIASES);
        } else if (rest.contains(SqlParser.WORD)) {
            words.add("a type");
            rest = rest.subtract(new IntervalSet(SqlParser.WORD, SqlParser.TIME, SqlParser.INTERVAL));
        }
        if (holds(rest, firstTokens(SqlParser.RULE_test))) {
            rest = rest.subtract(OPERATORS);
        }
        for (int type : rest.toList()) {
            if (type != Token.EPSILON) {
                words.add(DESCRIPTIONS.getOrDefault(type, SqlParser.VOCABULARY.getDisplayName(type)));
            }
        }
    }

    private static boolean holds(IntervalSet all, IntervalSet part) {
        return part.subtract(all).isNil();
    }
}
