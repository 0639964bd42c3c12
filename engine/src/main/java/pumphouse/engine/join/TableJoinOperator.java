package pumphouse.engine.join;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.expression.PairCondition;
import pumphouse.engine.operator.Operator;
import pumphouse.engine.operator.Rejections;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.state.KeyTable;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.rows.RowException;
import pumphouse.rows.WordColumn;
import pumphouse.sql.plan.PlanNode;

/** Joins each row, at once, to the rows of a finite table that match it, in the table's order. It keeps no state. */
public final class TableJoinOperator implements Operator {
    private static final int NO_ROW = -1;

    private final PlanNode.TableJoinKind kind;
    private final List<Integer> keyColumns;
    private final @Nullable PairCondition residual;
    private final Rejections rejections;
    private final Batch table;
    private final KeyTable index;

    /** The table's rows with one key form a chain: the first for each slot, and the next for each row. */
    private final int[] firstRows;

    private final int[] nextRows;

    public TableJoinOperator(
            PlanNode.TableJoin node, Batch table, @Nullable PairCondition residual, Rejections rejections) {
        this.kind = node.kind();
        this.keyColumns = node.condition().leftKeys();
        this.residual = residual;
        this.rejections = rejections;
        this.table = table;
        index = new KeyTable(node.table().schema().select(node.condition().rightKeys()), table.size());
        firstRows = new int[table.size()];
        nextRows = new int[table.size()];
        Arrays.fill(firstRows, NO_ROW);
        KeyTable.Probe probe = index.probe(table.select(node.condition().rightKeys()));
        boolean[] withNull = JoinKeys.withNull(probe.keys());
        for (int row = table.size() - 1; row >= 0; row--) {
            if (!withNull[row]) {
                int slot = index.findOrAdd(probe, row);
                nextRows[row] = firstRows[slot];
                firstRows[slot] = row;
            }
        }
    }

    @Override
    public Slice process(List<Slice> inputs) {
        Slice input = inputs.get(0);
        KeyTable.Probe probe = index.probe(input.rows().select(keyColumns));
        if (residual != null) {
            residual.bind(input.rows().columns(), table.columns());
        }
        IntArrayList leftRows = new IntArrayList(input.size());
        IntArrayList rightRows = new IntArrayList(input.size());
        boolean oneForEach = true;
        for (int row = 0; row < input.size(); row++) {
            int before = leftRows.size();
            try {
                match(row, index.find(probe, row), leftRows, rightRows);
            } catch (RowException error) {
                leftRows.resize(before);
                rightRows.resize(before);
                rejections.reject(input, row, error);
            }
            oneForEach &= leftRows.size() == before + 1;
        }
        Slice left = oneForEach ? input : input.gather(leftRows.buffer, leftRows.size());
        return left.withRows(left.rows().with(rightColumns(rightRows)));
    }

    private void match(int row, int slot, IntArrayList leftRows, IntArrayList rightRows) {
        boolean matched = false;
        for (int match = slot == KeyTable.ABSENT ? NO_ROW : firstRows[slot]; match != NO_ROW; match = nextRows[match]) {
            if (residual == null || residual.test(row, match)) {
                leftRows.add(row);
                rightRows.add(match);
                matched = true;
                if (kind == PlanNode.TableJoinKind.EXISTS) {
                    return;
                }
            }
        }
        if (!matched && kind != PlanNode.TableJoinKind.INNER) {
            leftRows.add(row);
            rightRows.add(NO_ROW);
        }
    }

    private List<Column> rightColumns(IntArrayList rightRows) {
        if (kind != PlanNode.TableJoinKind.EXISTS) {
            return table.gather(rightRows.buffer, rightRows.size()).columns();
        }
        long[] exists = new long[rightRows.size()];
        Arrays.setAll(exists, row -> rightRows.get(row) == NO_ROW ? 0 : 1);
        return List.of(new WordColumn(exists));
    }
}
