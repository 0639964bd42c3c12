package pumphouse.formats;

import pumphouse.formats.output.CsvPrinter;
import pumphouse.formats.output.JsonPrinter;
import pumphouse.formats.output.OutputBuffer;
import pumphouse.rows.Batch;
import pumphouse.rows.Schema;

/** Turns each row into a record of its own, as KDA did. Confined to one thread. */
@FunctionalInterface
public interface RecordEncoder {
    byte[] encode(Batch rows, int row);

    /** {@code json} gives an object with no line end; {@code csv} gives one line with its end, and no header. */
    static RecordEncoder of(String format, Schema schema) {
        OutputBuffer buffer = new OutputBuffer();
        JsonPrinter json = new JsonPrinter(schema);
        CsvPrinter csv = new CsvPrinter(schema);
        return switch (format) {
            case "json" ->
                (rows, row) -> {
                    json.print(rows, row, buffer);
                    return buffer.takeBytes();
                };
            case "csv" ->
                (rows, row) -> {
                    csv.print(rows, row, buffer);
                    return buffer.takeBytes();
                };
            default -> throw new IllegalArgumentException("no such format: " + format);
        };
    }
}
