package pumphouse.sql.parser;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStream;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;
import pumphouse.sql.syntax.Statement;
import pumphouse.sql.text.SqlText;

/** Reads the statements of a text. */
public final class StatementParser {
    private StatementParser() {}

    /** Throws {@link SqlException} at the first fault. Text that nests deeply needs a deep stack. */
    public static List<Statement> parse(SqlText text) {
        Places places = new Places(text);
        List<CommonToken> tokens = Tokenizer.tokenize(places);
        CommonTokenStream input = new CommonTokenStream(new ListTokenSource(tokens));
        StatementBuilder builder = new StatementBuilder(places);
        List<Statement> statements = new ArrayList<>();
        while (input.LA(1) != Token.EOF) {
            if (input.LA(1) == SqlParser.SEMICOLON) {
                input.consume();
            } else if (input.LA(1) == SqlParser.SELECT || input.LA(1) == SqlParser.WITH) {
                statements.add(builder.result(parseOne(SqlParser::result, input, tokens, places)));
            } else {
                RefusedStatements.check(input, places);
                statements.add(builder.statement(parseOne(SqlParser::statement, input, tokens, places)));
            }
        }
        return statements;
    }

    /** Tries ANTLR's quick mode first. Only a statement that fails is read again, in the exact mode. */
    private static <T> T parseOne(
            Function<SqlParser, T> rule, TokenStream input, List<CommonToken> tokens, Places places) {
        int start = input.index();
        try {
            SqlParser quick = new BoundedParser(input, places, PredictionMode.SLL);
            quick.setErrorHandler(new BailErrorStrategy());
            return rule.apply(quick);
        } catch (ParseCancellationException failed) {
            input.seek(start);
            SqlParser exact = new BoundedParser(input, places, PredictionMode.LL);
            exact.setErrorHandler(new Expectations(new SyntaxErrors(places, tokens)));
            return rule.apply(exact);
        }
    }

    /** Counts the nesting of expressions, since CASE nests with no bracket for the tokenizer to count. */
    private static final class BoundedParser extends SqlParser {
        private final Places places;
        private int depth = -1;

        BoundedParser(TokenStream input, Places places, PredictionMode mode) {
            super(input);
            this.places = places;
            removeErrorListeners();
            getInterpreter().setPredictionMode(mode);
        }

        @Override
        public void enterRule(ParserRuleContext context, int state, int rule) {
            super.enterRule(context, state, rule);
            if (rule == RULE_expression) {
                Nesting.check(++depth, places.of(context.getStart()));
            }
        }

        @Override
        public void exitRule() {
            if (getContext().getRuleIndex() == RULE_expression) {
                depth--;
            }
            super.exitRule();
        }
    }
}
