package pumphouse.formats;

import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.csv.CsvTable;
import pumphouse.formats.input.Format;
import pumphouse.formats.input.FormatOptions;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.rows.TypeKind;
import pumphouse.sql.plan.RecordField;
import pumphouse.sql.plan.RecordLayout;

/**
 * Writes the rows of a file as records of a stream, in JSON or CSV, with numbers and times spelled so that they need no
 * evidence from other rows. Cells that no field reads are kept as text, so that the stream has them too.
 */
final class RowRewriter {
    private final List<RecordField> fields;
    private final @Nullable CsvTable table;
    private final FormatOptions target;
    private final Format format;
    private final String delimiter;

    /** Whether each record has the header before its row. Columns that are yet to be discovered need their names. */
    private final boolean headed;

    /** @param table null if the file is no table */
    RowRewriter(List<RecordField> fields, @Nullable CsvTable table, RecordLayout stream) {
        this.fields = fields;
        this.table = table;
        target = FormatOptions.of(stream.options());
        format = Format.ofRecords(target, stream.fields());
        delimiter = Objects.requireNonNullElse(target.delimiter(), format == Format.TSV ? "\t" : ",");
        headed = Objects.requireNonNullElse(target.header(), stream.fields().isEmpty());
    }

    List<byte[]> rewrite(Decoded run) {
        List<List<String>> cells = table == null ? List.of() : table.cellsOf(run);
        return format == Format.JSON || table == null ? asJson(run.rows(), cells) : asCsv(run.rows(), cells, table);
    }

    private List<byte[]> asJson(Batch rows, List<List<String>> cells) {
        List<Field> names = new ArrayList<>();
        List<Column> columns = new ArrayList<>();
        for (int index = 0; index < fields.size(); index++) {
            int field = index;
            boolean respelled = !spelling(typeOf(field), "1.0").equals("1.0");
            names.add(new Field(fields.get(field).spelling().value(), respelled ? SqlType.VARCHAR : typeOf(field)));
            columns.add(respelled ? texts(rows, row -> text(rows, field, row)) : rows.column(field));
        }
        if (table != null) {
            Set<String> taken =
                    names.stream().map(name -> bare(name.name())).collect(Collectors.toCollection(HashSet::new));
            for (int cell : table.unreadCells(table.header().size())) {
                String name = table.header().get(cell);
                if (!name.isEmpty() && taken.add(bare(name))) {
                    names.add(new Field(name, SqlType.VARCHAR));
                    columns.add(texts(
                            rows,
                            row -> cell < cells.get(row).size() ? cells.get(row).get(cell) : null));
                }
            }
        }
        RecordEncoder encoder = RecordEncoder.of("json", new Schema(names));
        Batch all = new Batch(rows.size(), columns);
        return IntStream.range(0, rows.size())
                .mapToObj(row -> encoder.encode(all, row))
                .toList();
    }

    private List<byte[]> asCsv(Batch rows, List<List<String>> cellsByRow, CsvTable source) {
        boolean named = headed && !source.header().isEmpty();
        List<String> header = named
                ? source.header()
                : fields.stream().map(field -> field.spelling().value()).toList();
        String head = named || Boolean.TRUE.equals(target.header())
                ? line(header) + Objects.requireNonNullElse(target.rowDelimiter(), "\n")
                : "";
        List<byte[]> records = new ArrayList<>(rows.size());
        for (int row = 0; row < rows.size(); row++) {
            List<String> cells = cellsByRow.get(row);
            for (int field = 0; field < fields.size() && !target.kda(); field++) {
                TypeKind kind = typeOf(field).kind();
                if (kind.isNumber() || kind.isDatetime()) {
                    cells.set(source.cellOf(field), Objects.requireNonNullElse(text(rows, field, row), ""));
                }
            }
            records.add(
                    (head + line(named ? cells : source.byPosition(fields, cells))).getBytes(StandardCharsets.UTF_8));
        }
        return records;
    }

    private @Nullable String text(Batch rows, int field, int row) {
        Column values = rows.column(field);
        return values.isNull(row) ? null : spelling(typeOf(field), ValueText.of(typeOf(field), values, row));
    }

    /** Keeps the stream's own time zone and decimal mark from being applied a second time. */
    private String spelling(SqlType type, String plain) {
        if (type.kind() == TypeKind.TIMESTAMP && !target.conventions().zone().equals(ZoneOffset.UTC)) {
            return plain + "Z";
        }
        return type.kind().isNumber() && target.conventions().decimalMark() == ',' ? plain.replace('.', ',') : plain;
    }

    private String line(List<String> cells) {
        return cells.stream().map(this::quoted).collect(Collectors.joining(delimiter));
    }

    private String quoted(String cell) {
        boolean plain = !cell.contains(delimiter)
                && (target.rowDelimiter() == null || !cell.contains(target.rowDelimiter()))
                && cell.equals(cell.strip())
                && cell.chars().noneMatch(c -> "\"\r\n\t;|".indexOf(c) >= 0);
        return plain ? cell : '"' + cell.replace("\"", "\"\"") + '"';
    }

    private SqlType typeOf(int field) {
        return fields.get(field).field().type();
    }

    private static Column texts(Batch rows, IntFunction<@Nullable String> values) {
        Column column = Column.of(SqlType.VARCHAR, rows.size());
        for (int row = 0; row < rows.size(); row++) {
            column.set(row, values.apply(row));
        }
        return column;
    }

    /** A name is matched without its case, spaces and punctuation. */
    private static String bare(String name) {
        return name.replaceAll("[^\\p{L}\\p{N}]", "").toLowerCase(Locale.ROOT);
    }
}
