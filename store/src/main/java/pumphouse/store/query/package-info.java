/**
 * Reads the store for people who are not trusted with it: one statement of their own SQL at a time.
 *
 * <p>Start with {@link pumphouse.store.query.Queries}. Every statement runs in a read-only transaction that is rolled
 * back, and under {@link pumphouse.store.query.QueryLimits}.
 */
package pumphouse.store.query;
