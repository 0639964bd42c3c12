package pumphouse.runtime.cluster;

import org.jspecify.annotations.Nullable;

/**
 * How an application is to run on Flink.
 *
 * @param parallelism null to keep what it has, or for the cluster's default
 * @param from the last checkpoint of a job that Flink has forgotten; otherwise null
 * @param isExternal whether something else, such as Flink's Kubernetes operator, starts and stops the job
 */
public record JobOptions(
        @Nullable Integer parallelism, @Nullable String from, boolean isExternal) {
    static final JobOptions UNCHANGED = new JobOptions(null, null, false);
}
