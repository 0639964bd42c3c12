/**
 * What a connector is, with one package below this for each outside system.
 *
 * <p>A connector knows its system and nothing of the log, of threads or of waiting: the runtime commits what a
 * {@link pumphouse.connectors.RecordSource} fetches, hands {@link pumphouse.connectors.Parcel}s to a
 * {@link pumphouse.connectors.Destination}, and tries again when either throws. Start with
 * {@link pumphouse.connectors.Connectors}.
 */
package pumphouse.connectors;
