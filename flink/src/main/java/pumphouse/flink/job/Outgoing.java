package pumphouse.flink.job;

import pumphouse.log.NewRecord;

/** A record on its way to a topic. A marker's data is its {@link Progress}. */
public record Outgoing(String topic, int partition, String key, byte[] data, long rowtime, boolean isMarker) {
    static Outgoing of(String topic, int partition, NewRecord record) {
        return new Outgoing(topic, partition, record.partitionKey(), record.data(), record.rowtime(), false);
    }
}
