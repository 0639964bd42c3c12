package pumphouse.sql.parser;

import java.util.List;
import java.util.Map;
import pumphouse.rows.RowException;
import pumphouse.rows.SqlType;
import pumphouse.rows.TimeField;
import pumphouse.rows.TypeKind;
import pumphouse.sql.expression.notation.DatetimeText;
import pumphouse.sql.expression.notation.IntervalText;
import pumphouse.sql.syntax.Name;
import pumphouse.sql.syntax.Term;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/** Reads literal datetimes and intervals. */
final class TimeLiterals {
    private static final Map<String, SqlType> DATETIMES =
            Map.of("DATE", SqlType.DATE, "TIME", SqlType.TIME, "TIMESTAMP", SqlType.TIMESTAMP);

    /** 2024-03-01 09:30:00, to show each form by. */
    private static final long EXAMPLE_TIME = 1_709_285_400_000L;

    private TimeLiterals() {}

    static Term datetime(Name word, String text, Span span) {
        SqlType type = DATETIMES.get(word.value());
        if (type == null) {
            throw new SqlException(
                    ErrorCode.SYNTAX,
                    span,
                    "Unexpected text after " + word,
                    Wording.closest(word.value(), List.of("DATE", "TIME", "TIMESTAMP", "INTERVAL"))
                            .map(match -> "Did you mean " + match + "?")
                            .orElse("Is an operator or a comma missing? An alias goes in double quotes."));
        }
        long example = type.kind() == TypeKind.TIME ? EXAMPLE_TIME % TimeField.DAY.size() : EXAMPLE_TIME;
        String hint = "Write it as " + type + " '" + DatetimeText.format(example, type.kind()) + "'.";
        if (!text.equals(text.strip())) {
            throw Literals.invalid(span, "has a blank at one end", hint);
        }
        try {
            return Literals.constant(type, DatetimeText.parse(text, type.kind()), span);
        } catch (RowException malformed) {
            throw Literals.invalid(span, "is not a valid " + type, hint);
        }
    }

    static Term interval(String text, boolean negated, SqlType type, Span span) {
        try {
            long value = IntervalText.parse(text, type);
            return Literals.constant(type, negated ? -value : value, span);
        } catch (RowException malformed) {
            throw Literals.invalid(
                    span,
                    "is not a valid " + type,
                    "Give each field, in its range, as in INTERVAL '90' MINUTE or INTERVAL '1:30' HOUR TO MINUTE.");
        }
    }
}
