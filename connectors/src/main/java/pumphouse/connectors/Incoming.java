package pumphouse.connectors;

import org.jspecify.annotations.Nullable;

/**
 * One record on its way to the log.
 *
 * @param partition from 0, and below {@link Fetched#partitions}. Event time is expected to rise within each
 * @param key its partition key, or empty
 * @param problem for a record that is {@link Use#REJECTED}, the place and the cause; otherwise empty
 * @param origin what a preprocessing function is told, if the system has it
 */
public record Incoming(
        Use use,
        int partition,
        String key,
        byte[] data,
        String problem,
        @Nullable Origin origin) {
    /** Where a record lay in a stream, and when it had arrived there. */
    public record Origin(String shard, String sequenceNumber, long arrival) {}

    public Incoming(Use use, int partition, String key, byte[] data, String problem) {
        this(use, partition, key, data, problem, null);
    }

    /** Who takes a record. */
    public enum Use {
        /** The application, and raw sinks. */
        PLAIN,
        /** Raw sinks alone: it is as it was before it was preprocessed. */
        ORIGINAL,
        /** The application alone: it is what preprocessing made of an original. */
        PROCESSED,
        /** {@code error_stream} alone. */
        REJECTED
    }

    public static Incoming of(int partition, String key, byte[] data) {
        return new Incoming(Use.PLAIN, partition, key, data, "");
    }

    /** Something that cannot be a record, with as much of it as is worth keeping. */
    public static Incoming rejected(byte[] data, String problem) {
        return new Incoming(Use.REJECTED, 0, "", data, problem);
    }

    public Incoming as(Use changed, byte[] changedData) {
        return new Incoming(changed, partition, key, changedData, problem, origin);
    }

    public Incoming from(Origin known) {
        return new Incoming(use, partition, key, data, problem, known);
    }
}
