package pumphouse.runtime.files;

import java.util.List;
import pumphouse.sql.plan.Source;

/** The clock on which a source's records arrive. */
enum Pace {
    /** A file with no event time: a steady rate on the simulated clock. */
    SIMULATED,
    /** A file with event time: each row at its own time, in order. */
    SORTED,
    /** A file with event time and a stated lateness: in the file's order, all when the run begins. */
    AT_ONCE,
    /** A pipe: on the real clock. */
    LIVE;

    static Pace of(Source source, List<Input> inputs) {
        if (inputs.stream().anyMatch(Input::live)) {
            return LIVE;
        }
        Source.EventTime eventTime = source.eventTime();
        if (eventTime == null) {
            return SIMULATED;
        }
        return eventTime.latenessStated() ? AT_ONCE : SORTED;
    }
}
