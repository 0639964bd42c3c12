package pumphouse.sql.plan;

import java.util.List;
import pumphouse.sql.expression.Expression;

/**
 * Cuts a stream into consecutive windows: one ends whenever a monotonic key changes. With no key at all, the one
 * window ends with the input, as a finite relation's does.
 *
 * @param timeKeys keys that depend on nothing but the input's ROWTIME, so that time alone can end a window. Its
 *     ROWTIME is the first instant at which one of them differs
 * @param endsInclusively whether that ROWTIME is instead the last instant of the window, as with CEIL or a bare ROWTIME
 * @param dataKeys columns that only a row can change. The window's ROWTIME is that row's
 */
public record Tumbling(List<Expression> timeKeys, boolean endsInclusively, List<Integer> dataKeys) {
    public static final Tumbling WHOLE_INPUT = new Tumbling(List.of(), false, List.of());

    public Tumbling {
        timeKeys = List.copyOf(timeKeys);
        dataKeys = List.copyOf(dataKeys);
    }
}
