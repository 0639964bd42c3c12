package pumphouse.formats;

import pumphouse.formats.output.OutputBuffer;
import pumphouse.formats.output.ValuePrinter;
import pumphouse.rows.Column;
import pumphouse.rows.SqlType;

/** Values as results show them: {@code 2020-04-06 16:51:00.000}, {@code 12.50}, binary in base64. */
public final class ValueText {
    private ValueText() {}

    /** The text of one value, unquoted. NULL reads {@code NULL}. */
    public static String of(SqlType type, Column column, int row) {
        Object value = column.get(row);
        if (value == null) {
            return "NULL";
        }
        if (value instanceof String text) {
            return text;
        }
        OutputBuffer buffer = new OutputBuffer();
        ValuePrinter.print(type, column, row, buffer);
        return buffer.toString();
    }
}
