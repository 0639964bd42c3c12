package pumphouse.engine.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static pumphouse.engine.expression.Evaluation.batch;
import static pumphouse.sql.expression.Expressions.arithmetic;
import static pumphouse.sql.expression.Expressions.compare;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import pumphouse.rows.Batch;
import pumphouse.rows.Field;
import pumphouse.rows.SqlType;
import pumphouse.sql.expression.Casts;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.expression.Expression.Call;
import pumphouse.sql.expression.Expression.ColumnRef;
import pumphouse.sql.expression.Expression.Literal;
import pumphouse.sql.expression.ExpressionException;
import pumphouse.sql.expression.Expressions;
import pumphouse.sql.expression.Functions;
import pumphouse.sql.expression.Operation;
import pumphouse.sql.expression.TextExpressions;
import pumphouse.sql.expression.TimeExpressions;
import pumphouse.sql.text.ErrorCode;

class ProjectionTest {
    private static final Expression X = new ColumnRef(0, SqlType.BIGINT);
    private static final Expression TEXT = new ColumnRef(0, SqlType.VARCHAR);
    private static final RowErrors NO_ERRORS = (row, error) -> {
        throw error;
    };

    @Test
    void aFailingRowIsReportedAndTheRestGoOn() {
        Evaluation result = Evaluation.of(
                compare(Operation.LESS, X, Literal.of(10)),
                List.of(X, arithmetic(Operation.DIVIDE, Literal.of(12), X)),
                batch(SqlType.BIGINT, 3L, 0L, 50L, null, 4L));

        assertThat(result.rows()).isEqualTo(Map.of(0, List.of(3L, 4L), 4, List.of(4L, 3L)));
        assertThat(result.errors()).containsOnlyKeys(1);
        assertThat(result.errors().get(1)).hasMessage("Cannot divide 12 by zero");
    }

    @Test
    void aColumnThatIsOnlyWidenedIsShared() {
        Batch input = batch(SqlType.INTEGER, 1L, 2L);
        Expression widened = Casts.cast(new ColumnRef(0, SqlType.INTEGER), SqlType.BIGINT);

        Projection.Result result = Projection.compile(null, List.of(widened), 0).apply(input, new long[2], NO_ERRORS);

        assertThat(result.rows().column(0)).isSameAs(input.column(0));
        assertThat(result.selected()).isNull();
    }

    @Test
    void eachBatchGetsItsOwnColumnsAndTimes() {
        Projection projection =
                Projection.compile(null, List.of(new Expression.Rowtime(), new Expression.StartTime()), 7);

        Batch first = projection
                .apply(new Batch(1, List.of()), new long[] {100}, NO_ERRORS)
                .rows();
        Batch second = projection
                .apply(new Batch(1, List.of()), new long[] {200}, NO_ERRORS)
                .rows();

        assertThat(List.of(
                        first.column(0).get(0),
                        second.column(0).get(0),
                        second.column(1).get(0)))
                .containsExactly(100L, 200L, 7L);
    }

    @Test
    void aSharedSubexpressionIsComputedOnceForARow() {
        Expression upper = Functions.call("UPPER", List.of(TEXT));

        Evaluation result = Evaluation.of(
                null, List.of(upper, Functions.call("UPPER", List.of(TEXT))), batch(SqlType.VARCHAR, "a", "b"));

        assertThat(result.firstColumn()).containsExactly("A", "B");
        assertThat(result.rows().values())
                .allSatisfy(row -> assertThat(row.get(0)).isSameAs(row.get(1)));
    }

    @Test
    void aSharedSubexpressionIsNotComputedBeforeItIsNeeded() {
        Expression quotient = arithmetic(Operation.DIVIDE, Literal.of(12), X);
        Expression isZero = compare(Operation.EQUAL, X, Literal.of(0));
        List<Expression> columns = List.of(
                Expressions.caseWhen(List.of(isZero), List.of(Literal.of(-1)), quotient),
                Expressions.or(List.of(isZero, compare(Operation.GREATER, quotient, Literal.of(5)))),
                Expressions.coalesce(List.of(X, quotient)));

        assertThat(Evaluation.of(null, columns, batch(SqlType.BIGINT, 0L, 4L))
                        .rows()
                        .values())
                .containsExactly(List.of(-1L, 1L, 0L), List.of(3L, 0L, 4L));
    }

    @Test
    void textThatLooksLikeJavaStaysText() {
        String text = "\"); } static { System.exit(1); } // \\u0022 */";

        assertThat(Evaluation.of(TextExpressions.concatenate(TEXT, Literal.of(text)), batch(SqlType.VARCHAR, "a"))
                        .firstColumn())
                .containsExactly("a" + text);
    }

    @Test
    void expressionsThatDifferOnlyInTheirTextShareAClass() {
        Function<String, Kernel> compile =
                text -> ExpressionWriter.compile(compare(Operation.EQUAL, TEXT, Literal.of(text)), List.of(), 1, 0);

        assertThat(compile.apply("one")).hasSameClassAs(compile.apply("another"));
    }

    @Test
    void aThousandOrs() {
        Expression any = Expressions.or(numbered(1000, number -> compare(Operation.EQUAL, X, Literal.of(2L * number))));

        assertThat(Evaluation.of(any, batch(SqlType.BIGINT, 0L, 1998L, 7L, null))
                        .firstColumn())
                .containsExactly(1L, 1L, 0L, null);
    }

    @Test
    void aCaseOfFiveHundredBranches() {
        Expression name = Expressions.caseWhen(
                numbered(500, number -> compare(Operation.LESS_OR_EQUAL, X, Literal.of(number))),
                numbered(500, number -> Literal.of("n" + number)),
                null);

        assertThat(Evaluation.of(name, batch(SqlType.BIGINT, -1L, 499L, 250L, 500L))
                        .firstColumn())
                .containsExactly("n0", "n499", "n250", null);
    }

    @Test
    void moreColumnsThanOneClassCanHold() {
        List<Expression> sums = numbered(3000, number -> arithmetic(Operation.ADD, X, Literal.of(number)));

        assertThat(Evaluation.of(null, sums, batch(SqlType.BIGINT, 5L)).rows().get(0))
                .isEqualTo(LongStream.range(5, 3005).boxed().toList());
    }

    @Test
    void aListOfTenThousand() {
        Expression listed = Expressions.in(TEXT, numbered(10_000, number -> Literal.of("k" + number)));

        assertThat(Evaluation.of(listed, batch(SqlType.VARCHAR, "k9999", "k10000", null))
                        .firstColumn())
                .containsExactly(1L, 0L, null);
    }

    @Test
    void nestingOfFiveHundred() {
        Expression nested = X;
        for (int level = 0; level < 500; level++) {
            nested = Expressions.caseWhen(
                    List.of(compare(Operation.GREATER, X, Literal.of(level))),
                    List.of(arithmetic(Operation.ADD, nested, Literal.of(1))),
                    Literal.of(0));
        }

        assertThat(Evaluation.of(nested, batch(SqlType.BIGINT, 500L, 499L)).firstColumn())
                .containsExactly(1000L, 0L);
    }

    @Test
    void anExpressionThatDoublesAtEachLevelIsRefused() {
        assertThatThrownBy(() -> Stream.iterate(X, half -> arithmetic(Operation.ADD, half, half))
                        .limit(64)
                        .toList())
                .isInstanceOfSatisfying(
                        ExpressionException.class,
                        error -> assertThat(error.code()).isEqualTo(ErrorCode.LIMIT_EXCEEDED));
    }

    @Test
    void aForcedRangeCheckFindsASumThatOutgrewItsType() {
        Expression assigned =
                Casts.assign(new ColumnRef(0, SqlType.INTEGER), new Field("TOTAL", SqlType.INTEGER), true);

        Evaluation result = Evaluation.of(assigned, batch(SqlType.INTEGER, 1L << 31, 5L));

        assertThat(result.firstColumn()).containsExactly(5L);
        assertThat(result.errors().get(0)).hasMessage("2147483648 does not fit INTEGER");
    }

    @Test
    void epochSecondsKeepTheirMilliseconds() {
        assertThat(Evaluation.of(TimeExpressions.fromEpoch(TEXT, 1000), batch(SqlType.VARCHAR, "1586191860.25", "-1"))
                        .firstColumn())
                .containsExactly(1_586_191_860_250L, -1000L);
    }

    @Test
    void joinKeysOfUnlikeScalesAreEqualOnlyForEqualNumbers() {
        List<Expression> keys = Expressions.joinKeys(new ColumnRef(0, SqlType.decimal(5, 2)), X);

        assertThat(Evaluation.of(keys.get(0), batch(SqlType.BIGINT, 700L, 701L)).firstColumn())
                .containsExactly(7L, null);
        assertThat(keys.get(1)).isEqualTo(X);
    }

    @Test
    void aPairConditionReadsOneRowOfEachSide() {
        Expression less = new Call(Operation.LESS, List.of(X, new ColumnRef(1, SqlType.BIGINT)), SqlType.BOOLEAN);
        PairCondition condition = PairCondition.compile(less, 1, 0);

        condition.bind(
                batch(SqlType.BIGINT, 1L, 5L).columns(),
                batch(SqlType.BIGINT, null, 3L).columns());

        assertThat(List.of(condition.test(0, 1), condition.test(1, 1), condition.test(0, 0)))
                .containsExactly(true, false, false);
    }

    private static List<Expression> numbered(int count, IntFunction<Expression> maker) {
        return IntStream.range(0, count).mapToObj(maker).toList();
    }
}
