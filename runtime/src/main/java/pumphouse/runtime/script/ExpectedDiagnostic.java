package pumphouse.runtime.script;

import java.util.Arrays;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import pumphouse.sql.text.Diagnostic;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/**
 * A compile error or warning that a script expects.
 *
 * @param place {@code LINE:COLUMN}, if that is stated
 * @param marked the text under the caret, if that is stated
 */
record ExpectedDiagnostic(
        ErrorCode code, @Nullable String place, @Nullable String marked, String text, Span span) {
    private static final Pattern PLACE = Pattern.compile("\\d+:\\d+");

    static ExpectedDiagnostic read(Words words) {
        String name = words.word("an error code");
        Span first = words.last();
        ErrorCode code = Arrays.stream(ErrorCode.values())
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new SqlException(
                        ErrorCode.INVALID_SCRIPT,
                        first,
                        "There is no error code " + name,
                        "Use one of " + Arrays.toString(ErrorCode.values()) + "."));
        String place = null;
        String marked = null;
        if (words.skip("at")) {
            place = words.skip(PLACE).map(MatchResult::group).orElse(null);
            marked = place == null ? words.text("LINE:COLUMN, or the text under the caret") : null;
        }
        String text = words.sees('\'') ? words.text("part of the message") : "";
        return new ExpectedDiagnostic(
                code, place, marked, text, new Span(first.text(), first.start(), words.position()));
    }

    /** Fails unless this is among {@code actual}. */
    void check(List<Diagnostic> actual) {
        if (actual.stream().noneMatch(this::matches)) {
            String found = actual.stream().map(Diagnostic::render).collect(Collectors.joining("\n"));
            throw ScriptFailure.mismatch(
                    span,
                    "the compiler did not say what was expected",
                    Words.textOf(span).strip(),
                    actual.isEmpty() ? "nothing" : found);
        }
    }

    private boolean matches(Diagnostic actual) {
        Span blamed = actual.span();
        return actual.code() == code
                && (place == null || place.equals(blamed.line() + ":" + blamed.column()))
                && (marked == null || marked.equals(Words.textOf(blamed)))
                && (actual.message().contains(text) || actual.hint().contains(text));
    }
}
