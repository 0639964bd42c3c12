package pumphouse.engine.join;

import pumphouse.rows.Batch;
import pumphouse.rows.Column;

/** The rule that a NULL key joins nothing, which hash tables, where NULLs are equal, do not know. */
final class JoinKeys {
    private JoinKeys() {}

    /** For each row, whether any of its keys is NULL. */
    static boolean[] withNull(Batch keys) {
        boolean[] withNull = new boolean[keys.size()];
        for (Column column : keys.columns()) {
            for (int row = 0; row < withNull.length; row++) {
                withNull[row] |= column.isNull(row);
            }
        }
        return withNull;
    }
}
