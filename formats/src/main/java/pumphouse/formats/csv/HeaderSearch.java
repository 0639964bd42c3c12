package pumphouse.formats.csv;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.InputException;
import pumphouse.formats.input.Format;
import pumphouse.formats.input.FormatOptions;
import pumphouse.formats.input.Input;
import pumphouse.formats.input.Projection;
import pumphouse.formats.output.Visible;
import pumphouse.rows.TypeKind;
import pumphouse.sql.plan.RecordField;

/**
 * Finds the header of a file whose columns are known: the first row that names them all, under any usual delimiter.
 * What precedes it is a title.
 */
public final class HeaderSearch {
    static final int MOST_TITLE_ROWS = 50;

    private static final int MISSING = -1;
    private static final int MOST_NAMES_SHOWN = 20;

    /** Ways to compare names, from the strictest. */
    private static final List<UnaryOperator<String>> LIKENESSES = List.of(
            name -> name,
            name -> name.toLowerCase(Locale.ROOT),
            name -> name.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]", ""));

    /** A row that may be the header. */
    private record Candidate(CsvTable table, int line, long matches) {}

    private HeaderSearch() {}

    /** Reads as far as the header. Throws {@link InputException} if a column is missing, or its name fits several. */
    public static CsvTable find(Input input, Format format, Projection projection) {
        FormatOptions options = projection.options();
        Preamble preamble = Preamble.of(input, format, options);
        if (!Objects.requireNonNullElse(options.header(), !options.kda())) {
            return withoutHeader(input, preamble, projection);
        }
        List<RecordField> fields = projection.fields();
        List<HeadRows> readers = preamble.dialects().stream()
                .map(dialect -> preamble.rows(input, dialect))
                .toList();
        Candidate best = null;
        for (int row = 0; row <= MOST_TITLE_ROWS && (best == null || best.matches < fields.size()); row++) {
            for (int index = 0; index < readers.size(); index++) {
                Candidate next =
                        candidate(readers.get(index), preamble.dialects().get(index), fields);
                if (next != null && (best == null || isBetter(next, best))) {
                    best = next;
                }
            }
        }
        if (best == null) {
            return withoutHeader(input, preamble, projection);
        }
        check(best, fields, input.name() + ":" + best.line);
        return best.table;
    }

    private static @Nullable Candidate candidate(HeadRows rows, Dialect dialect, List<RecordField> fields) {
        List<String> header = rows.next();
        if (header == null) {
            return null;
        }
        int[] cells = new int[fields.size()];
        Arrays.fill(cells, MISSING);
        for (UnaryOperator<String> likeness : LIKENESSES) {
            List<String> keys = header.stream().map(likeness).toList();
            for (int field = 0; field < cells.length; field++) {
                if (cells[field] == MISSING) {
                    cells[field] = cellOf(fields.get(field), likeness, keys);
                }
            }
        }
        CsvTable table = new CsvTable(dialect, cells, header, rows.offset(), rows.line());
        return new Candidate(
                table,
                rows.rowLine(),
                Arrays.stream(cells).filter(cell -> cell != MISSING).count());
    }

    /** The cell of a field; {@link #MISSING}; or, if several fit, a number below that. */
    private static int cellOf(RecordField field, UnaryOperator<String> likeness, List<String> keys) {
        OptionalInt stated = CsvTable.statedCell(field);
        if (stated.isPresent()) {
            return stated.getAsInt() < keys.size() ? stated.getAsInt() : MISSING;
        }
        String key = likeness.apply(nameOf(field));
        int first = key.isEmpty() ? MISSING : keys.indexOf(key);
        return first == MISSING || first == keys.lastIndexOf(key) ? first : MISSING - 1;
    }

    private static boolean isBetter(Candidate next, Candidate best) {
        return next.matches > best.matches
                || (next.matches == best.matches
                        && next.line == best.line
                        && next.table.header.size() > best.table.header.size());
    }

    private static void check(Candidate found, List<RecordField> fields, String place) {
        List<String> header = found.table.header;
        for (int field = 0; field < fields.size(); field++) {
            int cell = found.table.cells[field];
            String name = Visible.quoted(nameOf(fields.get(field)));
            if (cell < MISSING) {
                throw new InputException(
                        place, "the header has " + name + " more than once; pick one by its position, as in PATH '#2'");
            }
            if (cell == MISSING) {
                String names = header.stream()
                        .limit(MOST_NAMES_SHOWN)
                        .map(Visible::quoted)
                        .collect(Collectors.joining(", "));
                String advice = found.matches == 0
                        ? "If the file has no header, set header = false; see also the options delimiter and format"
                        : "To read a column under another name, give it PATH 'name in the header'";
                throw new InputException(
                        place,
                        "the header has no column %s, only %s%s. %s"
                                .formatted(name, names, header.size() > MOST_NAMES_SHOWN ? " and more" : "", advice));
            }
        }
    }

    /** The delimiter is the first to give the first row as many cells as there are fields, or else the most. */
    private static CsvTable withoutHeader(Input input, Preamble preamble, Projection projection) {
        int[] cells = CsvTable.positions(projection);
        Dialect best = preamble.dialects().get(0);
        int bestCount = 0;
        for (Dialect dialect : preamble.dialects()) {
            List<String> first = preamble.rows(input, dialect).next();
            int count = first == null ? 0 : first.size();
            if (count > bestCount && (bestCount != cells.length || bestCount == 1)) {
                best = dialect;
                bestCount = count;
            }
        }
        HeadRows rows = preamble.rows(input, best);
        List<String> first = rows.next();
        return first != null && isPlainlyNames(first, cells, projection.fields())
                ? new CsvTable(best, cells, List.of(), rows.offset(), rows.line())
                : new CsvTable(best, cells, List.of(), preamble.offset(), preamble.line());
    }

    /** Whether most cells spell their column's name, one of them for a number or a time: no row of data could. */
    private static boolean isPlainlyNames(List<String> row, int[] cells, List<RecordField> fields) {
        UnaryOperator<String> loosest = LIKENESSES.get(LIKENESSES.size() - 1);
        List<TypeKind> named = IntStream.range(0, cells.length)
                .filter(field -> cells[field] < row.size()
                        && row.get(cells[field]).chars().anyMatch(Character::isLetter))
                .filter(field -> loosest.apply(row.get(cells[field]))
                        .equals(loosest.apply(
                                fields.get(field).spelling().value().replaceFirst("^COL_", ""))))
                .mapToObj(field -> fields.get(field).field().type().kind())
                .toList();
        return 2 * named.size() > cells.length && named.stream().anyMatch(kind -> kind.isNumber() || kind.isDatetime());
    }

    private static String nameOf(RecordField field) {
        return Objects.requireNonNullElse(field.path(), field.spelling()).value();
    }
}
