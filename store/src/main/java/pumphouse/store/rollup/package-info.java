/**
 * History and snapshot: a view's aggregates at any coarser cell length and time step.
 *
 * <p>Start with {@link pumphouse.store.rollup.Rollups}. It merges the view's partials afresh, so a mean over a region is
 * the mean of its rows and not of its cells. Its SQL is built from checked values alone.
 */
package pumphouse.store.rollup;
