package pumphouse.formats.input;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.sql.plan.RecordField;

/** The ways of writing records, and how to tell them apart. */
public enum Format {
    JSON,
    CSV,
    TSV,
    XML,
    TEXT,
    /** Each record, untouched, is one value. A file has no such records. */
    BYTES;

    private static final Pattern JSON_START = Pattern.compile("\\s*+(?:\\{|\\[\\s*+[\\[\\]{\"])");
    private static final int LONGEST_START = 1024;

    public String optionValue() {
        return name().toLowerCase(Locale.ROOT);
    }

    public boolean isTable() {
        return this == CSV || this == TSV;
    }

    /** The format that the options state, or else the name, the paths or the first bytes show. */
    public static Format of(FormatOptions options, Input input, List<RecordField> fields) {
        if (options.format() != null) {
            return options.format();
        }
        String name = input.name().toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
        String extension = name.substring(name.lastIndexOf('.') + 1);
        Format known = switch (name.contains(".") ? extension : "") {
            case "json", "jsonl", "ndjson" -> JSON;
            case "csv" -> CSV;
            case "tsv", "tab" -> TSV;
            case "xml" -> XML;
            default -> byPaths(options, fields);
        };
        if (known != null) {
            return known;
        }
        String start = start(input);
        if (start.isBlank() || JSON_START.matcher(start).lookingAt()) {
            return JSON;
        }
        boolean lines = fields.isEmpty()
                ? extension.equals("log")
                : fields.size() == 1 && fields.get(0).spelling().value().equalsIgnoreCase("line");
        if (lines) {
            return TEXT;
        }
        return start.strip().startsWith("<") ? XML : CSV;
    }

    /** The format of the records of a stream, which are not looked into. */
    public static Format ofRecords(FormatOptions options, List<RecordField> fields) {
        return options.format() != null ? options.format() : Objects.requireNonNullElse(byPaths(options, fields), JSON);
    }

    /** The format that alone has paths such as these, if there is one. */
    public static @Nullable Format byPaths(FormatOptions options, List<RecordField> fields) {
        return Stream.concat(Stream.of(options.rowPath()), fields.stream().map(RecordField::path))
                .filter(Objects::nonNull)
                .map(path -> path.value().matches("\\$($|[.\\[].*)")
                        ? JSON
                        : path.value().startsWith("/") ? XML : null)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** The first bytes, as far as one that is neither blank nor an opening bracket. */
    private static String start(Input input) {
        Input.Head head = input.head(1);
        while (true) {
            int length = Math.min(head.length(), LONGEST_START);
            String start = new String(head.bytes(), 0, length, StandardCharsets.ISO_8859_1);
            if (!head.growing()
                    || length == LONGEST_START
                    || !start.replace('[', ' ').isBlank()) {
                return start;
            }
            head = input.head(length + 1);
        }
    }
}
