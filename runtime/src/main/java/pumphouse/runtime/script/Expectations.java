package pumphouse.runtime.script;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import pumphouse.sql.Names;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/** Checks a growing transcript against a script, and keeps track of the rows that the script has accounted for. */
final class Expectations {
    private static final int ROWS_SHOWN = 10;

    private final Transcript transcript;
    private final Map<String, Integer> accountedFor = new HashMap<>();

    /** The last expectation of each stream: in the whole case, and since the last action. */
    private final Map<String, Span> named = new LinkedHashMap<>();

    private final Map<String, Span> justNamed = new LinkedHashMap<>();

    Expectations(Transcript transcript) {
        this.transcript = transcript;
    }

    void check(Action.Expect expectation) {
        Located name = expectation.stream();
        String stream = Names.match(name.value(), transcript.streams())
                .orElseThrow(() -> new SqlException(
                        ErrorCode.UNKNOWN_STREAM,
                        name.span(),
                        "There is no stream called " + name.value(),
                        "Use one of: " + String.join(", ", transcript.streams()) + "."));
        Optional<List<Row>> table = transcript.tableRows(stream);
        if (table.isPresent()) {
            checkTable(expectation, stream, table.get());
            return;
        }
        named.put(stream, name.span());
        justNamed.put(stream, name.span());
        if (expectation.rows().isEmpty()) {
            requireNoneWaiting(stream, name.span());
        }
        for (ExpectedRow expected : expectation.rows()) {
            List<Row> waiting = waiting(stream);
            Optional<String> difference =
                    waiting.isEmpty() ? Optional.of("there is none yet") : expected.differenceFrom(waiting.get(0));
            if (difference.isPresent()) {
                throw ScriptFailure.mismatch(
                        expected.span(),
                        "wrong row in %s: %s%s".formatted(stream, difference.get(), errorsBesides(stream)),
                        Words.textOf(expected.span()),
                        describe(stream, waiting));
            }
            accountedFor.merge(stream, 1, Integer::sum);
        }
    }

    /** A table is expected whole, each time. */
    private void checkTable(Action.Expect expectation, String table, List<Row> rows) {
        List<ExpectedRow> expected = expectation.rows();
        for (int index = 0; index < Math.min(expected.size(), rows.size()); index++) {
            Span place = expected.get(index).span();
            Optional<String> difference = expected.get(index).differenceFrom(rows.get(index));
            if (difference.isPresent()) {
                throw ScriptFailure.mismatch(
                        place,
                        "wrong row in %s: %s".formatted(table, difference.get()),
                        Words.textOf(place),
                        describe(table, rows));
            }
        }
        if (expected.size() != rows.size()) {
            throw ScriptFailure.mismatch(
                    expectation.stream().span(),
                    table + " has another number of rows" + errorsBesides(table),
                    expected.size() + " rows",
                    describe(table, rows));
        }
    }

    void check(ExpectedError expected) {
        List<Row> waiting = waiting(Plan.ERROR_STREAM);
        expected.check(waiting.isEmpty() ? null : waiting.get(0));
        accountedFor.merge(Plan.ERROR_STREAM, 1, Integer::sum);
    }

    void beforeAction() {
        justNamed.forEach(this::requireNoneWaiting);
        justNamed.clear();
    }

    void atEnd(Span heading) {
        requireNoneWaiting(Plan.ERROR_STREAM, heading);
        named.forEach(this::requireNoneWaiting);
    }

    private void requireNoneWaiting(String stream, Span blame) {
        List<Row> waiting = waiting(stream);
        if (!waiting.isEmpty()) {
            throw ScriptFailure.mismatch(
                    blame, stream + " has rows that nothing expects", "nothing more", describe(stream, waiting));
        }
    }

    /** A row that is missing has often gone to {@code error_stream}. */
    private String errorsBesides(String stream) {
        List<Row> errors = waiting(Plan.ERROR_STREAM);
        return errors.isEmpty() || stream.equals(Plan.ERROR_STREAM)
                ? ""
                : "\n  error_stream has " + ExpectedError.describe(errors.get(0));
    }

    private List<Row> waiting(String stream) {
        List<Row> all = transcript.rowsOf(stream);
        return all.subList(accountedFor.getOrDefault(stream, 0), all.size());
    }

    private static String describe(String stream, List<Row> rows) {
        String shown = rows.stream()
                .limit(ROWS_SHOWN)
                .map(stream.equals(Plan.ERROR_STREAM) ? ExpectedError::describe : Row::toString)
                .collect(Collectors.joining("\n"));
        if (rows.size() > ROWS_SHOWN) {
            return shown + "\nand " + (rows.size() - ROWS_SHOWN) + " more";
        }
        return rows.isEmpty() ? "nothing" : shown;
    }
}
