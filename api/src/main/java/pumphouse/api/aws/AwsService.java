package pumphouse.api.aws;

import java.util.Map;

/** One version of one AWS API. */
public interface AwsService {
    /** What {@code X-Amz-Target} has before its dot, such as {@code Kinesis_20131202}. */
    String targetPrefix();

    /** By name, such as {@code PutRecord}. It is asked once. */
    Map<String, Action> actions();
}
