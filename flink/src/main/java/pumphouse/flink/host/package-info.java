/**
 * Flink operators that host the tasks after the readers. Flink carries their parcels and keeps their state, both by key
 * group. Start with {@link pumphouse.flink.host.TaskOperator}.
 */
package pumphouse.flink.host;
