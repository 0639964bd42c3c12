/**
 * Keeps tables and materialized views in DuckDB or PostgreSQL. Start with {@link pumphouse.store.Store}.
 *
 * <p>Rows lie in the schema {@code pumphouse_internal}, under names that are made up here. What readers know as a table is
 * a SQL view in the schema {@code public}, so it can gain a column or be swapped in one transaction. This package knows
 * nothing of the log: a position is only a number to it.
 */
package pumphouse.store;
