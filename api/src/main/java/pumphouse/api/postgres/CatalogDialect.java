package pumphouse.api.postgres;

import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import pumphouse.api.postgres.Token.Kind;
import pumphouse.store.Dialect;

/** Rewrites the PostgreSQL of a catalog query where DuckDB reads it otherwise, or not at all. */
final class CatalogDialect {
    private static final int MOST_TOKENS = 20_000;
    private static final Set<String> ALIAS_TYPES = Set.of("regclass", "regtype", "regnamespace", "regproc");
    private static final Set<String> USERS_OF_SETTINGS =
            Set.of("pg_settings", "current_setting", "version", "pg_backend_pid");

    private final Statement statement;
    private final List<String> output = new ArrayList<>();
    private int position;

    private CatalogDialect(Statement statement) {
        this.statement = statement;
    }

    /** {@code settings} are the session's, which go with the statement as its {@code pg_settings}. */
    static String translate(Statement statement, Map<String, String> settings) {
        if (statement.tokens().size() > MOST_TOKENS) {
            throw new PgException(PgException.LIMIT, "A query of the catalog may have " + MOST_TOKENS + " tokens");
        }
        CatalogDialect dialect = new CatalogDialect(unqualified(statement));
        if (statement.tokens().stream().anyMatch(token -> USERS_OF_SETTINGS.contains(token.text()))) {
            dialect.define(settings);
        }
        while (dialect.position < dialect.statement.tokens().size()) {
            dialect.step();
        }
        return String.join(" ", dialect.output);
    }

    /** The catalog's own objects come first on the search path, and DuckDB keeps these two schemas' names for itself. */
    private static Statement unqualified(Statement statement) {
        List<Token> tokens = new ArrayList<>();
        int index = 0;
        while (index < statement.tokens().size()) {
            Token token = statement.at(index++);
            String schema = token.isName() && statement.at(index).is(".") ? token.text() : "";
            if (schema.equals("pg_catalog")
                    || (schema.equals("information_schema")
                            && statement.at(index + 2).is("("))) {
                index++;
            } else {
                tokens.add(schema.equals("information_schema") ? new Token(Kind.WORD, "information") : token);
            }
        }
        return new Statement(statement.text(), statement.offset(), tokens);
    }

    private void define(Map<String, String> settings) {
        String rows = settings.entrySet().stream()
                .map(entry -> "(" + Dialect.literal(Variables.spelling(entry.getKey())) + ", "
                        + Dialect.literal(entry.getValue()) + ")")
                .collect(Collectors.joining(", "));
        boolean hasWith = at(0).is("with");
        boolean isRecursive = hasWith && at(1).is("recursive");
        position = isRecursive ? 2 : hasWith ? 1 : 0;
        output.add(isRecursive ? "WITH RECURSIVE" : "WITH");
        output.add("known_settings(setting_name, setting_value) AS (VALUES " + rows + "),");
        output.add("pg_settings(name, setting) AS (FROM known_settings)" + (hasWith ? "," : ""));
    }

    private void step() {
        Token token = at(0);
        if (token.is("operator") && at(1).is("(") && at(3).is(")")) {
            replace(4, at(2).sql());
        } else if (token.is("collate")) {
            position += 2;
        } else if (token.is("pg_get_keywords") && at(1).is("(")) {
            replace(3, "known_keywords");
        } else if (token.is("::") && isAliasType(at(1))) {
            castToAlias();
        } else if (token.is("cast") && isConstant(at(2)) && at(3).is("as") && isAliasType(at(4))) {
            replace(6, "to_" + at(4).text() + "(" + at(2).sql() + ")");
        } else if (token.kind() == Kind.STRING && token.text().matches("\\{[^:{]*}")) {
            replace(1, list(token.text()));
        } else {
            replace(1, token.sql());
        }
    }

    /** A constant names an object and gives its id. Anything else is an id and gives a name, unless it goes on to oid. */
    private void castToAlias() {
        String type = at(1).text();
        Token next = at(2).is("::") ? at(3) : Token.END;
        boolean givesId = next.is("oid") || (isConstant(at(-1)) && !next.is("text"));
        String function = givesId ? "to_" + type : type + "_name";
        output.add(startOfOperand(), function + "(");
        replace(2, ")");
    }

    /** Of a dotted name, a constant, a call or a bracket, with any casts after it. */
    private int startOfOperand() {
        int depth = 0;
        for (int start = output.size() - 1; start > 0; start--) {
            String piece = output.get(start);
            String before = output.get(start - 1);
            depth += piece.equals(")") ? 1 : piece.endsWith("(") ? -1 : 0;
            boolean isCall =
                    piece.equals("(") && before.matches("(?!(select|where|and|or|not|when|then|else|on)$)\\w+");
            if (depth == 0 && !isCall && !piece.matches("\\.|::") && !before.matches("\\.|::")) {
                return start;
            }
        }
        return 0;
    }

    private static String list(String array) {
        return ((List<?>) TextValues.read(PgType.withOid(PgType.TEXT.arrayOid()), array, ZoneOffset.UTC))
                .stream()
                        .map(item -> item instanceof String text
                                ? text.matches("\\d+") ? text : Dialect.literal(text)
                                : "NULL")
                        .collect(Collectors.joining(", ", "[", "]"));
    }

    private static boolean isAliasType(Token token) {
        return token.kind() == Kind.WORD && ALIAS_TYPES.contains(token.text());
    }

    private static boolean isConstant(Token token) {
        return token.kind() == Kind.STRING || token.kind() == Kind.PARAMETER;
    }

    private Token at(int distance) {
        return statement.at(position + distance);
    }

    private void replace(int tokenCount, String text) {
        position += tokenCount;
        output.add(text);
    }
}
