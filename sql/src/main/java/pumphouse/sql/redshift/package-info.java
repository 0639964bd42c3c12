/**
 * Redshift's statements for streaming ingestion. {@link pumphouse.sql.redshift.CommandParser} reads one, and
 * {@link pumphouse.sql.redshift.Translation} writes a materialized view as an application.
 *
 * <p>A query is rewritten, not checked: only names, paths and casts are understood here. The compiler judges the rest,
 * and each piece of the result remembers the words that it came from, so that errors point at those.
 */
package pumphouse.sql.redshift;
