package pumphouse.cli;

import java.io.Closeable;
import java.io.Flushable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.Output;
import pumphouse.engine.table.TableRows;
import pumphouse.formats.Decoded;
import pumphouse.formats.RowWriter;
import pumphouse.rows.Batch;
import pumphouse.rows.BatchBuilder;
import pumphouse.runtime.files.FileRun;
import pumphouse.sql.plan.Plan;

/** Sends one stream to a writer, and {@code error_stream} to a file or else to a short list for the user. */
final class RunOutput implements Output, Flushable, Closeable {
    private static final int ERRORS_SHOWN = 5;
    private static final int ERROR_WIDTH = 400;

    private final String wanted;
    private final @Nullable TableRows table;
    private final RowWriter results;
    private final @Nullable RowWriter errorWriter;
    private final @Nullable OutputStream errorFile;
    private final Terminal terminal;
    private final Deque<String> errorsToShow = new ArrayDeque<>();
    private long rowCount;
    private long errorCount;

    /** {@code table} is given where {@code wanted} is the feed of one, whose rows are then written instead. */
    RunOutput(
            String wanted,
            @Nullable TableRows table,
            RowWriter results,
            @Nullable OutputStream errorFile,
            Terminal terminal) {
        this.wanted = wanted;
        this.table = table;
        this.results = results;
        this.errorFile = errorFile;
        errorWriter = errorFile == null ? null : RowWriter.of(RowWriter.Format.JSONL, Plan.ERROR_SCHEMA, errorFile);
        this.terminal = terminal;
    }

    @Override
    public void accept(String stream, Batch rows, long[] rowtimes) {
        try {
            if (stream.equals(wanted)) {
                write(table == null ? List.of(rows) : table.add(rows, rowtimes));
            }
            if (stream.equals(Plan.ERROR_STREAM)) {
                acceptErrors(rows);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Tells that the input has ended, so that the rows of a table are final. */
    void finishTable() throws IOException {
        if (table != null) {
            write(table.finish());
        }
    }

    private void write(List<Batch> batches) throws IOException {
        for (Batch rows : batches) {
            results.write(rows);
            rowCount += rows.size();
        }
    }

    /** Reports a record of a reference file as the application reports one of a source. */
    void acceptBadReference(Decoded.BadRecord record) {
        String hex = HexFormat.of().withUpperCase().formatHex(record.bytes());
        Batch row = new BatchBuilder(Plan.ERROR_SCHEMA, 1)
                .add(null, "WARNING", record.kind().label(), record.message(), null, hex, "null")
                .build();
        accept(Plan.ERROR_STREAM, row, new long[1]);
    }

    private void acceptErrors(Batch rows) throws IOException {
        if (errorWriter != null) {
            errorWriter.write(rows);
        } else if (!wanted.equals(Plan.ERROR_STREAM)) {
            for (int row = 0; row < rows.size() && errorCount + row < ERRORS_SHOWN; row++) {
                errorsToShow.add(describe(rows, row));
            }
        }
        errorCount += rows.size();
    }

    private static String describe(Batch errors, int row) {
        String message = text(errors, "MESSAGE", row);
        String pump = text(errors, "PUMP_NAME", row);
        String line = text(errors, "ERROR_NAME", row) + ": " + message;
        if (!pump.equals("null")) {
            byte[] data = HexFormat.of().parseHex(text(errors, "DATA_ROW", row));
            line += " (pump " + pump + ", row " + new String(data, StandardCharsets.UTF_8) + ")";
        }
        return line.length() > ERROR_WIDTH ? line.substring(0, ERROR_WIDTH) + "..." : line;
    }

    private static String text(Batch errors, String column, int row) {
        return String.valueOf(
                errors.column(Plan.ERROR_SCHEMA.names().indexOf(column)).get(row));
    }

    long errorCount() {
        return errorCount;
    }

    /** The last words of a run. */
    String summary(FileRun.Totals totals, double seconds) {
        String summary = String.format(
                Locale.ROOT,
                "%s in, %s out of %s, %s, %s, in %.1f s",
                count(totals.records(), "row"),
                count(rowCount, "row"),
                wanted,
                count(errorCount, "error"),
                count(totals.late(), "late row"),
                seconds);
        boolean hidden = errorWriter == null && !wanted.equals(Plan.ERROR_STREAM) && errorCount > ERRORS_SHOWN;
        return hidden ? "... and more: --errors FILE keeps them all, with their rows.\n" + summary : summary;
    }

    static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }

    @Override
    public void flush() throws IOException {
        if (errorWriter != null) {
            errorWriter.flush();
        }
        results.flush();
        showErrors();
    }

    @Override
    public void close() throws IOException {
        try (errorFile) {
            if (errorWriter != null) {
                errorWriter.finish();
            }
            results.finish();
        }
        showErrors();
    }

    private void showErrors() {
        while (!errorsToShow.isEmpty()) {
            terminal.tell(errorsToShow.remove());
        }
    }
}
