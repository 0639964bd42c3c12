/**
 * Puts a finished input in time order, in bounded memory. Start with {@link pumphouse.runtime.sort.SortedFeed}.
 *
 * <p>Rows are decoded once. What does not fit in memory goes to a temporary file as columns, which lives no longer than
 * the run.
 */
package pumphouse.runtime.sort;
