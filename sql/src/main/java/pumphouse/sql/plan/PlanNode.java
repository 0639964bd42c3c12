package pumphouse.sql.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Schema;
import pumphouse.sql.expression.Expression;

/**
 * One step of a query. Every row has a hidden ROWTIME, which a node passes on unless it says otherwise.
 *
 * <p>Only {@link Project} and join conditions hold expressions over rows; the other nodes name columns of their input.
 * A tree whose leaves are all {@link TableScan} or {@link Values} is a finite relation: all its rows have one ROWTIME,
 * and then it ends. Nothing here says where rows must be put in time order; the engine works that out.
 */
public sealed interface PlanNode {
    Schema schema();

    List<PlanNode> inputs();

    <R> R accept(Visitor<R> visitor);

    /** This node and every node below it. */
    default Stream<PlanNode> nodes() {
        List<PlanNode> nodes = new ArrayList<>(List.of(this));
        for (int index = 0; index < nodes.size(); index++) {
            nodes.addAll(nodes.get(index).inputs());
        }
        return nodes.stream();
    }

    /** Every place where this query reads a stream. */
    default Stream<Scan> scans() {
        return nodes().filter(Scan.class::isInstance).map(Scan.class::cast);
    }

    /** One method for each kind of node. */
    interface Visitor<R> {
        R scan(Scan node);

        R tableScan(TableScan node);

        R values(Values node);

        R once(Once node);

        R project(Project node);

        R setRowtime(SetRowtime node);

        R union(Union node);

        R tumble(Tumble node);

        R stagger(Stagger node);

        R hop(Hop node);

        R session(Session node);

        R over(Over node);

        R distinct(Distinct node);

        R groupSort(GroupSort node);

        R timeSort(TimeSort node);

        R tableJoin(TableJoin node);

        R streamJoin(StreamJoin node);

        R apply(Apply node);

        R alert(Alert node);

        R inTimeOrder(InTimeOrder node);

        R accumulate(Accumulate node);

        R rank(Rank node);
    }

    /** A node with no input. */
    sealed interface Leaf extends PlanNode {
        @Override
        default List<PlanNode> inputs() {
            return List.of();
        }
    }

    /** A node with one input. */
    sealed interface Unary extends PlanNode {
        PlanNode input();

        @Override
        default List<PlanNode> inputs() {
            return List.of(input());
        }
    }

    /** What a source knows of a row besides its columns. The first is a TIMESTAMP and the rest are VARCHAR. */
    enum Metadata {
        APPROXIMATE_ARRIVAL_TIME,
        SHARD_ID,
        PARTITION_KEY,
        SEQUENCE_NUMBER
    }

    /** Reads a source, a stream or {@code error_stream}: its columns, then (of a source only) {@code metadata}. */
    record Scan(String stream, List<Metadata> metadata, Schema schema) implements Leaf {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.scan(this);
        }
    }

    /** Reads a reference table. */
    record TableScan(String table, Schema schema) implements Leaf {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.tableScan(this);
        }
    }

    /** A finite relation of constant expressions, which have the schema's types. */
    record Values(List<List<Expression>> rows, Schema schema) implements Leaf {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.values(this);
        }
    }

    /** A finite relation as a stream: its rows appear once, when the application first starts. */
    record Once(PlanNode input, Schema schema) implements Unary {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.once(this);
        }
    }

    /** Keeps the rows for which {@code filter} is true, and computes {@code columns} for them. */
    record Project(PlanNode input, @Nullable Expression filter, List<Expression> columns, Schema schema)
            implements Unary {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.project(this);
        }
    }

    /** Takes ROWTIME from a TIMESTAMP column. A NULL, or a time before an earlier row's, is a row error. */
    record SetRowtime(PlanNode input, int column, Schema schema) implements Unary {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.setRowtime(this);
        }
    }

    /** UNION ALL of inputs that have the schema's types. Finite inputs follow one another. */
    record Union(List<PlanNode> inputs, Schema schema) implements PlanNode {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.union(this);
        }
    }

    /**
     * GROUP BY. Emits {@code keys}, then {@code aggregates}, at each window's end. Keys that are constant within a
     * window may be among {@code keys}. Over the whole input and with no keys, it emits a row even for no input.
     */
    record Tumble(PlanNode input, Tumbling window, List<Integer> keys, List<Aggregate> aggregates, Schema schema)
            implements Unary {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.tumble(this);
        }
    }

    /** Windows that open with a key's first row. Emits {@code keys}, {@code aggregates}, the start and the end. */
    record Stagger(PlanNode input, long range, List<Integer> keys, List<Aggregate> aggregates, Schema schema)
            implements Unary {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.stagger(this);
        }
    }

    /** Windows that start at each multiple of {@code every} from 1970. Emits the same columns as {@link Stagger}. */
    record Hop(PlanNode input, long range, long every, List<Integer> keys, List<Aggregate> aggregates, Schema schema)
            implements Unary {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.hop(this);
        }
    }

    /** Windows that end {@code gap} after a key's last row. Emits the same columns as {@link Stagger}. */
    record Session(PlanNode input, long gap, List<Integer> keys, List<Aggregate> aggregates, Schema schema)
            implements Unary {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.session(this);
        }
    }

    /** Appends the sliding {@code functions} that share one PARTITION BY, whatever their frames. */
    record Over(PlanNode input, List<Integer> keys, List<SlidingFunction> functions, Schema schema) implements Unary {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.over(this);
        }
    }

    /** Emits, at once, the first row of each window with each value of {@code keys}. */
    record Distinct(PlanNode input, Tumbling window, List<Integer> keys, Schema schema) implements Unary {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.distinct(this);
        }
    }

    /**
     * Emits each window's rows at its end, sorted stably, up to {@code limit} ({@link Long#MAX_VALUE} for all). With a
     * null {@code window} the input is the output of a grouping: each closed window's rows are sorted with no delay,
     * and keep their ROWTIME.
     *
     * @param withTies whether the rows that equal the last one within the limit are kept too
     */
    record GroupSort(
            PlanNode input, @Nullable Tumbling window, List<SortKey> keys, long limit, boolean withTies, Schema schema)
            implements Unary {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.groupSort(this);
        }
    }

    /** T-sort: orders rows by a TIMESTAMP column, which becomes ROWTIME, and ties by {@code furtherKeys}. */
    record TimeSort(PlanNode input, int column, long within, List<SortKey> furtherKeys, Schema schema)
            implements Unary {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.timeSort(this);
        }
    }

    /** What a {@link TableJoin} emits for an input row. */
    enum TableJoinKind {
        /** The row's columns and the table's, for each match. */
        INNER,
        /** As INNER, or once with NULLs where nothing matches. */
        LEFT,
        /** Once: the row's columns, and a BOOLEAN that says whether anything matches. */
        EXISTS
    }

    /** Joins {@code input}, the left side, to a finite relation. Matches come in the table's order. */
    record TableJoin(PlanNode input, PlanNode table, TableJoinKind kind, JoinCondition condition, Schema schema)
            implements PlanNode {
        @Override
        public List<PlanNode> inputs() {
            return List.of(input, table);
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.tableJoin(this);
        }
    }

    /**
     * Joins rows whose spans overlap. Emits the left columns, the right columns, and a TIMESTAMP: the end of the
     * overlap, for a further join. ROWTIME is the start of the overlap.
     */
    record StreamJoin(JoinSide left, JoinSide right, JoinCondition condition, Schema schema) implements PlanNode {
        @Override
        public List<PlanNode> inputs() {
            return List.of(left.input(), right.input());
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.streamJoin(this);
        }
    }

    /** Waits until rows can be had in time order, for the upserts of a table. */
    record InTimeOrder(PlanNode input, Schema schema) implements Unary {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.inTimeOrder(this);
        }
    }

    /**
     * Keeps a table's groups, taking rows as they come. For each row it emits {@code keys}, {@code aggregates} with that
     * row, {@code aggregates} without it, and a BOOLEAN that says whether the group existed before.
     *
     * @param retention how far the bound may pass a group's newest row before it is forgotten; 0 for ever
     */
    record Accumulate(PlanNode input, List<Integer> keys, List<Aggregate> aggregates, long retention, Schema schema)
            implements Unary {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.accumulate(this);
        }
    }

    /**
     * Keeps the first {@code limit} rows of each key, by {@code order}. Whenever a rank gets another row, it emits that
     * row and the rank, a BIGINT from 1, with the ROWTIME of the row that caused the change.
     *
     * @param newestFirst whether a row goes before an earlier one that is equal in the order, rather than after it
     */
    record Rank(PlanNode input, List<Integer> keys, List<SortKey> order, boolean newestFirst, int limit, Schema schema)
            implements Unary {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.rank(this);
        }
    }

    /** Passes each row through {@code function}, which appends its columns. */
    record Apply(PlanNode input, TableFunction function, Schema schema) implements Unary {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.apply(this);
        }
    }

    /**
     * Emits {@code keys}, STATE and MESSAGE each time a key's alert changes. Columns that are absent are -1, and lengths
     * of time that are absent are 0.
     *
     * @param condition a BOOLEAN column; absent for WHEN SILENT
     * @param holdFor how long the condition, or the silence, must last
     * @param resolveCondition a BOOLEAN column; where absent, a false condition (or after silence, any row) resolves
     */
    record Alert(
            PlanNode input,
            List<Integer> keys,
            int condition,
            long holdFor,
            int message,
            int resolveCondition,
            int resolveMessage,
            long expireAfter,
            Schema schema)
            implements Unary {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.alert(this);
        }
    }
}
