package pumphouse.engine.graph;

import java.util.ArrayList;
import java.util.List;
import pumphouse.engine.Replay;
import pumphouse.engine.operator.Bounds;
import pumphouse.engine.operator.Operator;
import pumphouse.engine.operator.Rejections;
import pumphouse.engine.operator.Slice;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.sql.plan.PlanNode;

/** Where a pump reads a stream: picks the columns that it asked for, counts the rows, and adds any that are replayed. */
record ScanOperator(
        PlanNode.Scan scan, Flow stream, String pump, Tallies tallies, StepContext context, Rejections withheld)
        implements Operator {
    @Override
    public Slice process(List<Slice> inputs) {
        Slice input = inputs.get(0);
        int width = stream.schema().size();
        List<Column> columns = new ArrayList<>(input.rows().columns().subList(0, width));
        scan.metadata()
                .forEach(item -> columns.add(input.rows().column(width + SourceOperator.METADATA.indexOf(item))));
        Slice rows = input.withRows(new Batch(input.size(), columns));
        Replay replay = context.replay();
        if (replay != null && replay.pump().equals(pump) && replay.stream().equals(scan.stream())) {
            rows = Slice.concat(scan.schema(), List.of(rows, replayed(replay, input.bounds())), input.bounds());
        }
        tallies.rowsIn += rows.size();
        return context.sifted(rows, pump, scan.stream(), withheld);
    }

    private Slice replayed(Replay replay, Bounds bounds) {
        Batch rows = replay.rows();
        List<Column> metadata = scan.schema().fields().stream()
                .skip(stream.schema().size())
                .map(field -> Column.ofNulls(field.type(), rows.size()))
                .toList();
        boolean hasPresentTime = stream.ordered() && bounds.last() != Bounds.NONE && bounds.last() != Bounds.END;
        return Slice.at(rows.with(metadata), hasPresentTime ? bounds.last() : replay.rowtime(), 0, bounds);
    }
}
