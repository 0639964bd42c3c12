/** Puts a finished input in time order, decoding its rows once. Start with {@link pumphouse.runtime.sort.SortedFeed}. */
package pumphouse.runtime.sort;
