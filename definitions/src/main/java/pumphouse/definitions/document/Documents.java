package pumphouse.definitions.document;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlText;

/** Reads files, and parses them as JSON or YAML according to their content. */
public final class Documents {
    private static final int DEEPEST_NESTING = 500;
    public static final int LARGEST_FILE_MEGABYTES = 2;

    private Documents() {}

    /** The text of a file. If it cannot be read, the error points at {@code blame}. */
    public static SqlText read(Path file, Span blame) {
        if (!Files.isRegularFile(file)) {
            throw Faults.invalid(blame, "There is no file " + file, "Check the path.");
        }
        try {
            if (Files.size(file) > LARGEST_FILE_MEGABYTES << 20) {
                throw Faults.of(
                        ErrorCode.LIMIT_EXCEEDED,
                        blame,
                        file + " is larger than " + LARGEST_FILE_MEGABYTES + " MB",
                        "CloudFormation takes at most 1 MB. Is this the right file?");
            }
            String content = Files.readString(file);
            return new SqlText(
                    Faults.printable(file.toString()), content.startsWith("\uFEFF") ? content.substring(1) : content);
        } catch (CharacterCodingException e) {
            throw Faults.invalid(blame, file + " is not UTF-8 text", "Save it as UTF-8.");
        } catch (IOException e) {
            throw Faults.invalid(blame, file + " cannot be read", "Check its permissions.");
        }
    }

    public static Node parse(SqlText text) {
        return text.content().stripLeading().startsWith("{") ? JsonDocument.parse(text) : YamlDocument.parse(text);
    }

    /** A span that is kept inside the text, whatever a parser says of an error at its end. */
    static Span span(SqlText text, long start, long end) {
        int length = text.content().length();
        int from = (int) Math.max(0, Math.min(start, length));
        return new Span(text, from, (int) Math.max(from, Math.min(end, length)));
    }

    static void checkDepth(int depth, Span span) {
        if (depth > DEEPEST_NESTING) {
            throw Faults.of(
                    ErrorCode.LIMIT_EXCEEDED,
                    span,
                    "Values are nested more than " + DEEPEST_NESTING + " levels deep",
                    "Look for a bracket that is never closed.");
        }
    }
}
