package pumphouse.runtime.cluster;

import java.util.List;
import java.util.Map;
import java.util.Set;
import pumphouse.engine.Part;
import pumphouse.runtime.server.Deployment;
import pumphouse.sql.text.SqlText;

/**
 * All that Flink needs to run one generation of an application, from Kafka to Kafka. It is written as JSON.
 *
 * @param startTime the log's time at the first deploy
 * @param references the contents of each reference table
 * @param samples the records from which a source's columns were discovered, by source
 * @param kept the parts that may take their state from a savepoint of an earlier generation
 * @param kafka properties for Kafka's clients
 * @param flink Flink's own settings, such as {@code rest.address} and {@code parallelism.default}
 * @param group the consumer group under which the offsets of each completed checkpoint are published
 * @param tablesTopic has one partition, for the rows of {@code feeds} and for {@link Progress} markers
 */
public record JobDescription(
        int version,
        String name,
        long generation,
        long startTime,
        List<SqlText> texts,
        Map<String, Deployment.File> references,
        Map<String, Deployment.File> samples,
        Set<Part> kept,
        Map<String, String> kafka,
        Map<String, String> flink,
        String group,
        List<Input> inputs,
        List<Output> outputs,
        List<SinkOutput> sinks,
        String tablesTopic,
        List<Feed> feeds) {
    public static final int FORMAT_VERSION = 1;

    /**
     * A topic that sources read.
     *
     * @param number orders records of equal log time. It is below 256, and the same in every generation
     * @param stream its name in messages
     * @param streamId its part in sequence numbers
     * @param startOffsets one for each partition, used unless a savepoint is of a job that began it there too
     */
    public record Input(
            int number,
            Kind kind,
            String topic,
            String stream,
            long streamId,
            List<Long> startOffsets,
            List<Reader> readers) {}

    /** What an input holds besides heartbeats. */
    public enum Kind {
        /** The records of a durable stream. */
        PLAIN,
        /** What a source's connector has written: see {@link pumphouse.runtime.connect.Inbound}. */
        CONNECTOR,
        /** The rows that sinks' destinations have refused. It has no readers. */
        CONTROL
    }

    /**
     * A source that reads an input.
     *
     * @param share which of {@code shares} parallel sources it is, from 0: it takes the partitions with that remainder
     * @param notBefore the log time of the first record that it may take
     */
    public record Reader(String source, int share, int shares, long notBefore) {}

    /**
     * A topic that takes the rows of one stream of the plan.
     *
     * @param columns the names that records give the stream's columns
     * @param keepsErrors whether it is the application's own record of its errors
     */
    public record Output(
            String stream, String topic, int partitions, String format, List<String> columns, boolean keepsErrors) {}

    /**
     * A topic of one partition that takes the rows of a connector's sink, as {@link pumphouse.runtime.connect.RowFreight}.
     *
     * @param columns the names that its destination is to see
     * @param notBefore the log time of the first input whose rows it takes
     */
    public record SinkOutput(String sink, String topic, List<String> columns, long notBefore) {}

    /** A stream of the plan that feeds a table, and where the store keeps its columns. */
    public record Feed(String stream, String storage, List<Integer> slots) {}

    /** Throws {@link IllegalArgumentException} if the bytes are damaged or of another format version. */
    public static JobDescription read(byte[] json) {
        return VersionedJson.read(json, JobDescription.class, FORMAT_VERSION, "The job's description");
    }

    public byte[] toBytes() {
        return VersionedJson.write(this);
    }
}
