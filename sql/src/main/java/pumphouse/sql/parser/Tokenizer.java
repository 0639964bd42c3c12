package pumphouse.sql.parser;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a text into tokens, and settles what the parser would otherwise need a long look ahead for: which words are
 * keywords, and which brackets hold a query. A token's start and stop are {@code String} indexes.
 */
final class Tokenizer {
    static final Map<String, Integer> KEYWORDS = new HashMap<>();
    private static final Set<Integer> QUERY_STARTS = Set.of(SqlParser.SELECT, SqlParser.VALUES, SqlParser.WITH);
    private static final Set<Integer> AFTER_QUERY = Set.of(
            SqlParser.CLOSE, SqlParser.UNION, SqlParser.INTERSECT, SqlParser.EXCEPT, SqlParser.ORDER, SqlParser.LIMIT);
    private static final Set<String> PLURAL_UNITS = Set.of("YEARS", "MONTHS", "DAYS", "HOURS", "MINUTES", "SECONDS");

    static {
        for (int type = 1; type <= SqlParser.VOCABULARY.getMaxTokenType(); type++) {
            if (isKeyword(type)) {
                KEYWORDS.put(SqlParser.VOCABULARY.getSymbolicName(type), type);
            }
        }
    }

    private final Places places;
    private final List<CommonToken> tokens = new ArrayList<>();
    private final Deque<CommonToken> openBrackets = new ArrayDeque<>();
    private @Nullable CommonToken lastClosed;

    private Tokenizer(Places places) {
        this.places = places;
    }

    static boolean isKeyword(int type) {
        return type >= SqlParser.AFTER && type <= SqlParser.ZONE;
    }

    /** The tokens of the text, of which the last is EOF. */
    static List<CommonToken> tokenize(Places places) {
        String content = places.text().content();
        SqlLexer lexer = new SqlLexer(CharStreams.fromString(content));
        Tokenizer tokenizer = new Tokenizer(places);
        int codePoints = 0;
        int index = 0;
        CommonToken token;
        do {
            token = (CommonToken) lexer.nextToken();
            String text = token.getType() == Token.EOF ? "" : token.getText();
            index = content.offsetByCodePoints(index, token.getStartIndex() - codePoints);
            codePoints = token.getStartIndex();
            token.setText(text);
            token.setStartIndex(index);
            token.setStopIndex(index + text.length() - 1);
            tokenizer.add(token);
        } while (token.getType() != Token.EOF);
        return tokenizer.tokens;
    }

    private void add(CommonToken token) {
        if (token.getType() == SqlParser.WORD && typeBack(1) != SqlParser.DOT) {
            token.setType(wordType(token.getText().toUpperCase(Locale.ROOT)));
        }
        token.setTokenIndex(tokens.size());
        int type = token.getType();
        if (QUERY_STARTS.contains(type) && typeBack(1) == SqlParser.OPEN) {
            tokens.get(tokens.size() - 1).setType(SqlParser.OPEN_QUERY);
        } else if (AFTER_QUERY.contains(type) && typeBack(1) == SqlParser.CLOSE) {
            markBracketAroundQuery();
        }
        if (type == SqlParser.OPEN) {
            openBrackets.push(token);
            Nesting.check(openBrackets.size(), places.of(token));
        } else if (type == SqlParser.CLOSE) {
            lastClosed = openBrackets.poll();
        } else if (type == SqlParser.SEMICOLON) {
            openBrackets.clear();
        }
        tokens.add(token);
    }

    /** In {@code ((SELECT ...) UNION ...)} the outer bracket holds a query too; in {@code ((SELECT ...) a JOIN} not. */
    private void markBracketAroundQuery() {
        CommonToken outer = openBrackets.peek();
        if (outer != null
                && lastClosed != null
                && lastClosed.getType() == SqlParser.OPEN_QUERY
                && lastClosed.getTokenIndex() == outer.getTokenIndex() + 1) {
            outer.setType(SqlParser.OPEN_QUERY);
        }
    }

    /** A plural such as MINUTES is a unit only where nothing else could stand, so that it remains a free name. */
    private int wordType(String word) {
        boolean afterValue = typeBack(1) == SqlParser.STRING || typeBack(1) == SqlParser.INTEGER;
        boolean signed = typeBack(2) == SqlParser.PLUS || typeBack(2) == SqlParser.MINUS;
        boolean unit = typeBack(1) == SqlParser.TO || (afterValue && typeBack(signed ? 3 : 2) == SqlParser.INTERVAL);
        String keyword = unit && PLURAL_UNITS.contains(word) ? word.substring(0, word.length() - 1) : word;
        return KEYWORDS.getOrDefault(keyword, SqlParser.WORD);
    }

    private int typeBack(int distance) {
        return distance > tokens.size()
                ? Token.INVALID_TYPE
                : tokens.get(tokens.size() - distance).getType();
    }
}
