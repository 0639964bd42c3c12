package pumphouse.formats.csv;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import pumphouse.formats.InputException;
import pumphouse.formats.input.Format;
import pumphouse.formats.input.FormatOptions;
import pumphouse.formats.input.Input;
import pumphouse.formats.survey.Findings;
import pumphouse.formats.survey.TypeTally;
import pumphouse.formats.value.AmbiguityException;
import pumphouse.formats.value.Coercion;
import pumphouse.formats.value.Conventions;
import pumphouse.formats.value.NumberSpelling;
import pumphouse.formats.value.TimeSpelling;

/** Discovers the delimiter, the header and the columns of CSV. */
public final class CsvSurvey {
    private static final int ROWS_FOR_DELIMITER = 200;

    /** A row of the sample, its line, and where the next one starts. */
    private record Row(List<String> cells, int line, int nextOffset, int nextLine) {
        String cell(int index) {
            return index < cells.size() ? cells.get(index).strip() : "";
        }

        /** Whether it holds a number or a date, as a header does not. */
        boolean hasQuantity() {
            return cells.stream()
                    .map(String::strip)
                    .anyMatch(text -> NumberSpelling.isNumber(text) || TimeSpelling.mayBeDate(text));
        }

        long filledCount() {
            return cells.stream().filter(cell -> !cell.isBlank()).count();
        }
    }

    /** The commonest number of cells under a dialect, and how many rows have it. */
    private record Fit(Dialect dialect, int width, long rows) {}

    private final Input input;
    private final FormatOptions options;
    private final Findings findings;
    private final Preamble preamble;

    private CsvSurvey(Input input, Format format, FormatOptions options, Findings findings) {
        this.input = input;
        this.options = options;
        this.findings = findings;
        this.preamble = Preamble.of(input, format, options);
    }

    public static void survey(Input input, Format format, FormatOptions options, Findings findings) {
        new CsvSurvey(input, format, options, findings).survey(format);
    }

    private void survey(Format format) {
        Fit fit = bestFit();
        List<Row> rows = read(fit.dialect, Findings.SAMPLE_ROWS);
        if (rows.isEmpty()) {
            return;
        }
        int headerIndex = headerIndex(rows, fit.width);
        boolean named = options.format() != null || input.name().matches("(?i).*\\.[ct]sv(\\.gz)?");
        boolean tabular = fit.width > 1 && 2 * fit.rows > Math.min(rows.size(), ROWS_FOR_DELIMITER);
        if (!named && !tabular && options.header() == null && options.delimiter() == null) {
            findings.option("format", Format.TEXT.optionValue());
            findings.line();
            return;
        }
        String delimiter = String.valueOf(fit.dialect.delimiter());
        if (!fit.dialect.equals(Dialect.stated(format, options))) {
            findings.option("delimiter", delimiter.replace("\t", "\\t"));
        }
        findings.option("header", Boolean.toString(headerIndex >= 0));
        Row header =
                headerIndex < 0 ? new Row(List.of(), 0, preamble.offset(), preamble.line()) : rows.get(headerIndex);
        int width = headerIndex < 0 ? fit.width : header.cells.size();
        List<Row> body = rows.subList(headerIndex + 1, rows.size()).stream()
                .filter(row -> row.cells.size() >= Math.min(width, fit.width) && !row.cells.equals(header.cells))
                .toList();
        reportColumns(
                new CsvTable(fit.dialect, new int[0], header.cells, header.nextOffset, header.nextLine),
                width,
                withoutMargins(body));
    }

    /** The dialect under which most rows have the same number of cells, and more than one. */
    private Fit bestFit() {
        Fit best = new Fit(preamble.dialects().get(0), 1, 0);
        for (Dialect dialect : preamble.dialects()) {
            List<Row> rows = read(dialect, ROWS_FOR_DELIMITER);
            Map<Integer, Long> widths = rows.stream()
                    .collect(Collectors.groupingBy(row -> row.cells.size(), TreeMap::new, Collectors.counting()));
            for (Map.Entry<Integer, Long> width : widths.entrySet()) {
                Fit fit = new Fit(dialect, width.getKey(), width.getValue());
                boolean wider = fit.rows == best.rows && dialect.equals(best.dialect);
                if (fit.width > 1 && (fit.rows > best.rows || wider) && !isOneColumn(rows, fit)) {
                    best = fit;
                }
            }
        }
        return best;
    }

    /** Whether the delimiter is only in a few values, or is the decimal comma of a single column under its name. */
    private static boolean isOneColumn(List<Row> rows, Fit fit) {
        List<Row> body = rows.subList(1, rows.size());
        boolean decimalCommas = body.stream().allMatch(row -> NumberSpelling.isNumber(String.join(",", row.cells)));
        return rows.get(0).cells.size() == 1
                && (decimalCommas || (body.size() > HeaderSearch.MOST_TITLE_ROWS && 2 * fit.rows < body.size()));
    }

    private List<Row> read(Dialect dialect, int most) {
        HeadRows reader = preamble.rows(input, dialect);
        List<Row> rows = new ArrayList<>();
        while (rows.size() < most && reader.offset() < Findings.SAMPLE_BYTES) {
            List<String> cells = reader.next();
            if (cells == null) {
                break;
            }
            rows.add(new Row(cells, reader.rowLine(), reader.offset(), reader.line()));
        }
        return rows;
    }

    /**
     * The header is the first row that is about as full as any, if it holds no number or date and no value of its own
     * columns. Returns -1 if there is none.
     */
    private int headerIndex(List<Row> rows, int width) {
        List<Row> top = rows.subList(0, Math.min(rows.size(), HeaderSearch.MOST_TITLE_ROWS + 1));
        long fullest =
                Math.min(width, top.stream().mapToLong(Row::filledCount).max().orElse(0));
        long needed = Math.max(Math.min(2, fullest), fullest - Math.max(1, fullest / 4));
        int index = IntStream.range(0, top.size())
                .filter(row -> top.get(row).filledCount() >= needed
                        && top.get(row).cells.size() >= width - 1)
                .findFirst()
                .orElse(0);
        Row first = rows.get(index);
        if (options.header() != null) {
            return options.header() ? index : -1;
        }
        List<Row> others =
                top.stream().filter(row -> !row.cells.equals(first.cells)).toList();
        boolean typedBelow = others.stream().skip(index).anyMatch(Row::hasQuantity);
        boolean repeated = IntStream.range(0, first.cells.size())
                .anyMatch(cell -> !first.cell(cell).isEmpty()
                        && others.stream().anyMatch(row -> row.cell(cell).equals(first.cell(cell))));
        return first.hasQuantity() || (repeated && !typedBelow) ? -1 : index;
    }

    /** Leaves out a row of units at the top and one of totals at the bottom, so that they fail instead of being data. */
    private static List<Row> withoutMargins(List<Row> body) {
        if (body.size() < 3) {
            return body;
        }
        boolean units = !body.get(0).hasQuantity() && body.stream().skip(1).allMatch(Row::hasQuantity);
        boolean totals = body.get(body.size() - 1).cell(0).matches("(?i)(grand )?(totals?|sum):?");
        return body.subList(units ? 1 : 0, body.size() - (totals ? 1 : 0));
    }

    private void reportColumns(CsvTable table, int width, List<Row> body) {
        int[] numbers = cellsWhere(width, body, text -> NumberSpelling.isNumber(text) && !Coercion.looksLikeCode(text));
        int[] dates = cellsWhere(width, body, TimeSpelling::mayBeDate);
        Conventions stated = options.conventions();
        Conventions found = options.kda() ? stated : stated.with(new CsvEvidence(input, table, numbers, dates));
        for (int cell = 0; cell < width; cell++) {
            String name = cell < table.header.size() ? table.header.get(cell) : "";
            boolean typed = Arrays.binarySearch(numbers, cell) >= 0 || Arrays.binarySearch(dates, cell) >= 0;
            TypeTally values = tally(cell, body, typed ? found : stated);
            int index = cell;
            if (table.header.isEmpty()) {
                findings.nestedColumn("", "", values);
            } else if (!name.isEmpty() && Collections.frequency(table.header, name) == 1) {
                findings.column(name, name, values);
            } else if (!name.isEmpty()
                    || body.stream().anyMatch(row -> !row.cell(index).isEmpty())) {
                findings.nestedColumn(name, "#" + (cell + 1), values);
            }
        }
    }

    private TypeTally tally(int cell, List<Row> body, Conventions conventions) {
        TypeTally tally = new TypeTally(conventions);
        for (Row row : body) {
            try {
                tally.addCell(row.cell(cell));
            } catch (AmbiguityException e) {
                throw new InputException(input.name() + ":" + row.line, e.getMessage());
            }
        }
        return tally;
    }

    private static int[] cellsWhere(int width, List<Row> body, Predicate<String> fits) {
        return IntStream.range(0, width)
                .filter(cell -> body.stream()
                        .map(row -> row.cell(cell))
                        .allMatch(text -> TypeTally.showsNothing(text) || fits.test(text)))
                .toArray();
    }
}
