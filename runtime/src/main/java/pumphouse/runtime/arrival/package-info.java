/**
 * Gives decoded records their log times and their order, as the durable log does for a server.
 *
 * <p>A {@link pumphouse.runtime.arrival.Feed} is one source's records with their times. Start there, then see how
 * {@link pumphouse.runtime.arrival.FeedMerge} turns several feeds into steps. Nothing here allocates for a row.
 */
package pumphouse.runtime.arrival;
