package pumphouse.sql.plan;

/**
 * One input of a stream join, and how long its rows are visible. A row at time r is visible from {@code r - following}
 * to {@code r + preceding}, both included, unless {@code rows} or {@code endColumn} says otherwise.
 *
 * @param preceding {@link Long#MAX_VALUE} where rows never expire
 * @param rows if not -1, a row stays visible until this many and one more have arrived after it
 * @param endColumn if not -1, a TIMESTAMP column with the end of each row's span: the input is itself a join
 * @param outer whether a row that never matched is emitted, with NULLs, at the end of its span
 */
public record JoinSide(PlanNode input, long preceding, long following, long rows, int endColumn, boolean outer) {}
