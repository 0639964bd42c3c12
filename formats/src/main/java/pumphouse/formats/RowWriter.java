package pumphouse.formats;

import java.io.IOException;
import java.io.OutputStream;
import pumphouse.formats.output.CsvWriter;
import pumphouse.formats.output.JsonLinesWriter;
import pumphouse.formats.output.TableWriter;
import pumphouse.rows.Batch;
import pumphouse.rows.Schema;

/** Prints rows in UTF-8. It has a buffer of its own, never closes the stream, and is confined to one thread. */
public interface RowWriter {
    enum Format {
        TABLE,
        JSONL,
        CSV
    }

    /** A writer of batches whose first columns are those of {@code schema}. */
    static RowWriter of(Format format, Schema schema, OutputStream out) {
        return switch (format) {
            case TABLE -> new TableWriter(schema, out);
            case JSONL -> new JsonLinesWriter(schema, out);
            case CSV -> new CsvWriter(schema, out);
        };
    }

    void write(Batch batch) throws IOException;

    /** Sends on every row so far. Call it before waiting for input, not after every batch. */
    void flush() throws IOException;

    /** Flushes, and adds whatever the format prints at the end. */
    default void finish() throws IOException {
        flush();
    }
}
