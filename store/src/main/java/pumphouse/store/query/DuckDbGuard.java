package pumphouse.store.query;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Set;
import pumphouse.store.Store;

/**
 * Judges a statement by the tree that DuckDB's own parser makes of it. The store's locks stand behind this: it has no
 * access to files, and its settings cannot be changed.
 */
final class DuckDbGuard {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Set<String> QUERY_NODES = words("SELECT_NODE SET_OPERATION_NODE RECURSIVE_CTE_NODE CTE_NODE");
    /** The others read files, run SQL that is given as text, or work the store. */
    private static final Set<String> TABLE_FUNCTIONS = words("""
            range generate_series unnest repeat repeat_row json_each json_tree pg_timezone_names icu_calendar_names
            duckdb_columns duckdb_constraints duckdb_functions duckdb_indexes duckdb_keywords duckdb_schemas
            duckdb_sequences duckdb_tables duckdb_types duckdb_views pragma_version""");

    private static final Set<String> FORBIDDEN_FUNCTIONS =
            words("json_serialize_plan nextval setval setseed sleep_ms pg_sleep write_log");
    /** Each makes one value of any size that is asked for, outside the store's count of memory. */
    private static final Set<String> AMPLIFIERS =
            words("repeat lpad rpad range generate_series list_resize array_resize bitstring");

    private static final int LARGEST_AMPLIFICATION = 100_000;

    private DuckDbGuard() {}

    static void check(Connection connection, String sql) throws SQLException {
        JsonNode tree = parse(connection, withoutExplain(sql));
        if (tree.path("error").asBoolean()) {
            throw tree.path("error_type").asText().equals("parser")
                    ? new QueryException(
                            QueryException.SYNTAX, tree.path("error_message").asText())
                    : QueryException.writes();
        }
        if (tree.path("statements").size() != 1) {
            throw QueryException.notOneStatement();
        }
        visit(tree);
    }

    /** The parser gives a tree only for a query, so that of EXPLAIN is the tree of what it explains. */
    private static String withoutExplain(String sql) {
        return sql.replaceFirst("^(?i)\\s*+EXPLAIN\\s++(ANALY[SZ]E\\s++)?", "");
    }

    private static JsonNode parse(Connection connection, String sql) throws SQLException {
        try (PreparedStatement parser = connection.prepareStatement(
                "SELECT system.main.json_serialize_sql($1::VARCHAR, skip_null := true, skip_empty := true)")) {
            parser.setString(1, sql);
            try (ResultSet tree = parser.executeQuery()) {
                tree.next();
                return JSON.readTree(tree.getString(1));
            }
        } catch (JsonProcessingException tooDeep) {
            throw new QueryException(QueryException.TOO_LARGE, "The statement is nested too deeply");
        }
    }

    private static void visit(JsonNode node) {
        String type = node.path("type").asText();
        if (type.endsWith("_NODE") && !QUERY_NODES.contains(type)) {
            throw QueryException.writes();
        }
        for (JsonNode name : node.path("qualified_name").path("path")) {
            if (name.asText().equalsIgnoreCase(Store.INTERNAL_SCHEMA)) {
                throw QueryException.forbidden("the schema " + Store.INTERNAL_SCHEMA);
            }
        }
        if (type.equals("TABLE_FUNCTION")) {
            JsonNode call = node.path("function");
            if (!TABLE_FUNCTIONS.contains(nameOf(call))) {
                throw QueryException.forbidden(nameOf(call));
            }
            node.forEach(part -> part.forEach(DuckDbGuard::visit));
            return;
        }
        if (type.equals("BASE_TABLE") && node.path("table_name").asText().matches("(?s).*[./\\\\].*")) {
            throw QueryException.forbidden("the file " + node.path("table_name").asText());
        }
        if (node.has("function_name")) {
            checkCall(node);
        }
        node.forEach(DuckDbGuard::visit);
    }

    private static void checkCall(JsonNode call) {
        String name = nameOf(call);
        if (FORBIDDEN_FUNCTIONS.contains(name)) {
            throw QueryException.forbidden(name);
        }
        if (AMPLIFIERS.contains(name) && amplification(call) > LARGEST_AMPLIFICATION) {
            throw new QueryException(
                    QueryException.TOO_LARGE,
                    name + " may make a value of at most " + LARGEST_AMPLIFICATION + " parts");
        }
    }

    /** The product of the largest numbers written in a call and in the calls of its kind within it. */
    private static double amplification(JsonNode call) {
        double written = 1;
        double nested = 1;
        for (JsonNode argument : call.path("arguments")) {
            JsonNode expression = argument.path("expression");
            if (AMPLIFIERS.contains(nameOf(expression))) {
                nested = Math.max(nested, amplification(expression));
            } else {
                for (JsonNode literal : expression.findValues("literal")) {
                    if (!literal.path("kind").asText().equals("STRING")) {
                        written = Math.max(written, literal.path("text").asDouble());
                    }
                }
            }
        }
        return written * nested;
    }

    private static String nameOf(JsonNode call) {
        return call.path("function_name").asText().toLowerCase(Locale.ROOT);
    }

    private static Set<String> words(String text) {
        return Set.of(text.split("\\s+"));
    }
}
