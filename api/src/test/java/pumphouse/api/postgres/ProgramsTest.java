package pumphouse.api.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** psql, psycopg and node-postgres, each as its users run it. */
class ProgramsTest extends WithShop {
    private static final String PYTHON = "/usr/bin/python3";
    private static final Path SCRIPTS = Path.of(System.getProperty("pumphouse.root"), "api/src/test/clients");

    @Test
    void psqlListsOnlyWhatTheUserMade() {
        assertThat(psql("\\dt", "\\dm", "\\dv", "\\d", "\\dn", "\\di", "\\l")).isEqualTo("""
                public|orders|table|pumphouse
                public|takings|materialized view|pumphouse
                public|orders|table|pumphouse
                public|takings|materialized view|pumphouse
                public|pumphouse
                public|orders_pkey|index|pumphouse|orders
                public|takings_key|index|pumphouse|takings
                pumphouse|pumphouse|UTF8|C|C||libc|
                """);
    }

    @Test
    void psqlDescribesColumnsAndKeys() {
        assertThat(psql("\\pset tuples_only off", "\\d orders", "\\d takings")).isEqualTo("""
                Table "public.orders"
                Column|Type|Collation|Nullable|Default
                id|integer||not null|
                shop|text||not null|
                price|numeric(9,2)||not null|
                weight|double precision|||
                paid|boolean|||
                sold|timestamp without time zone|||
                Indexes:
                    "orders_pkey" PRIMARY KEY, btree (shop, id)
                Materialized view "public.takings"
                Column|Type|Collation|Nullable|Default
                shop|text|||
                sales|bigint|||
                total|numeric(19,2)|||
                Indexes:
                    "takings_key" UNIQUE, btree (shop)
                """);
        assertThat(psql("\\d+ orders", "\\d+ takings", "\\dt+", "\\du", "\\dn+", "\\l+", "\\df", "\\dx"))
                .contains("price|numeric(9,2)")
                .doesNotContain("ERROR");
    }

    @Test
    void psqlRunsSeveralStatementsUpToTheFirstError() {
        assertThat(psql(
                        "SELECT * FROM orders ORDER BY shop, id; /* ; */ SELECT ';', $$;$$ -- ;",
                        "SELECT 1; DELETE FROM orders; SELECT 2",
                        ";",
                        "SELECT count(*) FROM orders"))
                .isEqualTo("""
                        1|Gent|12.50|0.25|t|2024-03-01 09:30:00.125
                        2|Gent|7.25|3|f|2024-03-01 11:00:00
                        1|Liège|100.00|||
                        ;|;
                        1
                        ERROR:  Only queries run here. Tables are written by applications
                        3
                        """);
    }

    @Test
    void psqlShowsValuesAsPostgresDoes() {
        assertThat(psql("SET TIME ZONE 'Asia/Kolkata'", """
                        SELECT 1e20::float8, 0.0001::float8, 0.00001::float8, 12345678::float8, 1.5::float4, 'NaN'::float8,
                          TIMESTAMPTZ '2024-03-01 10:00:00+00', INTERVAL '14 months' - INTERVAL '3 days' + INTERVAL '90 minutes',
                          ARRAY['a b', NULL, '', 'c'], DATE '0099-01-01'"""))
                .isEqualTo("1e+20|0.0001|1e-05|12345678|1.5|NaN|2024-03-01 15:30:00+05:30"
                        + "|1 year 2 mons -3 days +01:30:00|{\"a b\",NULL,\"\",c}|0099-01-01\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"psycopg", "psycopg2"})
    void pythonListsDescribesAndQueries(String module) {
        String script = SCRIPTS.resolve("with_" + module + ".py").toString();
        assertThat(shop.run(List.of(PYTHON, "-c", "import " + module), PYTHON, script))
                .isEqualTo(new Shop.Outcome(0, "done\n"));
    }

    @Test
    void nodeListsDescribesAndQueries() {
        String script = SCRIPTS.resolve("with_node.js").toString();
        assertThat(shop.run(List.of("node", "-e", "require('pg')"), "node", script))
                .isEqualTo(new Shop.Outcome(0, "done\n"));
    }

    private static String psql(String... commands) {
        Stream<String> options = Stream.of("psql", "--no-psqlrc", "--quiet", "--no-align", "--tuples-only");
        Stream<String> each = Stream.of(commands).map(command -> "--command=" + command);
        return shop.run(
                        List.of("psql", "--version"),
                        Stream.concat(options, each).toArray(String[]::new))
                .output();
    }
}
