package pumphouse.formats.csv;

import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import pumphouse.formats.InputException;
import pumphouse.formats.input.Format;
import pumphouse.formats.input.FormatOptions;
import pumphouse.formats.input.Input;

/**
 * What the first line of a file settles: Excel's {@code sep=;} names the delimiter, and is no row.
 *
 * @param dialects those that the file may have, the likeliest first
 * @param offset where the rows start
 * @param line the number of the line there
 */
record Preamble(List<Dialect> dialects, int offset, int line) {
    private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=([^\"])\"?[,;\t]*");

    static Preamble of(Input input, Format format, FormatOptions options) {
        List<Dialect> dialects = Dialect.candidates(format, options);
        if (options.kda()) {
            return new Preamble(dialects, 0, 1);
        }
        HeadRows lines = new HeadRows(input, new Dialect(null, options.rowDelimiter(), true), 0, 1);
        List<String> first = lines.next();
        if (first != null && first.get(0).indexOf(0) >= 0) {
            throw new InputException(
                    input.name(),
                    "this is not text in UTF-8. Save a workbook as CSV, unpack an archive, or set the option encoding");
        }
        Matcher stated = SEPARATOR_LINE.matcher(first == null ? "" : first.get(0));
        if (!stated.matches()) {
            return new Preamble(dialects, 0, 1);
        }
        String delimiter = Objects.requireNonNullElse(options.delimiter(), stated.group(1));
        return new Preamble(List.of(Dialect.of(delimiter, options)), lines.offset(), lines.line());
    }

    HeadRows rows(Input input, Dialect dialect) {
        return new HeadRows(input, dialect, offset, line);
    }
}
