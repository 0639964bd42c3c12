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
import java.util.stream.Collectors;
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
import pumphouse.formats.xml.XmlReader;
import pumphouse.rows.Field;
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
    private final Format format;
    private final RecordLayout file;
    private final RecordLayout stream;
    private final Mark start;
    private final boolean marked;
    private @Nullable InputReader reader;
    private Function<Decoded, List<byte[]>> encoding = RecordCutter::asWritten;
    private boolean rewritten;

    /**
     * A record, or what could not be read.
     *
     * @param place as in {@code trips.csv:17}
     * @param fault the place and the cause, if it could not be read
     * @param isRecord false for a faulty row that only its file gives a meaning, and that a stream might misread
     */
    public record Piece(byte[] data, String place, @Nullable String fault, boolean isRecord) {}

    private RecordCutter(Input input, RecordLayout given, RecordLayout stream, Mark start) {
        this.input = input;
        this.stream = stream;
        this.start = start;
        marked = FormatOptions.of(stream.options()).encoding() != null;
        file = isTable(formatOf(given)) && lacksColumns(given, stream) ? discover(given) : given;
        format = formatOf(file);
        FormatOptions options = FormatOptions.of(file.options());
        boolean inferredForJson =
                options.format() == null && formatOfRecords(stream) == Format.JSON && !lacksColumns(file, stream);
        if (isTable(format) && (!options.kda() || Boolean.TRUE.equals(options.header()))) {
            rewrite(HeaderSearch.find(input, format, everything(file)));
        } else if (format != Format.JSON && inferredForJson) {
            rewrite(null);
        } else if (format != Format.XML) {
            reader = read(wholeRecords());
        } else if (hasRowsThatStandAlone(options)) {
            reader = read(file);
        } else {
            input.startAt(start.offset());
        }
    }

    /**
     * The cutter owns {@code bytes}, and closes it even if this fails.
     *
     * @param bytes from the start of the file, even if reading is to start later
     * @param file how the file is written
     * @param stream how its records will be read
     * @param finished false if the file may grow. A record that more bytes could change is then left for later
     * @throws InputException if the file cannot be read at all
     */
    public static RecordCutter open(
            String name, InputStream bytes, RecordLayout file, RecordLayout stream, Mark start, boolean finished) {
        try {
            return new RecordCutter(
                    Input.open(name, bytes, FormatOptions.of(file.options()).encoding(), finished),
                    file,
                    stream,
                    start);
        } catch (RuntimeException e) {
            Input.closeAfter(e, bytes);
            throw e;
        }
    }

    /** What a source says of its files. Whatever was discovered describes its records, and may not hold for a file. */
    public static RecordLayout filesOf(RecordLayout source) {
        if (source.fields().stream().noneMatch(RecordField::discovered)) {
            return source;
        }
        Span owner = source.options().owner();
        Map<String, Located> stated = new LinkedHashMap<>(source.options().values());
        stated.values().removeIf(option -> option.span().equals(owner));
        return new RecordLayout(List.of(), new Options(stated, owner));
    }

    /** Whether the file may be CSV whose columns only its own first megabyte can tell. */
    public static boolean mayDiscover(RecordLayout file, RecordLayout stream) {
        Format stated = FormatOptions.of(file.options()).format();
        return (stated == null || isTable(stated)) && lacksColumns(file, stream);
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
        if (reader == null) {
            return document();
        }
        Decoded run = reader.next();
        if (run == null) {
            return null;
        }
        List<byte[]> records = encoding.apply(run);
        List<Piece> pieces = new ArrayList<>(records.size());
        int row = 0;
        for (Decoded.BadRecord bad : run.badRecords()) {
            for (; row < bad.rowsBefore(); row++) {
                pieces.add(piece(records.get(row), run.origins().place(row)));
            }
            pieces.add(new Piece(bad.bytes(), placeIn(bad.message()), bad.message(), !rewritten));
        }
        for (; row < records.size(); row++) {
            pieces.add(piece(records.get(row), run.origins().place(row)));
        }
        return pieces;
    }

    /** Where to take the file up again, once {@link #next} has given null. */
    public Mark end() {
        return reader == null ? new Mark(input.position(), 1, 0) : reader.end();
    }

    /** Whether the bytes ended inside a record or an array. Ask once {@link #next} has given null. */
    public boolean endsMidway() {
        return end().offset() < input.position() || end().state() != BlockDecoder.START;
    }

    @Override
    public void close() {
        if (reader == null) {
            input.close();
        } else {
            reader.close();
        }
    }

    private void rewrite(@Nullable CsvTable table) {
        reader = read(file);
        encoding = new RowRewriter(file.fields(), table, stream)::rewrite;
        rewritten = true;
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
        XmlReader rows = new XmlReader(held, everything(new RecordLayout(List.of(), file.options())));
        Stream.generate(rows::next).takeWhile(Objects::nonNull).forEach(run -> {});
        return List.of(piece(document, input.name()));
    }

    /** A stream that has an encoding would apply it again, but for a byte-order mark. */
    private Piece piece(byte[] utf8, String place) {
        return new Piece(
                marked ? ("\uFEFF" + new String(utf8, StandardCharsets.UTF_8)).getBytes(StandardCharsets.UTF_8) : utf8,
                place,
                null,
                true);
    }

    /** A bad record's message starts with the input's name, a colon, its line and another colon. */
    private String placeIn(String message) {
        return message.substring(0, message.indexOf(':', input.name().length() + 1));
    }

    /** With no row path, a stream takes a record's root for its row, while a file's rows are found. */
    private boolean hasRowsThatStandAlone(FormatOptions options) {
        return options.rowPath() == null
                && !stream.fields().isEmpty()
                && file.fields().stream()
                        .map(RecordField::path)
                        .noneMatch(path -> path != null && path.value().matches("\\s*(/|\\.\\.).*"));
    }

    /** Gives one row for each record. In JSON, a path to an element keeps an array of values from being several rows. */
    private RecordLayout wholeRecords() {
        Span owner = file.options().owner();
        Map<String, Located> options = new LinkedHashMap<>(file.options().values());
        options.remove("row_path");
        Located path = format == Format.JSON ? new Located("$[0]", owner) : null;
        RecordField any = new RecordField(new Field("line", SqlType.VARCHAR), new Located("line", owner), path, false);
        return new RecordLayout(List.of(any), new Options(options, owner));
    }

    private static List<byte[]> asWritten(Decoded run) {
        return IntStream.range(0, run.rows().size())
                .mapToObj(row -> requireNonNull(run.origins().record(row)))
                .toList();
    }

    private InputReader read(RecordLayout layout) {
        return InputReader.open(input, format, everything(layout), start, 1);
    }

    private RecordLayout discover(RecordLayout given) {
        Discovery found = Discovery.of(input, given.options());
        return new RecordLayout(found.fields(), found.options());
    }

    private Format formatOf(RecordLayout layout) {
        return Format.of(FormatOptions.of(layout.options()), input, layout.fields());
    }

    /** The paths of a stream of JSON name no column of a table. */
    private static boolean lacksColumns(RecordLayout file, RecordLayout stream) {
        return file.fields().isEmpty()
                || (formatOfRecords(stream) == Format.JSON
                        && file.fields().stream().anyMatch(field -> field.path() != null && !field.discovered()));
    }

    private static Format formatOfRecords(RecordLayout stream) {
        return Format.ofRecords(FormatOptions.of(stream.options()), stream.fields());
    }

    private static boolean isTable(Format format) {
        return format == Format.CSV || format == Format.TSV;
    }

    private static Projection everything(RecordLayout layout) {
        return new Projection(
                layout,
                IntStream.range(0, layout.fields().size()).boxed().collect(Collectors.toSet()),
                FormatOptions.of(layout.options()));
    }
}
