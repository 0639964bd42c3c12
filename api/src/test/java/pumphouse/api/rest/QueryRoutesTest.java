package pumphouse.api.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import pumphouse.store.Dialect;
import pumphouse.store.query.QueryLimits;

class QueryRoutesTest extends WithStore {
    private static final String SQL = """
            CREATE SOURCE s (name VARCHAR, n INTEGER, price DECIMAL(5,2), seen TIMESTAMP);
            CREATE TABLE items (name VARCHAR PRIMARY KEY, n INTEGER, price DECIMAL(5,2), seen TIMESTAMP);
            CREATE PUMP keep AS INSERT INTO items SELECT STREAM * FROM s;
            CREATE MATERIALIZED VIEW pairs AS SELECT name, n, COUNT(*) AS hits FROM s GROUP BY name, n;
            """;
    private static final List<String> ITEMS = List.of(
            "{\"name\":\"=1+1\",\"n\":-1,\"price\":2.5,\"seen\":\"2024-03-31 02:30:00\"}",
            "{\"name\":\"a/b,'c'\",\"n\":2}");
    private static final String ALL = "SELECT * FROM items ORDER BY n";

    @ParameterizedTest
    @EnumSource
    void answersInEachFormat(Dialect dialect) throws SQLException {
        deploy(dialect, SQL);
        put("s", ITEMS);

        assertThat(query(ALL, "*/*").has(200).response().body())
                .isEqualTo("{\"columns\":[\"name\",\"n\",\"price\",\"seen\"],\"rows\":[[\"=1+1\",-1,2.50,"
                        + "\"2024-03-31 02:30:00.000\"],[\"a/b,'c'\",2,null,null]]}\n");
        assertThat(query(ALL, "application/json;q=0.5, text/csv")
                        .has(200)
                        .response()
                        .body())
                .isEqualTo("name,n,price,seen\r\n'=1+1,-1,2.50,2024-03-31 02:30:00.000\r\n\"a/b,'c'\",2,,\r\n");
        assertThat(query("SELECT '' AS \"@a\", ' -1' AS b", "text/csv")
                        .response()
                        .body())
                .isEqualTo("'@a,b\r\n\"\",' -1\r\n");
        query(ALL, "image/png").blames(406, "Accept");
        assertThat(send(
                                "POST /api/sql",
                                "{\"sql\":\"SELECT n FROM items WHERE name = $1 AND n < $2\",\"parameters\":[\"=1+1\",0]}")
                        .has(200)
                        .json()
                        .get("rows"))
                .hasToString("[[-1]]");

        Path file = folder.resolve("items.parquet");
        HTTP.sendAsync(
                        request("SELECT *, sum(price) OVER () AS total FROM items", "application/vnd.apache.parquet"),
                        HttpResponse.BodyHandlers.ofFile(file))
                .join();
        try (Connection reader = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = reader.createStatement();
                ResultSet rows = statement.executeQuery(
                        "SELECT concat_ws(' ', count(*), sum(n), sum(price), sum(total), max(hour(seen)), min(name)) FROM '"
                                + file + "'")) {
            assertThat(rows.next()).isTrue();
            assertThat(rows.getString(1)).isEqualTo("2 1 2.50 5.00 2 =1+1");
        }
        assertThat(data().resolve("store/scratch")).isEmptyDirectory();
    }

    @Test
    void listsTablesAndLooksUpRows() {
        deploy(Dialect.DUCKDB, SQL);
        put("s", ITEMS);

        assertThat(send("GET /api/tables").has(200).json().at("/tables/1"))
                .hasToString(
                        "{\"name\":\"pairs\",\"application\":\"app\",\"kind\":\"view\",\"columns\":[{\"name\":\"name\",\"type\":\"VARCHAR\"},"
                                + "{\"name\":\"n\",\"type\":\"INTEGER\"},{\"name\":\"hits\",\"type\":\"BIGINT\"}],\"key\":[\"name\",\"n\"]}");
        assertThat(send("GET /api/tables/items/rows/a%2Fb,'c'")
                        .has(200)
                        .json()
                        .get("n")
                        .asInt())
                .isEqualTo(2);
        assertThat(send("GET /api/tables/items/rows/=1+1")
                        .has(200)
                        .json()
                        .get("n")
                        .asInt())
                .isEqualTo(-1);
        assertThat(send("GET /api/tables/pairs/rows/a%2Fb%2C'c',2")
                        .has(200)
                        .json()
                        .get("hits")
                        .asInt())
                .isEqualTo(1);
        send("GET /api/tables/items/rows/x'%20OR%20'1'='1").blames(404, "key");
        send("GET /api/tables/pairs/rows/a,b").blames(400, "key");
        send("GET /api/tables/pairs/rows/a").blames(400, "key");
        send("GET /api/tables/nothing/rows/1").blames(404, "name");
    }

    @Test
    void aFailureIsNeverTakenForAResult() {
        query("CREATE TABLE t (a INT)", "text/csv").blames(400, "sql");
        assertThat(query("SELECT * FROM nowhere", "text/csv")
                        .has(400)
                        .json()
                        .get("sqlState")
                        .asText())
                .isEqualTo("42P01");
        assertThatThrownBy(() -> query(
                        "SELECT CASE WHEN i < 30000 THEN lpad(i::TEXT, 1000, 'x') ELSE error('no') END FROM range(40000) AS r(i)",
                        "text/csv"))
                .hasCauseInstanceOf(IOException.class);
    }

    @Test
    void endlessResultsHoldUpNoIngestAndEndWithTheirClients() throws IOException {
        deploy(Dialect.DUCKDB, SQL);
        List<InputStream> unread = new ArrayList<>();
        for (int client = 0; client < QueryLimits.DEFAULT.concurrency(); client++) {
            unread.add(HTTP.sendAsync(
                            request("FROM range(1000000000000)", "text/csv"), HttpResponse.BodyHandlers.ofInputStream())
                    .join()
                    .body());
            assertThat(unread.get(client).readNBytes(10))
                    .asString(StandardCharsets.UTF_8)
                    .isEqualTo("range\r\n0\r\n");
        }

        put("s", ITEMS);
        send("GET /api/tables/items/rows/=1+1").has(200);

        for (InputStream answer : unread) {
            answer.close();
        }
        assertThat(query(ALL, "*/*").has(200).json().get("rows")).hasSize(2);
    }

    private HttpRequest request(String sql, String accept) {
        String body = JSON.createObjectNode().put("sql", sql).toString();
        return request("POST /api/sql", HttpRequest.BodyPublishers.ofString(body), "Accept", accept);
    }

    private Answer query(String sql, String accept) {
        return new Answer(HTTP.sendAsync(request(sql, accept), HttpResponse.BodyHandlers.ofString())
                .join());
    }
}
