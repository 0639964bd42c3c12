package pumphouse.api.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JdbcTest extends WithShop {
    private static final String ENDLESS = "SELECT count(*) FROM generate_series(1, 100000) AS a(n),"
            + " generate_series(1, 100000) AS b(n), generate_series(1, 100000) AS c(n) WHERE a.n + b.n + c.n < 0";

    @Test
    void metadataListsTheUsersTablesWithTheirColumnsAndKeys() throws SQLException {
        try (Connection connection = shop.connect("")) {
            DatabaseMetaData metadata = connection.getMetaData();

            assertThat(lines(metadata.getCatalogs())).containsExactly("pumphouse");
            assertThat(lines(metadata.getSchemas(), "TABLE_SCHEM"))
                    .containsExactly("information_schema", "pg_catalog", "public");
            String[] kinds = {"TABLE", "VIEW", "MATERIALIZED VIEW", "FOREIGN TABLE", "PARTITIONED TABLE"};
            assertThat(lines(metadata.getTables(null, null, "%", kinds), "TABLE_SCHEM", "TABLE_NAME", "TABLE_TYPE"))
                    .containsExactly("public takings MATERIALIZED VIEW", "public orders TABLE");
            assertThat(lines(
                            metadata.getColumns("pumphouse", "public", "orders", "%"),
                            "COLUMN_NAME",
                            "TYPE_NAME",
                            "COLUMN_SIZE",
                            "IS_NULLABLE"))
                    .containsExactly(
                            "id int4 10 NO",
                            "shop text 2147483647 NO",
                            "price numeric 9 NO",
                            "weight float8 17 YES",
                            "paid bool 1 YES",
                            "sold timestamp 29 YES");
            assertThat(lines(metadata.getPrimaryKeys(null, "public", "orders"), "COLUMN_NAME", "KEY_SEQ", "PK_NAME"))
                    .containsExactlyInAnyOrder("shop 1 orders_pkey", "id 2 orders_pkey");
            assertThat(lines(
                            metadata.getIndexInfo(null, "public", "orders", false, true),
                            "INDEX_NAME",
                            "COLUMN_NAME",
                            "NON_UNIQUE",
                            "ASC_OR_DESC"))
                    .containsExactly("orders_pkey shop f A", "orders_pkey id f A");
            assertThat(lines(metadata.getBestRowIdentifier(null, "public", "orders", 0, false), "COLUMN_NAME"))
                    .containsExactlyInAnyOrder("shop", "id");
            assertThat(lines(metadata.getImportedKeys(null, "public", "orders")))
                    .isEmpty();
            assertThat(lines(metadata.getExportedKeys(null, "public", "orders")))
                    .isEmpty();
            assertThat(lines(metadata.getProcedures(null, "public", "%"))).isEmpty();
            assertThat(lines(metadata.getFunctions(null, "public", "%"))).isEmpty();
            assertThat(lines(metadata.getUDTs(null, "public", "%", null))).isEmpty();
            assertThat(lines(metadata.getTablePrivileges(null, "public", "orders"), "PRIVILEGE"))
                    .contains("SELECT");
            assertThat(lines(metadata.getTypeInfo(), "TYPE_NAME", "DATA_TYPE")).contains("int4 4", "_text 2003");
            assertThat(metadata.getSQLKeywords()).contains("analyze");
            assertThat(metadata.getMaxTableNameLength()).isEqualTo(63);
            assertThat(metadata.getDefaultTransactionIsolation()).isEqualTo(Connection.TRANSACTION_READ_COMMITTED);
            assertThat(connection.getSchema()).isEqualTo("public");
            assertThat(connection.isValid(0)).isTrue();
        }
    }

    /** Tools also read the catalog for themselves, in these ways. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            pumphouse public  | SELECT session_user, current_schema()
            UTF8              | WITH z AS (SELECT * FROM pg_catalog.pg_settings s WHERE s.name = 'client_encoding') SELECT setting FROM z
            pumphouse         | SELECT datname FROM (SELECT db.oid AS id, db.* FROM pg_catalog.pg_database db) AS d
            public null       | SELECT nspname, description FROM pg_namespace n LEFT JOIN pg_description d \
                                ON d.objoid = n.oid AND d.classoid = 'pg_namespace'::regclass WHERE n.oid = 2200
            integer[] null    | SELECT t.oid::regtype::text, format_type(nullif(t.typbasetype, 0), t.typtypmod) \
                                FROM pg_type t WHERE t.typelem = 'int4'::regtype
            orders {2,1} null | SELECT i.indrelid::regclass, i.indkey, pg_catalog.pg_stat_get_numscans(i.indexrelid) FROM pg_index i \
                                WHERE i.indisprimary
            KEY (shop, id)    | SELECT "substring"(pg_get_constraintdef(c.oid), 9) FROM pg_catalog.pg_constraint c
            price 9 2 null    | SELECT "c"."column_name", numeric_precision, numeric_scale, COL_DESCRIPTION( \
                                CAST(CAST(FORMAT('%I.%I', table_schema, table_name) AS REGCLASS) AS OID), ordinal_position) \
                                FROM "information_schema"."columns" AS "c" WHERE table_schema !~ '^pg_' AND column_name ~* 'RIC'
            orders t f        | SELECT tablename, has_table_privilege(current_user, tablename, 'SELECT'), \
                                pg_catalog.has_any_column_privilege(tablename, 'update') FROM pg_tables
            """)
    void answersQueriesOfTheCatalog(String expected, String sql) throws SQLException {
        try (Connection connection = shop.connect("")) {
            assertThat(query(connection, sql)).containsExactly(expected);
        }
    }

    @Test
    void theCatalogFollowsDeploymentsAndGivesTheTypesThatQueriesDo() throws SQLException {
        try (Connection connection = shop.connect("")) {
            String columns =
                    "SELECT udt_name FROM information_schema.columns WHERE table_name = 'odd one' ORDER BY ordinal_position";
            assertThat(query(connection, columns)).isEmpty();
            shop.deploy("odd", """
                    CREATE TABLE "odd one" (a TINYINT, b BIGINT, c REAL, d CHAR(2), e VARBINARY(4), f DATE, g TIME);""");

            var result = connection
                    .createStatement()
                    .executeQuery("SELECT * FROM \"odd one\"")
                    .getMetaData();
            List<String> types = new ArrayList<>();
            for (int index = 1; index <= result.getColumnCount(); index++) {
                types.add(result.getColumnTypeName(index));
            }
            assertThat(query(connection, columns))
                    .containsExactly("int2", "int8", "float4", "text", "bytea", "date", "time")
                    .isEqualTo(types);
            assertThat(query(connection, "SELECT '\"odd one\"'::regclass::oid::regclass"))
                    .containsExactly("\"odd one\"");

            shop.send("DELETE", "/api/applications/odd?discard=true", "text/plain", "");
            assertThat(query(connection, columns)).isEmpty();
        }
    }

    @Test
    void aPreparedStatementAnswersAlikeBeforeAndAfterItTurnsBinary() throws SQLException {
        try (Connection connection = shop.connect("prepareThreshold=2");
                PreparedStatement statement =
                        connection.prepareStatement("SELECT * FROM orders WHERE shop = ? AND price > ? AND sold < ?")) {
            for (int run = 0; run < 5; run++) {
                statement.setString(1, "Gent");
                statement.setBigDecimal(2, new BigDecimal("7.3"));
                statement.setTimestamp(3, Timestamp.valueOf("2024-03-02 00:00:00"));
                assertThat(lines(statement.executeQuery()))
                        .hasSize(1)
                        .first()
                        .asString()
                        .matches("1 Gent 12.50 0.25 (t|true) 2024-03-01 09:30:00.125");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"binaryTransfer=false", "prepareThreshold=-1"})
    void everyTypeComesBackAsItWent(String options) throws SQLException {
        Map<Object, String> types = new LinkedHashMap<>();
        types.put(true, "bool");
        types.put(Short.MIN_VALUE, "int2");
        types.put(Integer.MAX_VALUE, "int4");
        types.put(Long.MIN_VALUE, "int8");
        types.put(1.1e-20f, "float4");
        types.put(0.1 + 0.2, "float8");
        types.put(new BigDecimal("-1234567890123456789.000100"), "numeric(30,6)");
        types.put("it's \\ ü 🚲", "text");
        types.put(new byte[] {0, -1, 92}, "bytea");
        types.put(LocalDate.of(1969, 12, 31), "date");
        types.put(LocalTime.of(23, 59, 59, 1000), "time");
        types.put(LocalDateTime.of(1999, 12, 31, 23, 59, 59, 999_999_000), "timestamp");
        types.put(OffsetDateTime.parse("2024-03-31T01:30:00Z"), "timestamptz");
        types.put(UUID.fromString("123e4567-e89b-12d3-a456-426614174000"), "uuid");
        try (Connection connection = shop.connect(options)) {
            for (Map.Entry<Object, String> type : types.entrySet()) {
                Object value = type.getKey();
                PreparedStatement statement = connection.prepareStatement("SELECT ?::" + type.getValue());
                statement.setObject(1, value);
                ResultSet rows = statement.executeQuery();
                rows.next();
                assertThat(value instanceof byte[] ? rows.getBytes(1) : rows.getObject(1, value.getClass()))
                        .isEqualTo(value);
            }
        }
    }

    @Test
    void aPreparedStatementOutlivesATableThatGainsAColumn() throws SQLException {
        shop.deploy("growing", "CREATE TABLE growing (a INTEGER);");
        try (Connection connection = shop.connect("prepareThreshold=1");
                PreparedStatement statement = connection.prepareStatement(
                        "SELECT growing.* FROM (SELECT 1) AS one LEFT JOIN growing ON true")) {
            assertThat(lines(statement.executeQuery())).containsExactly("null");
            assertThat(lines(statement.executeQuery())).containsExactly("null");
            shop.deploy("growing", "CREATE TABLE growing (a INTEGER, b DATE);");
            assertThat(lines(statement.executeQuery())).containsExactly("null null");
        } finally {
            shop.send("DELETE", "/api/applications/growing?discard=true", "text/plain", "");
        }
    }

    @Test
    void aStatementPastTheLimitsIsRefusedInWords() throws SQLException {
        try (Connection connection = shop.connect("")) {
            assertFails("54000", () -> query(connection, "SELECT 1" + "+1".repeat(50_000)));
            assertFails("54000", () -> query(connection, "SELECT '" + "x".repeat(8 << 20) + "'"));
        }
    }

    @Test
    void fetchesInPartsWhileOtherStatementsRun() throws SQLException {
        try (Connection connection = shop.connect("defaultRowFetchSize=1000")) {
            connection.setAutoCommit(false);
            ResultSet rows =
                    connection.createStatement().executeQuery("SELECT n FROM generate_series(1, 20000) AS a(n)");
            long sum = 0;
            while (rows.next()) {
                sum += rows.getLong(1);
                if (rows.getLong(1) == 1500) {
                    assertThat(query(connection, "SELECT count(*) FROM orders")).containsExactly("3");
                }
            }
            assertThat(sum).isEqualTo(20_000L * 20_001 / 2);
        }
    }

    @Test
    void resultsThatAreLeftUnreadGiveBackTheirTurns() throws SQLException {
        try (Connection connection = shop.connect("defaultRowFetchSize=1")) {
            connection.setAutoCommit(false);
            for (int run = 0; run < 20; run++) {
                assertThat(connection
                                .createStatement()
                                .executeQuery("SELECT * FROM orders")
                                .next())
                        .isTrue();
                connection.commit();
            }
        }
    }

    @Test
    void aFailedTransactionTakesNothingUntilItIsRolledBack() throws SQLException {
        try (Connection connection = shop.connect("")) {
            connection.setAutoCommit(false);
            connection.createStatement().execute("SET application_name = 'kept'");
            Savepoint point = connection.setSavepoint();
            connection.createStatement().execute("SET application_name = 'undone'");
            assertFails("42P01", () -> query(connection, "SELECT * FROM nowhere"));
            assertFails("25P02", () -> query(connection, "SELECT 1"));
            connection.rollback(point);
            connection.createStatement().execute("SET LOCAL statement_timeout = '5min'");
            assertThat(query(connection, "SELECT current_setting('statement_timeout')"))
                    .containsExactly("5min");
            connection.commit();

            assertThat(query(connection, "SHOW application_name")).containsExactly("kept");
            assertThat(query(connection, "SHOW statement_timeout")).containsExactly("0");
        }
    }

    @Test
    void aRunningQueryIsCancelledByTheClientOrByItsTimeout() throws SQLException {
        try (Connection connection = shop.connect("");
                Statement statement = connection.createStatement()) {
            statement.setQueryTimeout(1);
            assertThatThrownBy(() -> statement.execute(ENDLESS)).hasMessageContaining("at the client's request");
            statement.setQueryTimeout(0);
            statement.execute("SET statement_timeout = 50");
            assertFails("57014", () -> statement.execute(ENDLESS));
            statement.execute("RESET statement_timeout");
            assertThat(query(connection, "SELECT count(*) FROM orders")).containsExactly("3");
        }
    }

    @Test
    void nothingIsWrittenOrSetInTheStoreOrInTheCatalog() throws SQLException {
        Path file = folder.resolve("leak.csv");
        try (Connection connection = shop.connect("");
                Statement statement = connection.createStatement()) {
            assertFails("25006", () -> statement.execute("DROP TABLE orders"));
            assertFails("25006", () -> statement.execute("DELETE FROM pg_catalog.pg_description"));
            assertFails("25006", () -> statement.execute("COPY (SELECT * FROM pg_class) TO '" + file + "'"));
            assertFails("42501", () -> statement.execute("SELECT * FROM pg_class, read_text('" + file + "')"));
            assertFails("42704", () -> statement.execute("SET enable_external_access = true"));
            assertFails("0A000", () -> statement.execute("SET client_encoding = 'LATIN1'"));
            assertFails("22023", () -> statement.execute("SET TIME ZONE 'Mars/Olympus'"));
            assertFails("0A000", () -> statement.execute("BEGIN ISOLATION LEVEL SERIALIZABLE"));
            assertFails("42501", () -> statement.execute("CREATE EXTERNAL SCHEMA kds FROM KINESIS IAM_ROLE default"));
        }
        assertThat(file).doesNotExist();
    }
}
