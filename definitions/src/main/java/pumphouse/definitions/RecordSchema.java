package pumphouse.definitions;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import pumphouse.definitions.document.Faults;
import pumphouse.definitions.template.Value;
import pumphouse.sql.Names;

/**
 * The schema of an input or of reference data, as the column list and options of a statement.
 *
 * @param columns the list with its brackets
 * @param layout the options that say how to find the columns in a record
 */
record RecordSchema(String columns, String format, Map<String, String> layout) {
    private static final int LONGEST_NAME = 124;

    /** A type is the one part of a schema that cannot be quoted, so nothing else may pass for one. */
    private static final Pattern TYPE = Pattern.compile("BOOLEAN|TINYINT|SMALLINT|INT|INTEGER|BIGINT|REAL|FLOAT|DATE"
            + "|DOUBLE(?: PRECISION)?|(?:DECIMAL|DEC|NUMERIC)(?:\\(\\d{1,2}(?:,\\d{1,2})?\\))?|TIME(?:STAMP)?(?:\\(\\d\\))?"
            + "|(?:VARCHAR|VARBINARY|(?:CHAR|CHARACTER|BINARY)(?: VARYING)?)(?:\\(\\d{1,9}\\))?");

    static RecordSchema of(Value schema) {
        Value recordFormat = schema.get("RecordFormat");
        String format = format(recordFormat);
        boolean json = format.equals("json");
        Value list = schema.get("RecordColumns");
        List<String> columns =
                list.items().stream().map(column -> column(column, json)).toList();
        if (columns.isEmpty()) {
            throw Faults.invalid(list.span(), "RecordColumns is empty", "Give each column a Name and an SqlType.");
        }
        Map<String, String> layout = new LinkedHashMap<>();
        recordFormat
                .find("MappingParameters")
                .flatMap(all -> all.find(json ? "JSONMappingParameters" : "CSVMappingParameters"))
                .ifPresent(parameters -> addLayout(parameters, layout));
        return new RecordSchema(" (\n    " + String.join(",\n    ", columns) + ")", format, layout);
    }

    /** The {@code RecordFormatType} of {@code parent}, as the option {@code format} spells it. */
    static String format(Value parent) {
        Value type = parent.get("RecordFormatType");
        String format = type.text().strip().toLowerCase(Locale.ROOT);
        if (!format.equals("json") && !format.equals("csv")) {
            throw Faults.invalid(type.span(), "There is no record format '" + type.text() + "'", "Use JSON or CSV.");
        }
        return format;
    }

    /** The text of a value that names a stream, table or column. */
    static String name(Value value) {
        String name = value.text();
        if (name.isEmpty() || name.length() > LONGEST_NAME || name.chars().anyMatch(Character::isISOControl)) {
            throw Faults.invalid(
                    value.span(),
                    value.name() + " cannot be '" + name + "'",
                    "A name has 1 to " + LONGEST_NAME + " characters, and no line break or other control character.");
        }
        return name;
    }

    WithClause options() {
        WithClause options = new WithClause().text("format", format).text("mapping", "kda");
        if (format.equals("csv")) {
            options.off("header");
        }
        layout.forEach(options::text);
        return options;
    }

    private static void addLayout(Value parameters, Map<String, String> layout) {
        parameters
                .find("RecordRowPath")
                .map(RecordSchema::path)
                .filter(path -> !path.equals("$"))
                .ifPresent(path -> layout.put("row_path", path));
        parameters.find("RecordColumnDelimiter").ifPresent(value -> layout.put("delimiter", delimiter(value)));
        parameters.find("RecordRowDelimiter").ifPresent(value -> layout.put("row_delimiter", delimiter(value)));
    }

    /** Outside YAML's double quotes, {@code \n} stays two characters, though nobody means those. */
    private static String delimiter(Value value) {
        return value.text().replace("\\n", "\n").replace("\\r", "\r").replace("\\t", "\t");
    }

    private static String column(Value column, boolean json) {
        String declaration = Names.quote(name(column.get("Name"))) + " " + type(column.get("SqlType"));
        Optional<Value> mapping = json ? column.find("Mapping") : Optional.empty();
        return mapping.filter(value -> !value.text().isBlank())
                .map(value -> declaration + " PATH " + WithClause.literal(path(value)))
                .orElse(declaration);
    }

    private static String path(Value value) {
        String path = value.text().strip();
        return path.startsWith("$") ? path : (path.startsWith("[") ? "$" : "$.") + path;
    }

    private static String type(Value value) {
        String type = value.text()
                .strip()
                .toUpperCase(Locale.ROOT)
                .replaceAll("\\s+", " ")
                .replaceAll(" ?([(,)]) ?", "$1");
        if (!TYPE.matcher(type).matches()) {
            throw Faults.invalid(
                    value.span(),
                    "'" + value.text() + "' is not an SQL type",
                    "Use a type such as VARCHAR(64), INTEGER, BIGINT, DECIMAL(10,2), DOUBLE, BOOLEAN or TIMESTAMP.");
        }
        return type;
    }
}
