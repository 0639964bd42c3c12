package pumphouse.formats;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.csv.CsvTable;
import pumphouse.formats.csv.HeaderSearch;
import pumphouse.formats.input.BlockDecoder;
import pumphouse.formats.input.Format;
import pumphouse.formats.input.FormatOptions;
import pumphouse.formats.input.Input;
import pumphouse.formats.input.Limits;
import pumphouse.formats.input.Mark;
import pumphouse.formats.input.Projection;
import pumphouse.formats.input.RowSource;
import pumphouse.formats.json.JsonLayout;
import pumphouse.formats.xml.XmlReader;
import pumphouse.rows.Field;
import pumphouse.rows.RowException;
import pumphouse.rows.SqlType;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.RecordField;
import pumphouse.sql.plan.RecordLayout;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.Span;

/**
 * Cuts a file into records that, read one by one, give the rows that the whole file would.
 *
 * <p>JSON, lines of text and XML are left as they are written. CSV depends on its file for its header, delimiter and
 * spelling of numbers and dates, so each row is read here and written out again. Confined to one thread.
 */
public final class RecordCutter implements Closeable {
    private final Input input;
    private final Mark start;
    private final RecordLayout file;
    private final Format format;

    /** A stream that has an encoding would apply it again, but for a byte-order mark. */
    private final boolean marked;

    /** Null if the whole file is one record. */
    private final @Nullable Rows rows;

    /**
     * A record, or what could not be read.
     *
     * @param place as in {@code trips.csv:17}
     * @param fault the place and the cause, if it could not be read
     * @param isRecord false for a faulty row that only its file gives a meaning, and that a stream might misread
     */
    public record Piece(byte[] data, String place, @Nullable String fault, boolean isRecord) {}

    /** Gives one row for each record, and makes the records of a run of them. */
    private record Rows(RowSource source, Function<Decoded, List<byte[]>> records, boolean rewritten) {}

    private RecordCutter(Input input, Cut cut, Mark start) {
        this.input = input;
        this.start = start;
        RecordLayout stream = cut.stream();
        file = stream != null && formatOf(cut.file()).isTable() && cut.lacksColumns()
                ? cut.fileAs(Discovery.of(input, cut.file().options()))
                : cut.file();
        format = stream == null && formatOf(file).isTable() ? Format.TEXT : formatOf(file);
        marked = stream != null && FormatOptions.of(stream.options()).encoding() != null;
        if (format == Format.XML) {
            input.startAt(start.offset());
        }
        rows = stream != null ? rowsFor(cut, stream) : format == Format.XML ? null : wholeRecords();
    }

    /**
     * The cutter owns {@code bytes}, and closes it even if this fails.
     *
     * @param bytes from the start of the file, even if reading is to start later
     * @param finished false if the file may grow. A record that more bytes could change is then left for later
     * @throws InputException if the file cannot be read at all
     */
    public static RecordCutter open(String name, InputStream bytes, Cut cut, Mark start, boolean finished) {
        try {
            return new RecordCutter(
                    Input.open(
                            name, bytes, FormatOptions.of(cut.file().options()).encoding(), finished),
                    cut,
                    start);
        } catch (RuntimeException e) {
            Input.closeAfter(e, bytes);
            throw e;
        }
    }

    public Format format() {
        return format;
    }

    /**
     * The next pieces in the file's order, or null at the end.
     *
     * @throws InputException if the rest cannot be read
     */
    public @Nullable List<Piece> next() {
        if (rows == null) {
            return document();
        }
        Decoded run = rows.source.next();
        if (run == null) {
            return null;
        }
        List<byte[]> records = rows.records.apply(run);
        List<Piece> pieces = new ArrayList<>(records.size());
        int row = 0;
        for (Decoded.BadRecord bad : run.badRecords()) {
            for (; row < bad.rowsBefore(); row++) {
                pieces.add(piece(records.get(row), run.origins().place(row)));
            }
            // Its message starts with the input's name, a colon, its line and another colon.
            String place = bad.message()
                    .substring(0, bad.message().indexOf(':', input.name().length() + 1));
            boolean cutShort = bad.kind() == RowException.Kind.LIMIT;
            pieces.add(new Piece(bad.bytes(), place, bad.message(), !rows.rewritten && !cutShort));
        }
        for (; row < records.size(); row++) {
            pieces.add(piece(records.get(row), run.origins().place(row)));
        }
        rows.source.release();
        return pieces;
    }

    /** Where to take the file up again, once {@link #next} has given null. */
    public Mark end() {
        return rows == null ? new Mark(input.position(), 1, BlockDecoder.START) : rows.source.end();
    }

    /** Whether the bytes ended inside a record or an array. Ask once {@link #next} has given null. */
    public boolean endsMidway() {
        return end().offset() < input.position() || end().state() != BlockDecoder.START;
    }

    @Override
    public void close() {
        input.close();
    }

    private @Nullable Rows rowsFor(Cut cut, RecordLayout stream) {
        FormatOptions options = FormatOptions.of(file.options());
        if (format.isTable() && (!options.kda() || Boolean.TRUE.equals(options.header()))) {
            return rewritten(HeaderSearch.find(input, format, everything(file)), stream);
        }
        if (format != Format.JSON && options.format() == null && cut.givesJson() && !cut.lacksColumns()) {
            return rewritten(null, stream);
        }
        boolean byRow = cut.byRow() && options.rowPath() != null;
        if (format == Format.XML) {
            return byRow || hasRowsToFind(options, stream)
                    ? new Rows(new XmlReader(input, everything(file), byRow), RecordCutter::asWritten, false)
                    : null;
        }
        return format == Format.JSON && byRow ? jsonRows() : wholeRecords();
    }

    /** With no row path, a stream takes a record's root for its row, while a file's rows are found. */
    private boolean hasRowsToFind(FormatOptions options, RecordLayout stream) {
        return options.rowPath() == null
                && !stream.fields().isEmpty()
                && file.fields().stream()
                        .map(RecordField::path)
                        .noneMatch(path -> path != null && path.value().matches("\\s*(/|\\.\\.).*"));
    }

    private Rows rewritten(@Nullable CsvTable table, RecordLayout stream) {
        return new Rows(read(file), new RowRewriter(file.fields(), table, stream)::rewrite, true);
    }

    /** In JSON, a path to an element keeps an array of values from being several rows. */
    private Rows wholeRecords() {
        Map<String, Located> options = new LinkedHashMap<>(file.options().values());
        options.remove("row_path");
        RecordField any = textAt(format == Format.JSON ? "$[0]" : null);
        return new Rows(
                read(new RecordLayout(
                        List.of(any), new Options(options, file.options().owner()))),
                RecordCutter::asWritten,
                false);
    }

    private Rows jsonRows() {
        RecordLayout layout = new RecordLayout(List.of(textAt("$"), textAt("$[0]")), file.options());
        JsonLayout json = JsonLayout.of(everything(layout));
        return new Rows(
                read(layout),
                run -> IntStream.range(0, run.rows().size())
                        .mapToObj(row -> String.valueOf(run.rows().column(0).get(row)))
                        .map(row -> row.startsWith("{") || row.startsWith("[") ? row : JsonLayout.quoted(row))
                        .map(row -> json.documentOf(row).getBytes(StandardCharsets.UTF_8))
                        .toList(),
                false);
    }

    /** An XML document whose rows may need one another. It is read through, so that half of one is never a record. */
    private @Nullable List<Piece> document() {
        byte[] document = input.readUpTo(Limits.RECORD_BYTES + 1);
        if (document.length > Limits.RECORD_BYTES) {
            throw new InputException(
                    input.name(), "the document would be one record, and is longer than 16 MB; split it");
        }
        if (new String(document, StandardCharsets.ISO_8859_1).isBlank()) {
            return null;
        }
        Input held = Input.open(
                input.name(), new ByteArrayInputStream(document), input.isTranscoded() ? StandardCharsets.UTF_8 : null);
        XmlReader elements = new XmlReader(held, everything(new RecordLayout(List.of(), file.options())), false);
        Stream.generate(elements::next).takeWhile(Objects::nonNull).forEach(run -> {});
        return List.of(piece(input.isTranscoded() ? undeclared(document) : document, input.name()));
    }

    /** What a transcoded document says of its encoding no longer holds. */
    private static byte[] undeclared(byte[] document) {
        return new String(document, StandardCharsets.UTF_8)
                .replaceFirst("^<\\?xml\\s[^>]*>", "")
                .getBytes(StandardCharsets.UTF_8);
    }

    private Piece piece(byte[] utf8, String place) {
        return new Piece(
                marked ? ("\uFEFF" + new String(utf8, StandardCharsets.UTF_8)).getBytes(StandardCharsets.UTF_8) : utf8,
                place,
                null,
                true);
    }

    private RecordField textAt(@Nullable String path) {
        Span owner = file.options().owner();
        return new RecordField(
                new Field("line", SqlType.VARCHAR),
                new Located("line", owner),
                path == null ? null : new Located(path, owner),
                false);
    }

    private RowSource read(RecordLayout layout) {
        return InputReader.open(input, format, everything(layout), start, 1).source();
    }

    private Format formatOf(RecordLayout layout) {
        return Format.of(FormatOptions.of(layout.options()), input, layout.fields());
    }

    private static List<byte[]> asWritten(Decoded run) {
        return IntStream.range(0, run.rows().size())
                .mapToObj(row -> requireNonNull(run.origins().record(row)))
                .toList();
    }

    private static Projection everything(RecordLayout layout) {
        return new Projection(layout, layout.allFields(), FormatOptions.of(layout.options()));
    }
}
