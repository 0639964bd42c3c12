package pumphouse.formats.csv;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.input.Format;
import pumphouse.formats.input.FormatOptions;

/**
 * How cells and rows are told apart.
 *
 * @param delimiter null for plain lines, which have one cell and no quoting
 * @param rowDelimiter null for any line end
 * @param exact whether blanks around a cell are part of it, and a row may lack cells, as in KDA
 */
record Dialect(@Nullable String delimiter, @Nullable String rowDelimiter, boolean exact) {
    /** The usual delimiters. A comma is last because it is the likeliest to be in the cells of the others. */
    private static final List<String> USUAL = List.of("\t", ";", "|", ",");

    static Dialect of(String delimiter, FormatOptions options) {
        return new Dialect(delimiter, options.rowDelimiter(), options.kda());
    }

    /** The dialect of an input that is not looked into. */
    static Dialect stated(Format format, FormatOptions options) {
        return of(Objects.requireNonNullElse(options.delimiter(), format == Format.TSV ? "\t" : ","), options);
    }

    /** The dialects that an input may have, the likeliest first. */
    static List<Dialect> candidates(Format format, FormatOptions options) {
        return options.delimiter() != null || options.kda()
                ? List.of(stated(format, options))
                : USUAL.stream().map(delimiter -> of(delimiter, options)).toList();
    }
}
