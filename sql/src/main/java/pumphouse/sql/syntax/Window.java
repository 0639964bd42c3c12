package pumphouse.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.sql.text.Span;

/** What follows OVER, or defines a window's name. It adds to {@code base}, if it names one. */
public record Window(
        @Nullable Name base,
        List<Term> partition,
        @Nullable Order order,
        @Nullable Extent extent,
        Span span) {

    /** An ORDER BY that is not that of ROWTIME. */
    public record Order(List<Query.SortItem> keys, Span span) {}

    /** {@code ROWS} or {@code RANGE}, between two edges. */
    public record Extent(boolean rows, Edge start, Edge end, Span span) {}

    /** Where an edge lies. */
    public enum Side {
        PRECEDING,
        CURRENT,
        FOLLOWING
    }

    /** One end of an extent. {@code distance} is null for CURRENT ROW and for UNBOUNDED. */
    public record Edge(Side side, @Nullable Term distance) {
        public static final Edge CURRENT_ROW = new Edge(Side.CURRENT, null);
    }
}
