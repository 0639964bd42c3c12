/**
 * Runs an application on Apache Flink, from Kafka to Kafka. Flink schedules the tasks of
 * {@link pumphouse.engine.spread}, carries their parcels, takes their checkpoints and restarts them.
 *
 * <p>Start with {@link pumphouse.flink.Topology}. No other module depends on this one: a server submits a job through
 * {@link pumphouse.flink.JobMain}, in a process of its own.
 */
package pumphouse.flink;
