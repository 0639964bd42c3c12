package pumphouse.runtime.script;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import pumphouse.sql.text.Span;

/** A row that a script expects, and the ROWTIME that it must have, if that is stated. */
record ExpectedRow(List<Value> values, OptionalLong rowtime, Span span) {
    static ExpectedRow read(Words words, long clock) {
        if (!words.sees('(')) {
            throw words.expected("a row in brackets, or 'nothing'");
        }
        int start = words.position();
        List<Value> values = Value.readRow(words, clock);
        Span last = words.last();
        OptionalLong rowtime = OptionalLong.empty();
        if (words.skip("at")) {
            rowtime = OptionalLong.of(ScriptTime.read(words, clock));
            last = words.last();
        }
        return new ExpectedRow(values, rowtime, new Span(last.text(), start, last.end()));
    }

    /** How {@code row} differs from this; empty if it does not. */
    Optional<String> differenceFrom(Row row) {
        if (row.values().size() != values.size()) {
            return Optional.of(
                    "it has %s columns, not %s".formatted(row.values().size(), values.size()));
        }
        for (int index = 0; index < values.size(); index++) {
            if (!values.get(index).matches(row, index)) {
                return Optional.of("column " + row.schema().field(index).name() + " differs");
            }
        }
        return rowtime.orElse(row.rowtime()) == row.rowtime() ? Optional.empty() : Optional.of("its ROWTIME differs");
    }
}
