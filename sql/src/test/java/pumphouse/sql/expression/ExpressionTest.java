package pumphouse.sql.expression;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import pumphouse.rows.SqlType;
import pumphouse.rows.TimeField;
import pumphouse.sql.expression.Expression.ColumnRef;
import pumphouse.sql.expression.Expression.Literal;

class ExpressionTest {
    private static final Expression X = new ColumnRef(0, SqlType.INTEGER);
    private static final Expression TEXT = new ColumnRef(1, SqlType.VARCHAR);

    @Test
    void printsAsSqlWithBracketsAroundInnerOperators() {
        Expression sum = Expressions.arithmetic(Operation.ADD, X, new Literal(SqlType.decimal(3, 2), 150L));
        Expression condition = Expressions.or(List.of(
                Expressions.compare(Operation.LESS, sum, Literal.of(3)),
                Expressions.not(Expressions.in(TEXT, List.of(Literal.of("it's"), Literal.of("\033[2J"))))));

        assertThat(condition.toSql(List.of("X", "S")::get))
                .isEqualTo("((X + 1.50) < 3) OR (NOT (S IN ('it''s', '\\001B[2J')))");
    }

    @Test
    void printsTheFormsOfTime() {
        Expression step = TimeExpressions.step(new Expression.Rowtime(), Literal.interval(90, TimeField.SECOND));

        assertThat(TimeExpressions.floor(step, TimeField.HOUR).toSql(Integer::toString))
                .isEqualTo("FLOOR(STEP(ROWTIME BY INTERVAL '90' SECOND) TO HOUR)");
    }

    @Test
    void replacingLeavesGivesWhatWouldHaveBeenBuiltOverThem() {
        Expression moved = new ColumnRef(5, SqlType.INTEGER);

        Expression mapped =
                Expressions.between(X, Literal.of(1), Literal.of(2)).mapLeaves(leaf -> leaf.equals(X) ? moved : leaf);

        assertThat(mapped).isEqualTo(Expressions.between(moved, Literal.of(1), Literal.of(2)));
        assertThat(mapped.contains(X::equals)).isFalse();
    }

    @Test
    void binaryLiteralsAreEqualByContent() {
        Supplier<Literal> bytes = () -> new Literal(SqlType.varbinary(1), new byte[] {7});

        assertThat(bytes.get()).isEqualTo(bytes.get()).hasSameHashCodeAs(bytes.get());
    }
}
