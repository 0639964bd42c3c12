/**
 * A job's readers, as a Flink source whose elements are their parcels.
 *
 * <p>It is not Flink's Kafka source, which gives single records in no order among partitions, and keeps readers together
 * by time rather than by records, so that a sparse backlog would take days. Start with
 * {@link pumphouse.flink.source.LogSource}.
 */
package pumphouse.flink.source;
