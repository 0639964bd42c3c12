package pumphouse.sql.plan;

/** One key of an ORDER BY. {@code nullsFirst} is the place of NULL in the output, whatever the direction. */
public record SortKey(int column, boolean descending, boolean nullsFirst) {}
