/** Servers on the cluster that {@code deploy/local-cluster} starts: Flink, Kafka and PostgreSQL, each in processes of its own. */
package pumphouse.cli.cluster;
