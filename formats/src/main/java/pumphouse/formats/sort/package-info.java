/**
 * Sorts rows by time in bounded memory. Start with {@link pumphouse.formats.sort.TimeSorter}.
 *
 * <p>What does not fit in memory goes to a temporary file as columns, which lives no longer than the sort.
 */
package pumphouse.formats.sort;
