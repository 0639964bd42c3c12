package pumphouse.rows;

import java.util.List;
import java.util.stream.Stream;

/** The columns of a stream or table, in order. The hidden ROWTIME is not among them. */
public record Schema(List<Field> fields) {
    public Schema {
        fields = List.copyOf(fields);
    }

    public static Schema of(Field... fields) {
        return new Schema(List.of(fields));
    }

    public int size() {
        return fields.size();
    }

    public Field field(int index) {
        return fields.get(index);
    }

    public SqlType type(int index) {
        return fields.get(index).type();
    }

    public List<String> names() {
        return fields.stream().map(Field::name).toList();
    }

    /** The columns at {@code indexes}, in that order. */
    public Schema select(List<Integer> indexes) {
        return new Schema(indexes.stream().map(fields::get).toList());
    }

    public Schema concat(Schema other) {
        return new Schema(Stream.concat(fields.stream(), other.fields.stream()).toList());
    }
}
