package pumphouse.runtime.files;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.Cut;
import pumphouse.formats.RecordCutter;
import pumphouse.formats.input.Format;
import pumphouse.formats.input.FormatOptions;
import pumphouse.formats.input.Mark;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.RecordLayout;
import pumphouse.sql.text.Located;

/**
 * Gives the records of a file or a pipe, as {@link RecordCutter} cuts them for a stream.
 *
 * @param source how an application reads the stream; null if none does with declared columns
 * @param stated options of the file, which win over the source's
 */
public record FileRecords(@Nullable RecordLayout source, Options stated) {
    /** A request takes 16 MB, and base64 makes a record a third larger. */
    public static final int LARGEST_RECORD = 11 << 20;

    /** Ends the fault of a record that is not sent. */
    static final String LEFT_OUT = " (left out)";

    /** Takes the records, in order. It must refuse one over {@link #LARGEST_RECORD}. */
    public interface Destination {
        void add(byte[] record) throws IOException;

        /** No further record is ready. */
        default void flush() throws IOException {}
    }

    /** A record that cannot be read is reported to {@code faults}. If it was to be sent as it is, it still is. */
    public void read(Input file, Destination records, Consumer<String> faults) throws IOException {
        RecordLayout stream =
                source != null ? source : new RecordLayout(List.of(), new Options(Map.of(), stated.owner()));
        RecordLayout layout = new RecordLayout(stream.fields(), optionsOfFile(stream));
        Input input = file;
        if (new Cut(layout, stream, false).mayDiscover()) {
            // A sample does not wait for more of a pipe that has fallen quiet.
            Sample sample = Sample.of(file, layout.options());
            layout = new RecordLayout(sample.fields(), sample.options());
            input = sample.input();
        }
        try (RecordCutter cutter = RecordCutter.open(
                file.name(), input.opener().open(), new Cut(layout, stream, false), Mark.START, true)) {
            for (List<RecordCutter.Piece> pieces; (pieces = cutter.next()) != null; records.flush()) {
                for (RecordCutter.Piece piece : pieces) {
                    if (piece.fault() != null) {
                        faults.accept(piece.fault() + (piece.isRecord() ? " (put as it is)" : LEFT_OUT));
                    }
                    if (piece.isRecord()) {
                        records.add(piece.data());
                    }
                }
            }
        }
    }

    /** A source that reads JSON says nothing of how a file is written, but for the spelling of its values. */
    private Options optionsOfFile(RecordLayout stream) {
        Map<String, Located> options = new LinkedHashMap<>(stream.options().values());
        if (Format.ofRecords(FormatOptions.of(stream.options()), stream.fields()) == Format.JSON) {
            options.keySet().removeAll(List.of("format", "row_path", "mapping"));
        }
        options.putAll(stated.values());
        return new Options(options, stated.owner());
    }
}
