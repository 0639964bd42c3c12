package pumphouse.sql.plan;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.expression.Expression.ColumnRef;
import pumphouse.sql.expression.Operation;

/** Small operations on the columns of nodes, and on the expressions that read them. */
public final class Columns {
    private Columns() {}

    public static Expression ref(Schema schema, int index) {
        return new ColumnRef(index, schema.type(index));
    }

    public static List<Expression> all(Schema schema) {
        return IntStream.range(0, schema.size())
                .mapToObj(index -> ref(schema, index))
                .toList();
    }

    public static BitSet range(int from, int to) {
        BitSet columns = new BitSet();
        columns.set(from, to);
        return columns;
    }

    public static List<Integer> list(BitSet columns) {
        return columns.stream().boxed().toList();
    }

    public static BitSet readBy(Expression expression) {
        BitSet columns = new BitSet();
        addRead(expression, columns);
        return columns;
    }

    private static void addRead(Expression expression, BitSet columns) {
        if (expression instanceof ColumnRef column) {
            columns.set(column.index());
        }
        for (Expression argument : expression.arguments()) {
            addRead(argument, columns);
        }
    }

    public static Expression replace(Expression expression, Function<ColumnRef, Expression> replacement) {
        return expression.mapLeaves(leaf -> leaf instanceof ColumnRef column ? replacement.apply(column) : leaf);
    }

    public static Expression renumber(Expression expression, IntUnaryOperator numbering) {
        return replace(expression, column -> new ColumnRef(numbering.applyAsInt(column.index()), column.type()));
    }

    public static Expression replaceRowtime(Expression expression, Supplier<Expression> time) {
        return expression.mapLeaves(leaf -> leaf instanceof Expression.Rowtime ? time.get() : leaf);
    }

    /** The operands of an AND, or else the condition alone. */
    public static List<Expression> conjuncts(Expression condition) {
        return condition instanceof Expression.Call call && call.operation() == Operation.AND
                ? call.arguments()
                : List.of(condition);
    }

    /** The schema of a step within a query. Its names differ, since a failing row is reported as JSON. */
    public static Schema schema(List<Field> fields) {
        Map<String, Integer> uses = new HashMap<>();
        List<Field> distinct = new ArrayList<>();
        for (Field field : fields) {
            String name = field.name();
            while (uses.putIfAbsent(name, 1) != null) {
                name = field.name() + "_" + uses.merge(field.name(), 1, Integer::sum);
            }
            distinct.add(new Field(name, field.type()));
        }
        return new Schema(distinct);
    }

    public static Schema append(Schema schema, List<Field> more) {
        return schema(schema.concat(new Schema(more)).fields());
    }
}
