package pumphouse.sql.planner;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import pumphouse.sql.Names;
import pumphouse.sql.plan.Frame;
import pumphouse.sql.syntax.Name;
import pumphouse.sql.syntax.Query;
import pumphouse.sql.syntax.Window;
import pumphouse.sql.syntax.Window.Edge;
import pumphouse.sql.syntax.Window.Extent;
import pumphouse.sql.syntax.Window.Side;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/** The named windows of one SELECT, and what a window means to a sliding function and to a join. */
final class Windows {
    private final Map<String, Window> named = new LinkedHashMap<>();
    private final Constants constants;

    Windows(List<Query.NamedWindow> definitions, QueryPlanner queries) {
        constants = queries.constants();
        ColumnLists.checkDistinct(
                definitions.stream().map(Query.NamedWindow::name).toList());
        for (Query.NamedWindow definition : definitions) {
            named.put(definition.name().value(), resolve(definition.window()));
        }
    }

    /** The window with everything that it takes from the one it names. */
    Window resolve(Window window) {
        Name name = window.base();
        if (name == null) {
            return window;
        }
        Window base = Names.match(name.value(), named.keySet())
                .map(named::get)
                .orElseThrow(() -> new SqlException(
                        ErrorCode.UNKNOWN_WINDOW,
                        name.span(),
                        "There is no window " + name,
                        named.isEmpty()
                                ? "Define it after FROM and WHERE: WINDOW " + name + " AS (ROWS 10 PRECEDING)."
                                : Wording.suggest(name.value(), named.keySet(), "windows")));
        boolean twoPartitions =
                !base.partition().isEmpty() && !window.partition().isEmpty();
        if (twoPartitions || (base.extent() != null && window.extent() != null)) {
            throw invalid(
                    window.span(),
                    "Window " + name + " already has " + (twoPartitions ? "a PARTITION BY" : "a RANGE or ROWS"),
                    "A window can only add what the one that it names lacks.");
        }
        return new Window(
                null,
                base.partition().isEmpty() ? window.partition() : base.partition(),
                window.order() == null ? base.order() : window.order(),
                base.extent() == null ? window.extent() : base.extent(),
                window.span());
    }

    /** The frame of a sliding function over a resolved window. */
    Frame frame(Window window) {
        checkTimeOrder(window);
        Extent extent = window.extent();
        if (extent != null && following(extent) != 0) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED,
                    extent.span(),
                    "FOLLOWING is not supported in a sliding window",
                    "A row's result is given at once, so it can only look back. Use PRECEDING.");
        }
        return preceding(extent);
    }

    /** How long the rows of one side of a stream join are visible. */
    Visibility visibility(Window written) {
        Window window = resolve(written);
        checkTimeOrder(window);
        if (!window.partition().isEmpty()) {
            throw invalid(
                    written.span(),
                    "The window of a join cannot have a PARTITION BY",
                    "Compare those columns in the join's ON instead.");
        }
        Extent extent = window.extent();
        Frame back = preceding(extent);
        long following = extent == null ? 0 : following(extent);
        return switch (back.unit()) {
            case RANGE -> new Visibility(back.preceding(), following, -1, -1);
            case ROWS -> new Visibility(Long.MAX_VALUE, 0, back.preceding(), -1);
            case UNBOUNDED -> new Visibility(Long.MAX_VALUE, following, -1, -1);
        };
    }

    private static void checkTimeOrder(Window window) {
        if (window.order() != null) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED,
                    window.order().span(),
                    "A window can only be in the order of ROWTIME",
                    "Remove this ORDER BY. To go by a time in the data, give the source a rowtime option.");
        }
    }

    private Frame preceding(@Nullable Extent extent) {
        if (extent == null) {
            return Frame.UNBOUNDED;
        }
        Edge start = extent.start();
        long distance = distance(extent, start);
        if (start.side() == Side.FOLLOWING && distance != 0) {
            throw offset(extent);
        }
        Frame.Unit unit = extent.rows() ? Frame.Unit.ROWS : Frame.Unit.RANGE;
        return distance == Long.MAX_VALUE ? Frame.UNBOUNDED : new Frame(unit, distance);
    }

    private long following(Extent extent) {
        long distance = distance(extent, extent.end());
        if (distance != 0 && extent.end().side() == Side.PRECEDING) {
            throw offset(extent);
        }
        if (distance == Long.MAX_VALUE || (distance != 0 && extent.rows())) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED,
                    extent.span(),
                    (extent.rows() ? "ROWS ... " : "UNBOUNDED ") + "FOLLOWING is not supported",
                    "Only a join can look ahead, and only by a length of time.");
        }
        return distance;
    }

    private long distance(Extent extent, Edge edge) {
        if (edge.distance() == null) {
            return edge.side() == Side.CURRENT ? 0 : Long.MAX_VALUE;
        }
        return extent.rows()
                ? constants.whole(edge.distance(), "The number of ROWS", 0, Integer.MAX_VALUE - 1)
                : constants.length(edge.distance(), "A RANGE");
    }

    private static SqlException offset(Extent extent) {
        return new SqlException(
                ErrorCode.UNSUPPORTED,
                extent.span(),
                "A window that leaves out the current row is not supported",
                "End it at CURRENT ROW. For a sum or a count, subtract a shorter window from a longer one.");
    }

    private static SqlException invalid(Span span, String message, String hint) {
        return new SqlException(ErrorCode.INVALID_WINDOW, span, message, hint);
    }
}
