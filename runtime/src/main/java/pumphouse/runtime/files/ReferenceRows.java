package pumphouse.runtime.files;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import pumphouse.formats.Decoded;
import pumphouse.rows.Batch;
import pumphouse.rows.BatchBuilder;
import pumphouse.sql.plan.RecordLayout;
import pumphouse.sql.plan.ReferenceTable;

/** The contents of a reference table, the records that gave no row, and the files that both came from. */
public record ReferenceRows(Batch rows, List<Decoded.BadRecord> badRecords, List<Input> files) {
    public static ReferenceRows load(ReferenceTable table, List<Input> inputs) throws IOException {
        RecordLayout layout = table.layout();
        BatchBuilder rows = new BatchBuilder(layout.schema(), 0);
        List<Decoded.BadRecord> bad = new ArrayList<>();
        try (InputChain records = new InputChain(inputs, layout, layout.allFields(), 1)) {
            for (Decoded decoded = records.next(); decoded != null; decoded = records.next()) {
                rows.addRange(decoded.rows(), 0, decoded.rows().size());
                bad.addAll(decoded.badRecords());
            }
        }
        return new ReferenceRows(rows.build(), bad, inputs);
    }
}
