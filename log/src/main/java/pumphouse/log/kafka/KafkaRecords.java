package pumphouse.log.kafka;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.function.ToIntFunction;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import pumphouse.log.LogRecord;
import pumphouse.log.Moment;
import pumphouse.log.NewRecord;
import pumphouse.log.Router;
import pumphouse.log.StreamInfo;

/**
 * A stream's records as Kafka's. The key is the partition key, the value is the data, and a position is the offset plus
 * one, so any Kafka producer can write a stream. Headers mark the records that are no data.
 */
public final class KafkaRecords {
    private static final String ROWTIME = "pumphouse.rowtime";
    private static final String HEARTBEAT = "pumphouse.heartbeat";
    private static final String PROGRESS = "pumphouse.progress";
    private static final byte[] NOTHING = {};

    /** What a record is. Readers of a stream see only data. */
    public enum Kind {
        DATA,
        HEARTBEAT,
        /** A heartbeat, up to which the time since the record before does not count as idle. */
        OUTAGE,
        /** A marker: its value tells how far the job that writes the topic had come. */
        PROGRESS
    }

    private KafkaRecords() {}

    public static ProducerRecord<byte[], byte[]> of(String topic, int partition, NewRecord record) {
        ProducerRecord<byte[], byte[]> made = new ProducerRecord<>(
                topic, partition, record.partitionKey().getBytes(StandardCharsets.UTF_8), record.data());
        if (record.rowtime() != NewRecord.NO_ROWTIME) {
            made.headers()
                    .add(
                            ROWTIME,
                            ByteBuffer.allocate(Long.BYTES)
                                    .putLong(record.rowtime())
                                    .array());
        }
        return made;
    }

    public static ProducerRecord<byte[], byte[]> heartbeat(String topic, int partition, boolean afterOutage) {
        ProducerRecord<byte[], byte[]> made = new ProducerRecord<>(topic, partition, null, null);
        made.headers().add(HEARTBEAT, new byte[] {(byte) (afterOutage ? 'O' : 'H')});
        return made;
    }

    public static ProducerRecord<byte[], byte[]> marker(String topic, byte[] progress) {
        ProducerRecord<byte[], byte[]> made = new ProducerRecord<>(topic, 0, null, progress);
        made.headers().add(PROGRESS, NOTHING);
        return made;
    }

    /** Gives each record its partition among {@code count}, as a stream of as many shards does. Confined to one thread. */
    public static ToIntFunction<NewRecord> partitioner(int count) {
        Router router = new Router(StreamInfo.create(0, "", count, new Moment(0, 0)));
        return record -> router.shardOf(record, record.partitionKey().getBytes(StandardCharsets.UTF_8));
    }

    public static Kind kindOf(ConsumerRecord<byte[], byte[]> record) {
        byte[] heartbeat = header(record, HEARTBEAT);
        if (heartbeat.length > 0) {
            return heartbeat[0] == 'O' ? Kind.OUTAGE : Kind.HEARTBEAT;
        }
        return record.headers().lastHeader(PROGRESS) != null ? Kind.PROGRESS : Kind.DATA;
    }

    public static LogRecord toLogRecord(long stream, ConsumerRecord<byte[], byte[]> record) {
        byte[] rowtime = header(record, ROWTIME);
        return new LogRecord(
                stream,
                record.partition(),
                record.offset() + 1,
                record.timestamp(),
                record.key() == null ? "" : new String(record.key(), StandardCharsets.UTF_8),
                record.value() == null ? NOTHING : record.value(),
                rowtime.length == Long.BYTES ? ByteBuffer.wrap(rowtime).getLong() : NewRecord.NO_ROWTIME);
    }

    private static byte[] header(ConsumerRecord<byte[], byte[]> record, String name) {
        Header header = record.headers().lastHeader(name);
        return header == null || header.value() == null ? NOTHING : header.value();
    }
}
