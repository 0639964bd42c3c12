package pumphouse.runtime.script;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;
import pumphouse.sql.Names;
import pumphouse.sql.text.Span;

/** A row of {@code error_stream} that a script expects. Text that the script leaves out is empty, and so always found. */
record ExpectedError(
        String name,
        String message,
        String dataRow,
        @Nullable String pump,
        Span span) {
    static ExpectedError read(Words words) {
        String name = words.text("the error's name");
        Span first = words.last();
        String message = words.sees('\'') ? words.text("part of the message") : "";
        String dataRow = words.skip("row") ? words.text("part of the row") : "";
        String pump = words.skip("pump") ? words.name("a pump's name").value() : null;
        return new ExpectedError(name, message, dataRow, pump, new Span(first.text(), first.start(), words.position()));
    }

    boolean matches(Row error) {
        return error.text("ERROR_NAME").equalsIgnoreCase(name)
                && error.text("MESSAGE").contains(message)
                && (dataRow(error).contains(dataRow) || error.text("DATA_ROW").contains(dataRow))
                && (pump == null || error.text("PUMP_NAME").equalsIgnoreCase(pump));
    }

    /** Fails unless {@code error}, which is null if there was none, is this one. */
    void check(@Nullable Row error) {
        if (error == null || !matches(error)) {
            throw ScriptFailure.mismatch(
                    span,
                    "error_stream does not have the expected row",
                    Words.textOf(span).strip(),
                    error == null ? "nothing" : describe(error));
        }
    }

    /** A row of {@code error_stream} as a script would expect it. */
    static String describe(Row error) {
        return "%s %s row %s pump %s"
                .formatted(
                        Names.literal(error.text("ERROR_NAME")),
                        Names.literal(error.text("MESSAGE")),
                        Names.literal(dataRow(error)),
                        error.text("PUMP_NAME"));
    }

    private static String dataRow(Row error) {
        return new String(HexFormat.of().parseHex(error.text("DATA_ROW")), StandardCharsets.UTF_8);
    }
}
