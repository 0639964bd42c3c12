/**
 * What a person sees of streams and applications while they run: the newest rows, and the graph of an application.
 *
 * <p>Start with {@link pumphouse.runtime.watch.RecentRows}. A watcher asks, and is given at most a page with a count of what it
 * missed. Nothing is pushed or queued for it, so its speed is of no concern to an application.
 */
package pumphouse.runtime.watch;
