/** A Kafka broker and a Flink cluster in processes of their own, for the workload {@code cluster}. */
package pumphouse.benchmarks.cluster;
