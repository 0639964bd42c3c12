/**
 * Writes the rows of a query as JSON, GeoJSON, CSV or Parquet, in memory that does not grow with their number. A writer
 * never closes its stream, and leaves its text unfinished if the query fails.
 */
package pumphouse.store.export;
