/**
 * Runs applications on a cluster: their jobs on Flink, and beside them on any number of servers their table writers,
 * connectors and heartbeats. Start with {@link pumphouse.runtime.cluster.ClusterApplications}. A server and a job say to one
 * another only a {@link pumphouse.runtime.cluster.JobDescription} and {@link pumphouse.runtime.cluster.Progress} markers.
 */
package pumphouse.runtime.cluster;
