package pumphouse.runtime.files;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.Decoded;
import pumphouse.formats.InputReader;
import pumphouse.formats.JsonRows;
import pumphouse.formats.ValueText;
import pumphouse.rows.Column;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.RecordField;
import pumphouse.sql.plan.RecordLayout;
import pumphouse.sql.text.Located;

/**
 * Cuts a file into records that, read one by one, give the rows that the whole file would.
 *
 * <p>JSON, lines of text, XML documents and CSV that goes by position are sent as they are. Other CSV depends on its file
 * for its header, delimiter and spelling of numbers and dates, so each row is read here and written out in full.
 *
 * @param source how an application reads the stream; null if none does with declared columns
 * @param stated options of the file, which win over the source's
 */
public record FileRecords(@Nullable RecordLayout source, Options stated) {
    /** A request takes 16 MB, and base64 makes a record a third larger. */
    public static final int LARGEST_RECORD = 11 << 20;

    /** Takes the records, in order. It must refuse one over {@link #LARGEST_RECORD}, which may have been cut short. */
    public interface Destination {
        void add(byte[] record) throws IOException;

        /** No further record is ready. */
        default void flush() throws IOException {}
    }

    /** Makes the record of one row. */
    private interface Encoding {
        byte[] of(Decoded rows, int row);
    }

    /** A record that cannot be read is reported to {@code faults}. If it was to be sent as it is, it still is. */
    public void read(Input file, Destination records, Consumer<String> faults) throws IOException {
        String wanted = sourceOption("format").orElse("json").toLowerCase(Locale.ROOT);
        Options options = optionsFor(wanted);
        boolean known =
                options.find("format").isPresent() && !List.of("csv", "tsv").contains(formatOf(options));
        boolean byPosition = !wanted.equals("json")
                && (sourceOption("mapping").isPresent()
                        || sourceOption("header").orElse("").equalsIgnoreCase("false"));
        Sample sample = known || byPosition ? new Sample(List.of(), options, file) : Sample.of(file, options);
        String format = formatOf(sample.options());
        if (format.equals("xml")) {
            try (InputStream document = sample.input().opener().open()) {
                records.add(document.readNBytes(LARGEST_RECORD + 1));
            }
            records.flush();
        } else if (format.equals("json") || format.equals("text") || byPosition) {
            Located path = new Located("$", stated.owner());
            RecordField whole = new RecordField(
                    new Field("line", SqlType.VARCHAR),
                    new Located("line", stated.owner()),
                    format.equals("json") ? path : null,
                    false);
            Options plain = options.with("format", new Located(format, stated.owner()));
            Encoding asItIs = (rows, row) -> byPosition
                    ? requireNonNull(rows.origins().record(row))
                    : Objects.requireNonNullElse(cell(SqlType.VARCHAR, rows, 0, row), "null")
                            .getBytes(StandardCharsets.UTF_8);
            send(sample.input(), new RecordLayout(List.of(whole), plain), asItIs, true, records, faults);
        } else {
            RecordLayout table = tableLayout(sample, options, wanted);
            send(
                    sample.input(),
                    table,
                    wanted.equals("json") ? asJson(table) : asCsv(table, wanted),
                    false,
                    records,
                    faults);
        }
    }

    /** A source that reads JSON says nothing of how a file is written, but for the spelling of its values. */
    private Options optionsFor(String wanted) {
        Map<String, Located> options =
                new LinkedHashMap<>(source == null ? Map.of() : source.options().values());
        if (wanted.equals("json")) {
            options.keySet().removeAll(List.of("format", "row_path", "mapping"));
        }
        options.putAll(stated.values());
        return new Options(options, stated.owner());
    }

    /** The source's columns, and as text those of the file that it does not read, so that the stream keeps them too. */
    private RecordLayout tableLayout(Sample sample, Options options, String wanted) {
        if (source == null
                || (wanted.equals("json") && source.fields().stream().anyMatch(field -> field.path() != null))) {
            return new RecordLayout(sample.fields(), sample.options());
        }
        List<RecordField> fields = new ArrayList<>();
        source.fields()
                .forEach(field -> fields.add(isConvertedBySource(field.field().type()) ? asText(field) : field));
        Set<String> read = fields.stream().map(field -> bare(headerOf(field))).collect(Collectors.toSet());
        if (sample.options().flag("header").orElse(false)) {
            sample.fields().stream()
                    .filter(field -> !read.contains(bare(headerOf(field))))
                    .map(FileRecords::asText)
                    .forEach(fields::add);
        }
        return new RecordLayout(
                fields, options.with("format", new Located(formatOf(sample.options()), stated.owner())));
    }

    /** Whether the source's options would be applied twice to a value that was converted here. */
    private boolean isConvertedBySource(SqlType type) {
        return sourceOption(type.equals(SqlType.TIMESTAMP) ? "time_zone" : "decimal_mark")
                .isPresent();
    }

    private static Encoding asJson(RecordLayout table) {
        Schema names = new Schema(table.fields().stream()
                .map(field -> new Field(field.spelling().value(), field.field().type()))
                .toList());
        return (rows, row) -> JsonRows.toBytes(names, rows.rows(), row);
    }

    private Encoding asCsv(RecordLayout table, String format) {
        String delimiter = sourceOption("delimiter")
                .orElse(format.equals("tsv") ? "\t" : ",")
                .replaceAll("(?i)\\\\t|^tab$", "\t");
        Function<Stream<@Nullable String>, String> line =
                cells -> cells.map(cell -> quoted(cell, delimiter)).collect(Collectors.joining(delimiter));
        String header = sourceOption("header").isPresent()
                ? line.apply(table.fields().stream().map(FileRecords::headerOf)) + "\n"
                : "";
        Schema schema = table.schema();
        return (rows, row) -> (header
                        + line.apply(IntStream.range(0, schema.size())
                                .mapToObj(column -> cell(schema.type(column), rows, column, row))))
                .getBytes(StandardCharsets.UTF_8);
    }

    private static void send(
            Input file,
            RecordLayout layout,
            Encoding encoding,
            boolean verbatim,
            Destination records,
            Consumer<String> faults)
            throws IOException {
        Set<Integer> all = IntStream.range(0, layout.fields().size()).boxed().collect(Collectors.toSet());
        try (InputReader reader = InputReader.open(file.name(), file.opener().open(), layout, all, 1)) {
            for (Decoded run; (run = reader.next()) != null; ) {
                int row = 0;
                for (Decoded.BadRecord bad : run.badRecords()) {
                    for (; row < bad.rowsBefore(); row++) {
                        records.add(encoding.of(run, row));
                    }
                    faults.accept(bad.message() + (verbatim ? " (put as it is)" : " (left out)"));
                    if (verbatim) {
                        records.add(bad.bytes());
                    }
                }
                for (; row < run.rows().size(); row++) {
                    records.add(encoding.of(run, row));
                }
                records.flush();
            }
        }
    }

    private Optional<String> sourceOption(String name) {
        return Optional.ofNullable(source)
                .flatMap(layout -> layout.options().find(name))
                .map(Located::value);
    }

    private static String formatOf(Options options) {
        return options.choice("format", "json", "csv", "tsv", "xml", "text").orElseThrow();
    }

    private static @Nullable String cell(SqlType type, Decoded rows, int column, int row) {
        Column values = rows.rows().column(column);
        return values.isNull(row) ? null : ValueText.of(type, values, row);
    }

    private static String quoted(@Nullable String cell, String delimiter) {
        if (cell == null) {
            return "";
        }
        boolean plain = !cell.contains(delimiter)
                && cell.equals(cell.strip())
                && cell.chars().noneMatch(c -> "\"\r\n".indexOf(c) >= 0);
        return plain ? cell : '"' + cell.replace("\"", "\"\"") + '"';
    }

    private static RecordField asText(RecordField field) {
        return new RecordField(
                new Field(field.field().name(), SqlType.VARCHAR), field.spelling(), field.path(), field.discovered());
    }

    private static String headerOf(RecordField field) {
        return Objects.requireNonNullElse(field.path(), field.spelling()).value();
    }

    /** A header is matched without its case, spaces and punctuation. */
    private static String bare(String header) {
        return header.replaceAll("[^\\p{L}\\p{N}]", "").toLowerCase(Locale.ROOT);
    }
}
