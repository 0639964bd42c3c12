package pumphouse.store;

import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.rows.SqlType;
import pumphouse.rows.TypeKind;
import pumphouse.rows.ValueOrder;
import pumphouse.rows.WordColumn;
import pumphouse.sql.plan.Aggregate;

/**
 * One mergeable summary of a column of a view's feed. An aggregate is computed from one or more of them.
 *
 * @param name that of its first stored column. The others add to it
 * @param argument the column of the feed, or {@link Aggregate#NO_ARGUMENT} to count rows
 */
record Measure(Kind kind, String name, int argument, SqlType type) {
    enum Kind {
        COUNT,
        /** A count, and the sum of the stored words. */
        EXACT_SUM,
        /** A count, and a {@link FixedSum}. A DECIMAL counts without its point. So it does in the next. */
        FLOATING_SUM,
        SQUARES,
        LEAST,
        GREATEST
    }

    /** The summary of some rows of one group. */
    interface Partial {
        /** Takes a value that is not NULL. */
        void add(Column values, int row);

        void write(Loader loader) throws SQLException;
    }

    String whole() {
        return name + "_whole";
    }

    String fraction() {
        return name + "_fraction";
    }

    String rest() {
        return name + "_rest";
    }

    /** The types of its stored columns, by name and in order. */
    Map<String, String> columns(Dialect dialect) {
        Map<String, String> columns = new LinkedHashMap<>();
        columns.put(name, isExtreme() ? dialect.columnType(type) : "BIGINT");
        if (kind != Kind.COUNT && !isExtreme()) {
            columns.put(whole(), dialect.wideType());
        }
        if (kind == Kind.FLOATING_SUM || kind == Kind.SQUARES) {
            columns.put(fraction(), dialect.wideType());
            columns.put(rest(), dialect.looseType());
        }
        return columns;
    }

    /** A select item for each of its columns, which merges it. */
    List<String> merges(Dialect dialect) {
        return columns(dialect).keySet().stream()
                .map(column -> (isExtreme() ? extreme(dialect) : "sum(" + column + ")") + " AS " + column)
                .toList();
    }

    Partial start() {
        return switch (kind) {
            case COUNT -> new Count();
            case EXACT_SUM -> new ExactSum();
            case FLOATING_SUM, SQUARES -> new FixedSum(type.kind().isFloating(), kind == Kind.SQUARES);
            case LEAST, GREATEST -> new Extreme(type, kind == Kind.LEAST ? -1 : 1);
        };
    }

    void add(Partial partial, Batch rows, int row) {
        if (argument == Aggregate.NO_ARGUMENT) {
            ((Count) partial).count++;
        } else if (!rows.column(argument).isNull(row)) {
            partial.add(rows.column(argument), row);
        }
    }

    private boolean isExtreme() {
        return kind == Kind.LEAST || kind == Kind.GREATEST;
    }

    /** PostgreSQL has no MIN or MAX of BOOLEAN, nor of binary. */
    private String extreme(Dialect dialect) {
        String function = kind == Kind.LEAST ? "min" : "max";
        if (type.kind() == TypeKind.BOOLEAN || type.kind() == TypeKind.NULL) {
            return (kind == Kind.LEAST ? "bool_and(" : "bool_or(") + name + ")";
        }
        return dialect == Dialect.POSTGRESQL && type.kind().isBinary()
                ? "decode(%s(encode(%s, 'hex') COLLATE \"C\"), 'hex')".formatted(function, name)
                : function + "(" + name + ")";
    }

    private static final class Count implements Partial {
        long count;

        @Override
        public void add(Column values, int row) {
            count++;
        }

        @Override
        public void write(Loader loader) throws SQLException {
            loader.add(SqlType.BIGINT, count);
        }
    }

    /** Sums the halves of words apart, so that neither overflows. */
    private static final class ExactSum implements Partial {
        private long count;
        private long high;
        private long low;

        @Override
        public void add(Column values, int row) {
            long word = ((WordColumn) values).values()[row];
            count++;
            high += word >> Integer.SIZE;
            low += word & 0xFFFF_FFFFL;
        }

        @Override
        public void write(Loader loader) throws SQLException {
            loader.add(SqlType.BIGINT, count);
            loader.addWide(FixedSum.join(high, Integer.SIZE, low));
        }
    }

    private static final class Extreme implements Partial {
        private final SqlType type;
        private final int direction;
        private @Nullable Column best;
        private int bestRow;

        Extreme(SqlType type, int direction) {
            this.type = type;
            this.direction = direction;
        }

        @Override
        public void add(Column values, int row) {
            if (best == null || Integer.signum(ValueOrder.compare(type, values, row, best, bestRow)) == direction) {
                best = values;
                bestRow = row;
            }
        }

        @Override
        public void write(Loader loader) throws SQLException {
            loader.add(type, best == null ? null : best.get(bestRow));
        }
    }
}
