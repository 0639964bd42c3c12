package pumphouse.formats;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.input.Format;
import pumphouse.formats.input.FormatOptions;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.RecordField;
import pumphouse.sql.plan.RecordLayout;
import pumphouse.sql.text.Span;

/**
 * What a {@link RecordCutter} is to make of a file.
 *
 * @param file how the file is written
 * @param stream how its records will be read; null to leave them untouched, as documents of JSON or XML, or else as lines
 * @param byRow whether each row at a {@code row_path} becomes a document of its own, so that it can be sorted
 */
public record Cut(RecordLayout file, @Nullable RecordLayout stream, boolean byRow) {
    /** For the files of a source. If its columns were discovered, so is how each file is written. */
    public static Cut forSource(RecordLayout source, boolean byRow) {
        boolean discovered = source.fields().stream().anyMatch(RecordField::discovered);
        return new Cut(discovered ? new RecordLayout(List.of(), source.options()) : source, source, byRow);
    }

    public static Cut untouched(Span owner) {
        return new Cut(new RecordLayout(List.of(), new Options(Map.of(), owner)), null, false);
    }

    /** Whether the file may be CSV whose columns only its own first megabyte can tell. */
    public boolean mayDiscover() {
        Format stated = FormatOptions.of(file.options()).format();
        return (stated == null || stated.isTable()) && lacksColumns();
    }

    /** The paths of a stream of JSON name no column of a table. */
    boolean lacksColumns() {
        return file.fields().isEmpty()
                || (givesJson()
                        && file.fields().stream().anyMatch(field -> field.path() != null && !field.discovered()));
    }

    /** How to read a table, given what discovery found in it. Records of CSV must have the stream's columns. */
    RecordLayout fileAs(Discovery found) {
        boolean own = stream == null || stream.fields().isEmpty() || givesJson();
        return new RecordLayout(own ? found.fields() : requireNonNull(stream).fields(), found.options());
    }

    boolean givesJson() {
        return stream != null && Format.ofRecords(FormatOptions.of(stream.options()), stream.fields()) == Format.JSON;
    }
}
