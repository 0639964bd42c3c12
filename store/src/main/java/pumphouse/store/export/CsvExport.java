package pumphouse.store.export;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import pumphouse.store.query.ResultColumn;
import pumphouse.store.query.Rows;

/**
 * Rows as CSV for a spreadsheet, under a header. NULL is an empty cell, and empty text is {@code ""}. Text that a spreadsheet
 * would take for a formula gets an apostrophe in front.
 */
public final class CsvExport {
    private static final Pattern FORMULA = Pattern.compile("[\\t\\r]|[\\s\\p{Z}]*+[-=+@\\uFF0D\\uFF1D\\uFF0B\\uFF20]");
    /** Some spreadsheets divide cells at semicolons or tabs. */
    private static final Pattern NEEDS_QUOTES = Pattern.compile("[,;\"\\t\\r\\n]|^$|^ | $");

    private CsvExport() {}

    public static void write(Rows rows, OutputStream out) throws IOException {
        @Nullable Object[] row = rows.columns().stream().map(ResultColumn::name).toArray();
        StringBuilder line = new StringBuilder();
        for (; row != null; row = rows.next()) {
            line.setLength(0);
            for (int index = 0; index < row.length; index++) {
                line.append(index == 0 ? "" : ",").append(cell(row[index]));
            }
            out.write(line.append("\r\n").toString().getBytes(StandardCharsets.UTF_8));
        }
    }

    private static String cell(@Nullable Object value) {
        if (value == null) {
            return "";
        }
        String text = ResultText.of(value);
        if (value instanceof Number) {
            return text;
        }
        String inert = FORMULA.matcher(text).lookingAt() ? "'" + text : text;
        return NEEDS_QUOTES.matcher(inert).find() ? '"' + inert.replace("\"", "\"\"") + '"' : inert;
    }
}
