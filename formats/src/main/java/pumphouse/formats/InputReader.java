package pumphouse.formats;

import java.io.Closeable;
import java.io.InputStream;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.csv.CsvDecoder;
import pumphouse.formats.csv.CsvEvidence;
import pumphouse.formats.csv.CsvTable;
import pumphouse.formats.csv.HeaderSearch;
import pumphouse.formats.input.BlockReader;
import pumphouse.formats.input.Format;
import pumphouse.formats.input.FormatOptions;
import pumphouse.formats.input.Input;
import pumphouse.formats.input.Mark;
import pumphouse.formats.input.Projection;
import pumphouse.formats.input.RowSource;
import pumphouse.formats.json.JsonDecoder;
import pumphouse.formats.json.JsonLayout;
import pumphouse.formats.value.Conventions;
import pumphouse.formats.xml.XmlReader;
import pumphouse.sql.plan.RecordLayout;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.SqlException;

/**
 * Reads a file or a pipe of any size as runs of rows.
 *
 * <p>The rows, the bad records and their line numbers depend on the bytes alone, not on the number of threads or on
 * how the bytes arrive. Only the division into runs does. Confined to one thread.
 */
public final class InputReader implements Closeable {
    private final Input input;
    private final RowSource source;

    private InputReader(Input input, RowSource source) {
        this.input = input;
        this.source = source;
    }

    /**
     * Reads as far as the first row. The reader owns {@code bytes}, and closes it even if this fails.
     *
     * @param displayName names the input in messages; its extension hints at the format
     * @param wantedFields the indexes of the fields to fill in. Other declared fields are still checked.
     * @param threads how many may decode, the caller's included
     * @throws InputException if the input cannot be read at all
     * @throws SqlException if an option or a path is wrong
     */
    public static InputReader open(
            String displayName, InputStream bytes, RecordLayout layout, Set<Integer> wantedFields, int threads) {
        try {
            FormatOptions options = FormatOptions.of(layout.options());
            Input input = Input.open(displayName, bytes, options.encoding());
            Format format = Format.of(options, input, layout.fields());
            return open(input, format, new Projection(layout, wantedFields, options), Mark.START, threads);
        } catch (RuntimeException e) {
            Input.closeAfter(e, bytes);
            throw e;
        }
    }

    /** XML is read from the input's position, whatever the start. */
    static InputReader open(Input input, Format format, Projection projection, Mark start, int threads) {
        Layouts.check(projection.layout(), format);
        RowSource source = switch (format) {
            case JSON -> {
                JsonLayout layout = JsonLayout.of(projection);
                yield new BlockReader(input, start, threads, () -> new JsonDecoder(layout, projection.collector()));
            }
            case CSV, TSV -> openTable(input, HeaderSearch.find(input, format, projection), projection, start, threads);
            case TEXT -> openTable(input, CsvTable.ofLines(projection.options()), projection, start, threads);
            case XML -> new XmlReader(input, projection, false);
            case BYTES ->
                throw new SqlException(
                        ErrorCode.INVALID_OPTION,
                        projection.layout().options().owner(),
                        "The format bytes reads the records of a stream, not a file",
                        "Deploy the application to a server, or read lines with format = 'text'.");
        };
        return new InputReader(input, source);
    }

    private static RowSource openTable(Input input, CsvTable table, Projection projection, Mark start, int threads) {
        Conventions conventions = CsvEvidence.conventions(input, table, projection);
        Mark first = start.offset() > table.bodyOffset() ? start : new Mark(table.bodyOffset(), table.bodyLine(), 0);
        return new BlockReader(input, first, threads, () -> new CsvDecoder(table, projection.collector(conventions)));
    }

    /**
     * The next rows and bad records, of which there is at least one, or null at the end. Waits only while no whole
     * record has arrived.
     *
     * @throws InputException if the rest cannot be read, or is ambiguous. Every row before that has been returned.
     */
    public @Nullable Decoded next() {
        return source.next();
    }

    RowSource source() {
        return source;
    }

    /** Promises that no origin of the rows returned so far will be asked for, so that their bytes can be used again. */
    public void release() {
        source.release();
    }

    @Override
    public void close() {
        source.stop();
        input.close();
    }
}
