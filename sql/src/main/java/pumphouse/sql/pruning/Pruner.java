package pumphouse.sql.pruning;

import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.plan.Budget;
import pumphouse.sql.plan.Columns;
import pumphouse.sql.plan.PlanNode;
import pumphouse.sql.text.Span;

/**
 * Rebuilds a pump's query without the columns, aggregates and windows that nothing reads, so that no field is decoded,
 * and no value kept in state, in vain. A view that is used twice becomes two trees.
 */
public final class Pruner {
    private final Budget budget;
    private final Span pump;
    private final Map<String, BitSet> columnsRead = new LinkedHashMap<>();

    public Pruner(Budget budget, Span pump) {
        this.budget = budget;
        this.pump = pump;
    }

    public PlanNode prune(PlanNode query) {
        return exactly(query, Columns.range(0, query.schema().size())).node();
    }

    /** The columns that the pruned query reads of each stream and source. */
    public Map<String, BitSet> columnsRead() {
        return columnsRead;
    }

    /** The node with the {@code wanted} columns, and perhaps others that cost nothing or that it cannot drop. */
    Pruned atLeast(PlanNode node, BitSet wanted) {
        budget.spend(node.schema().size(), pump);
        return budget.descend(pump, () -> node.accept(new NodePruner(this, wanted)));
    }

    Pruned exactly(PlanNode node, BitSet wanted) {
        Pruned kept = atLeast(node, wanted);
        List<Integer> columns = Columns.list(wanted);
        if (kept.columns().equals(columns)) {
            return kept;
        }
        List<Expression> values = columns.stream()
                .map(column -> Columns.ref(kept.schema(), kept.at(column)))
                .toList();
        return new Pruned(Projects.of(kept.node(), null, values, node.schema().select(columns)), columns);
    }

    /** The columns that some of the values read. */
    BitSet readBy(Stream<Expression> values) {
        BitSet read = new BitSet();
        values.forEach(value -> {
            budget.spend(value, pump);
            read.or(Columns.readBy(value));
        });
        return read;
    }
}
