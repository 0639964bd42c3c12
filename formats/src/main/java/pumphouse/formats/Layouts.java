package pumphouse.formats;

import java.util.List;
import java.util.Set;
import pumphouse.formats.input.Format;
import pumphouse.formats.input.FormatOptions;
import pumphouse.formats.input.Projection;
import pumphouse.formats.json.JsonLayout;
import pumphouse.formats.value.Coercion;
import pumphouse.formats.xml.XmlPath;
import pumphouse.rows.SqlType;
import pumphouse.sql.plan.RecordField;
import pumphouse.sql.plan.RecordLayout;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/** Checks what a source or a reference table says about its records, before any is read. */
public final class Layouts {
    /** The options that this module reads. */
    public static final List<String> OPTION_NAMES = List.of(
            "format",
            "row_path",
            "header",
            "delimiter",
            "row_delimiter",
            "decimal_mark",
            "date_order",
            "encoding",
            "time_zone",
            "mapping");

    private Layouts() {}

    /**
     * Without a {@code format} option, a path that could belong to any format is checked when the input is opened.
     *
     * @throws SqlException for a wrong option, path or column type
     */
    public static void check(RecordLayout layout) {
        FormatOptions options = FormatOptions.of(layout.options());
        Format format = options.format() == null ? Format.byPaths(options, layout.fields()) : options.format();
        if (format == null) {
            checkTypes(layout);
        } else {
            check(layout, format);
        }
    }

    static void check(RecordLayout layout, Format format) {
        checkTypes(layout);
        FormatOptions options = FormatOptions.of(layout.options());
        Located rowPath = options.rowPath();
        if (format == Format.JSON) {
            JsonLayout.of(new Projection(layout, Set.of(), options));
        } else if (format == Format.XML) {
            layout.fields().forEach(XmlPath::ofField);
            if (rowPath != null) {
                XmlPath.ofRows(rowPath);
            }
        } else if (rowPath != null && !options.kda()) {
            throw new SqlException(
                    ErrorCode.INVALID_OPTION,
                    rowPath.span(),
                    "Option row_path does not apply to the format " + format.optionValue(),
                    "Remove it, or set format = 'json' or format = 'xml'.");
        } else if (format == Format.TEXT && layout.fields().size() > 1) {
            throw new SqlException(
                    ErrorCode.INVALID_OPTION,
                    layout.fields().get(1).spelling().span(),
                    "The format text gives one column, the whole line",
                    "Declare line VARCHAR, and compute other columns from it: name AS expression.");
        } else if (format == Format.BYTES
                && (layout.fields().size() != 1
                        || !layout.fields().get(0).field().type().equals(SqlType.VARBINARY))) {
            throw notOneBinaryColumn(layout.options().owner());
        }
    }

    /** Whether the layout takes each record as it is, with nothing unpacked or decoded. */
    public static boolean isRaw(RecordLayout layout) {
        return FormatOptions.of(layout.options()).format() == Format.BYTES;
    }

    static SqlException notOneBinaryColumn(Span source) {
        return new SqlException(
                ErrorCode.INVALID_OPTION,
                source,
                "The format bytes gives one column, the whole record",
                "Declare data VARBINARY, with no length, and compute other columns from it: name AS expression.");
    }

    private static void checkTypes(RecordLayout layout) {
        for (RecordField field : layout.fields()) {
            if (!Coercion.supports(field.field().type().kind())) {
                throw new SqlException(
                        ErrorCode.TYPE_MISMATCH,
                        field.spelling().span(),
                        "A record cannot give a value of type " + field.field().type(),
                        "Read its parts as numbers or text, and compute the column: name AS expression.");
            }
        }
    }
}
