package pumphouse.sql.plan;

import java.util.List;
import pumphouse.rows.Schema;

/** What to take from each record, and the options that say how records are written. */
public record RecordLayout(List<RecordField> fields, Options options) {
    public RecordLayout {
        fields = List.copyOf(fields);
    }

    public Schema schema() {
        return new Schema(fields.stream().map(RecordField::field).toList());
    }
}
