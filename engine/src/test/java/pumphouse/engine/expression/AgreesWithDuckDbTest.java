package pumphouse.engine.expression;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import pumphouse.engine.expression.RandomExpressions.Twin;
import pumphouse.rows.Batch;
import pumphouse.rows.BatchBuilder;
import pumphouse.rows.Column;
import pumphouse.rows.RowException;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.rows.TypeKind;
import pumphouse.rows.ValueOrder;
import pumphouse.sql.expression.Expression.Literal;

class AgreesWithDuckDbTest {
    private static final int ROWS = 40;
    private static final int EXPRESSIONS = 600;

    private final Random random = new Random(20_240_229);

    @Test
    void randomExpressionsGiveTheSameValues() throws SQLException {
        Batch input = randomRows();
        RandomExpressions expressions = new RandomExpressions(random);
        int compared = 0;
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            statement.execute("SET autoinstall_known_extensions = false");
            load(statement, input);
            for (int count = 0; count < EXPRESSIONS; count++) {
                compared += compare(statement, expressions.any(1 + count % 4), input);
            }
        }
        assertThat(compared).isGreaterThan(ROWS * EXPRESSIONS * 95 / 100);
    }

    /** Returns how many rows it compared. The two differ in how wide a result may be, so overflows are left out. */
    private static int compare(Statement statement, Twin twin, Batch input) throws SQLException {
        Evaluation ours = Evaluation.of(twin.ours(), input);
        assertThat(ours.errors().values()).allMatch(error -> error.kind() == RowException.Kind.OVERFLOW);
        SqlType type = twin.ours().type();
        String value = type.kind() == TypeKind.TIMESTAMP ? "epoch_ms(" + twin.theirs() + ")" : twin.theirs();
        try (ResultSet theirs = statement.executeQuery("SELECT TRY(" + value + ") FROM rows ORDER BY rowid")) {
            for (int row = 0; theirs.next(); row++) {
                if (ours.rows().containsKey(row)) {
                    assertThat(ours.rows().get(row).get(0))
                            .as("%s in row %d", twin.theirs(), row)
                            .usingComparator((left, right) ->
                                    ValueOrder.compare(type, column(type, left), 0, column(type, right), 0))
                            .isEqualTo(stored(type, theirs));
                }
            }
        }
        return ours.rows().size();
    }

    private static Column column(SqlType type, Object value) {
        return Evaluation.batch(type, value).column(0);
    }

    private static Object stored(SqlType type, ResultSet row) throws SQLException {
        if (row.getObject(1) == null) {
            return null;
        }
        return switch (type.kind()) {
            case BOOLEAN -> row.getBoolean(1) ? 1L : 0L;
            case DOUBLE -> Double.doubleToRawLongBits(row.getDouble(1));
            case VARCHAR -> row.getString(1);
            default -> row.getBigDecimal(1).movePointRight(type.scale()).longValueExact();
        };
    }

    private Batch randomRows() {
        BatchBuilder rows = new BatchBuilder(RandomExpressions.SCHEMA, ROWS);
        for (int row = 0; row < ROWS; row++) {
            Object[] values = {
                random.nextLong(-20, 21),
                random.nextLong(-1000, 1001),
                random.nextLong(-4000, 4001) * 25,
                Double.doubleToRawLongBits(random.nextInt(-400, 401) / 8.0),
                RandomExpressions.WORDS.get(random.nextInt(RandomExpressions.WORDS.size())),
                random.nextLong(-1L << 40, 1L << 41),
                random.nextLong(2)
            };
            values[random.nextInt(values.length)] = null;
            rows.add(values);
        }
        return rows.build();
    }

    private static void load(Statement statement, Batch input) throws SQLException {
        Schema schema = RandomExpressions.SCHEMA;
        statement.execute(schema.fields().stream()
                .map(field -> field.name() + " " + field.type())
                .collect(Collectors.joining(", ", "CREATE TABLE rows (", ")")));
        for (int row = 0; row < input.size(); row++) {
            List<String> values = new ArrayList<>();
            for (int index = 0; index < schema.size(); index++) {
                values.add(new Literal(schema.type(index), input.column(index).get(row)).toSql(Integer::toString));
            }
            statement.execute("INSERT INTO rows VALUES (" + String.join(", ", values) + ")");
        }
    }
}
