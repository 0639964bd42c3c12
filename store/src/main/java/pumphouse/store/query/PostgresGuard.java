package pumphouse.store.query;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Parser;
import pumphouse.store.Store;

/**
 * Refuses what a read-only transaction on PostgreSQL would let through: commands other than queries, and functions that
 * act on something. The server's own catalog says which those are, so the functions of extensions are covered too. Behind
 * this stands the readers' role, which may only select.
 */
final class PostgresGuard {
    private static final Set<String> FIRST_WORDS = Set.of("select", "with", "values", "table", "show");
    /** A function that is not volatile has promised to change nothing, but these few read by a name given as text. */
    private static final String ACTING_FUNCTIONS = """
            SELECT proname FROM pg_catalog.pg_proc
            WHERE (provolatile = 'v' OR proname ~ '_to_xml|^pg_config$|^pg_stat_get_(backend_)?activity$|^crosstab|^connectby$')
              AND 'internal'::regtype <> ALL (proargtypes::oid[])
              AND proname !~ '^(random|random_normal|clock_timestamp|timeofday|gen_random_uuid|pg_sleep|pg_is_in_recovery)$'
              AND proname !~ '^pg_(\\w+_size|partition_\\w+)$'""";
    /** Readers have rights in the first, for the sake of history and snapshot. The second shows each other's statements. */
    private static final Set<String> PRIVATE_NAMES = Set.of(Store.INTERNAL_SCHEMA, "pg_stat_activity");

    private volatile @Nullable Set<String> actingFunctions;

    void check(Connection connection, String sql) throws SQLException {
        // The driver would run each of several statements, so it is the driver's count that matters.
        if (Parser.parseJdbcSql(sql, true, false, true, false, false).size() > 1) {
            throw QueryException.notOneStatement();
        }
        List<Token> tokens = Token.allOf(sql);
        checkCommand(connection, sql, tokens);
        Set<String> acting = actingFunctions(connection);
        for (int index = 0; index < tokens.size(); index++) {
            Token token = tokens.get(index);
            Token before = tokens.get(Math.max(0, index - 1));
            Token after = tokens.get(Math.min(tokens.size() - 1, index + 1));
            // The field notation (x).f calls f(x).
            boolean isCall = after.is("(") || before.is(".");
            if (PRIVATE_NAMES.contains(token.name()) || (isCall && acting.contains(token.name()))) {
                throw QueryException.forbidden(token.name());
            } else if (token.is("{") || token.kind() == Token.Kind.UNFINISHED) {
                throw new QueryException(QueryException.SYNTAX, "syntax error at character " + (token.start() + 1));
            } else if (token.kind() == Token.Kind.QUOTED_NAME
                    && sql.regionMatches(true, token.start() - 2, "u&", 0, 2)) {
                throw QueryException.forbidden("a name written in Unicode escapes");
            }
        }
    }

    private static void checkCommand(Connection connection, String sql, List<Token> tokens) throws SQLException {
        List<String> words = tokens.stream()
                .filter(token -> token.kind() == Token.Kind.WORD)
                .map(Token::name)
                .dropWhile(word -> word.matches("explain|analy[sz]e|verbose"))
                .limit(1)
                .toList();
        if (words.isEmpty()) {
            throw QueryException.notOneStatement();
        } else if (!FIRST_WORDS.contains(words.get(0))) {
            // The server parses it without running it, so that a typing mistake is reported as one.
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
                statement.getParameterMetaData();
            }
            throw QueryException.writes();
        }
    }

    private Set<String> actingFunctions(Connection connection) throws SQLException {
        Set<String> names = actingFunctions;
        if (names == null) {
            names = new HashSet<>();
            try (Statement statement = connection.createStatement();
                    ResultSet rows = statement.executeQuery(ACTING_FUNCTIONS)) {
                while (rows.next()) {
                    names.add(rows.getString(1));
                }
            }
            actingFunctions = names;
        }
        return names;
    }
}
