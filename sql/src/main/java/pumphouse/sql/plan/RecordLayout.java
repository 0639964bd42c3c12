package pumphouse.sql.plan;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import pumphouse.rows.Schema;

/** What to take from each record, and the options that say how records are written. */
public record RecordLayout(List<RecordField> fields, Options options) {
    public RecordLayout {
        fields = List.copyOf(fields);
    }

    public Schema schema() {
        return new Schema(fields.stream().map(RecordField::field).toList());
    }

    /** The index of every field, for a reader that is to skip none. */
    public Set<Integer> allFields() {
        return IntStream.range(0, fields.size()).boxed().collect(Collectors.toSet());
    }
}
