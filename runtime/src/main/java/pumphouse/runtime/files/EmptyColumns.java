package pumphouse.runtime.files;

import java.util.BitSet;
import java.util.List;
import java.util.Set;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.rows.Schema;

/** Notices the fields of a source that no record gives a value: a misspelt name or path fails in no other way. */
final class EmptyColumns {
    private final Schema fields;
    private final BitSet empty = new BitSet();
    private boolean anyRow;

    EmptyColumns(Schema fields, Set<Integer> decoded) {
        this.fields = fields;
        decoded.forEach(empty::set);
    }

    void watch(Batch rows) {
        anyRow |= rows.size() > 0;
        for (int field = empty.nextSetBit(0); field >= 0; field = empty.nextSetBit(field + 1)) {
            Column values = rows.column(field);
            int row = 0;
            while (row < rows.size() && values.isNull(row)) {
                row++;
            }
            empty.set(field, row == rows.size());
        }
    }

    /** Their names; none if there was no row at all. */
    List<String> names() {
        return anyRow
                ? empty.stream().mapToObj(field -> fields.field(field).name()).toList()
                : List.of();
    }
}
