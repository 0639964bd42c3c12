/** Runs a job on Flink SQL, inside this JVM. Start with {@link pumphouse.benchmarks.flink.FlinkRun}. */
package pumphouse.benchmarks.flink;
