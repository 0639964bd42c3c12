/**
 * Redshift's streaming ingestion on a server: external schemas, and materialized views that are each one application.
 * Start with {@link pumphouse.runtime.warehouse.Warehouse}.
 */
package pumphouse.runtime.warehouse;
