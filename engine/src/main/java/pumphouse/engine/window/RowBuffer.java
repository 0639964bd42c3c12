package pumphouse.engine.window;

import java.util.stream.IntStream;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.RowStore;
import pumphouse.engine.state.SavedState;
import pumphouse.rows.Batch;
import pumphouse.rows.BatchBuilder;
import pumphouse.rows.Schema;

/** The rows of an open window that has no key, in the order of their arrival. */
public final class RowBuffer {
    private final Schema schema;
    private BatchBuilder rows;

    public RowBuffer(Schema schema) {
        this.schema = schema;
        rows = new BatchBuilder(schema, 0);
    }

    public boolean isEmpty() {
        return rows.size() == 0;
    }

    public int size() {
        return rows.size();
    }

    public void add(Batch source, int from, int to) {
        rows.addRange(source, from, to);
    }

    /** Returns the rows, and empties the buffer. */
    public Batch take() {
        Batch taken = rows.build();
        rows = new BatchBuilder(schema, 0);
        return taken;
    }

    public long bytes() {
        return RowStore.bytesOf(view());
    }

    /** Needs no copy, because rows that have been added never change. */
    public Frozen freeze() {
        Batch frozen = view();
        return sink -> IntStream.range(0, frozen.size())
                .forEach(row -> sink.entry(0, row, output -> RowStore.write(frozen, row, output)));
    }

    public void restore(SavedState state) {
        state.forEachEntry((order, input) -> {
            int row = rows.addRows(1);
            for (int index = 0; index < schema.size(); index++) {
                rows.column(index).set(row, input.readValue());
            }
        });
    }

    private Batch view() {
        return new Batch(
                rows.size(),
                IntStream.range(0, schema.size()).mapToObj(rows::column).toList());
    }
}
