/**
 * An application as a job, with nothing of Flink in it: how its tasks read partitions, and what they write.
 *
 * <p>Start with {@link pumphouse.flink.job.Job}, then {@link pumphouse.flink.job.Reader}.
 */
package pumphouse.flink.job;
