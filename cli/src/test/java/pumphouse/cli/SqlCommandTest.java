package pumphouse.cli;

import org.junit.jupiter.api.Test;

class SqlCommandTest extends WithServer {
    private static final String QUERY =
            "SELECT * FROM (VALUES ('=a', 1.50, [1, 2]), (NULL, 10, [])) AS t(name, price, list)";

    @Test
    void printsEachFormat() {
        command("sql", QUERY)
                .exits(0)
                .prints(
                        "{\"name\":\"=a\",\"price\":1.50,\"list\":[1,2]}",
                        "{\"name\":null,\"price\":10.00,\"list\":[]}");
        command("sql", QUERY, "--format", "csv").exits(0).prints("name,price,list", "=a,1.50,\"[1,2]\"", ",10.00,[]");
        command("sql", QUERY, "--format", "table")
                .exits(0)
                .prints("name  price  list", "----  -----  -----", "=a     1.50  [1,2]", "NULL  10.00  []");
    }

    @Test
    void readsStatementsUntilOneFails() {
        commandWithInput("SELECT ';\n' AS a; -- one;\n;SELECT\n2 AS b; /* ; */ SELECT 3 AS c", "sql")
                .exits(0)
                .prints("{\"a\":\";\\n\"}", "{\"b\":2}", "{\"c\":3}");
        commandWithInput("SELECT 1 AS a; SELECT * FROM nowhere; SELECT 2;", "sql")
                .exits(1)
                .prints("{\"a\":1}")
                .tells("nowhere", "not streams");
    }

    @Test
    void aFailureAfterManyRowsIsReported() {
        command(
                        "sql",
                        "SELECT CASE WHEN i < 30000 THEN lpad(i::TEXT, 1000, 'x') ELSE error('too far') END FROM range(40000) AS r(i)")
                .exits(1)
                .tells("The query failed after", "too far");
    }

    @Test
    void theTemperatureExampleRunsOnItsSample() {
        command("deploy", Invocation.example("temperature/temperature.sql")).exits(0);
        command("put", "readings", Invocation.example("temperature/sample.jsonl"))
                .exits(0);
        server.applications().tablesCurrent("temperature").join();

        command("sql", "SELECT count(DISTINCT cell) AS cells, sum(readings) AS readings FROM temperature")
                .exits(0)
                .prints("{\"cells\":4,\"readings\":44}");
    }
}
