/**
 * Sliding windows: functions with an OVER clause, which give a value for every row, at a constant cost for each.
 *
 * <p>Start with {@link pumphouse.engine.sliding.OverOperator}.
 */
package pumphouse.engine.sliding;
