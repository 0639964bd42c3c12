package pumphouse.runtime.watch;

import java.util.Locale;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.StreamDefinition;

/** What a named part of an application is, in its author's terms. */
public enum Kind {
    SOURCE,
    REFERENCE,
    PUMP,
    STREAM,
    ALERT,
    TABLE,
    VIEW,
    SINK,
    /** {@code error_stream}. */
    ERRORS;

    static Kind of(StreamDefinition stream, Plan plan) {
        return plan.tableFedBy(stream.name())
                .map(table -> table.isView() ? VIEW : TABLE)
                .orElse(stream.isAlert() ? ALERT : STREAM);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
