package pumphouse.engine.analytics;

import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.aggregate.Numbers;
import pumphouse.rows.Batch;
import pumphouse.rows.Schema;
import pumphouse.rows.WordColumn;

/** Reads some numeric columns of a row as a point in space. */
record Points(Schema schema, List<Integer> dimensions) {
    /** Null if any coordinate is NULL. */
    double @Nullable [] at(Batch rows, int row) {
        double[] point = new double[dimensions.size()];
        for (int dimension = 0; dimension < point.length; dimension++) {
            int index = dimensions.get(dimension);
            WordColumn column = rows.words(index);
            if (column.isNull(row)) {
                return null;
            }
            point[dimension] = Numbers.toDouble(schema.type(index), column.values()[row]);
        }
        return point;
    }
}
