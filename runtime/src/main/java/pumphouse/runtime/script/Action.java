package pumphouse.runtime.script;

import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.sql.text.Located;

/** One thing that a case does or checks once its application is running. */
sealed interface Action {
    /** Moves the clock, with the server up or down. */
    record Clock(long time, boolean outage) implements Action {}

    record Put(Located stream, int shard, @Nullable String key, List<Located> records) implements Action {}

    record Restart() implements Action {}

    record End() implements Action {}

    /** With no rows, expects nothing. */
    record Expect(Located stream, List<ExpectedRow> rows) implements Action {}

    /** Expects the next row of {@code error_stream}. */
    record ExpectError(ExpectedError error) implements Action {}
}
