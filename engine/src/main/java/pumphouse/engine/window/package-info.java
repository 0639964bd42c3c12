/**
 * Windows that gather rows and emit at their end: tumbling, hopping, stagger and session windows, and the DISTINCT and
 * ORDER BY that work within a tumbling one.
 *
 * <p>Start with {@link pumphouse.engine.window.TumbleOperator}, the smallest complete one.
 */
package pumphouse.engine.window;
