package pumphouse.runtime.script;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import pumphouse.formats.ValueText;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.rows.Schema;
import pumphouse.rows.TypeKind;
import pumphouse.sql.Names;

/**
 * A row that an application gave.
 *
 * @param values each as it is printed; empty for NULL
 */
record Row(Schema schema, List<Optional<String>> values, long rowtime) {
    static Row of(Schema schema, Batch rows, int row, long rowtime) {
        List<Optional<String>> values = new ArrayList<>();
        for (int index = 0; index < schema.size(); index++) {
            Column column = rows.column(index);
            values.add(
                    column.isNull(row) ? Optional.empty() : Optional.of(ValueText.of(schema.type(index), column, row)));
        }
        return new Row(schema, values, rowtime);
    }

    /** The text in the column called {@code name}; empty for NULL. */
    String text(String name) {
        return values.get(schema.names().indexOf(name)).orElse("");
    }

    /** One value as a script would expect it. */
    String literal(int index) {
        TypeKind kind = schema.type(index).kind();
        return values.get(index)
                .map(text -> kind.isNumber() || kind == TypeKind.BOOLEAN
                        ? text.toUpperCase(Locale.ROOT)
                        : Names.literal(text))
                .orElse("NULL");
    }

    /** The row as a script would expect it. */
    @Override
    public String toString() {
        return IntStream.range(0, values.size()).mapToObj(this::literal).collect(Collectors.joining(", ", "(", ")"))
                + " at " + ScriptTime.format(rowtime);
    }
}
