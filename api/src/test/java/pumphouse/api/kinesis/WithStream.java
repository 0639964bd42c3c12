package pumphouse.api.kinesis;

import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import pumphouse.api.aws.WithClients;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.kinesis.model.GetRecordsResponse;
import software.amazon.awssdk.services.kinesis.model.PutRecordsRequestEntry;
import software.amazon.awssdk.services.kinesis.model.Record;
import software.amazon.awssdk.services.kinesis.model.Shard;
import software.amazon.awssdk.services.kinesis.model.ShardIteratorType;

/** Short ways to use one stream. */
abstract class WithStream extends WithClients {
    static final String STREAM = "orders";
    static final String ARN = "arn:aws:kinesis:eu-west-1:000000000000:stream/" + STREAM;
    static final BigInteger MIDDLE = BigInteger.TWO.pow(127);

    void create(int shards) {
        kinesis.createStream(request -> request.streamName(STREAM).shardCount(shards));
    }

    /** Returns its sequence number. */
    String put(String data) {
        return kinesis.putRecord(
                        request -> request.streamName(STREAM).partitionKey(data).data(SdkBytes.fromUtf8String(data)))
                .sequenceNumber();
    }

    void split(int shard, BigInteger hashKey) {
        kinesis.splitShard(
                request -> request.streamName(STREAM).shardToSplit(id(shard)).newStartingHashKey(hashKey.toString()));
    }

    void merge(int shard, int adjacent) {
        kinesis.mergeShards(
                request -> request.streamName(STREAM).shardToMerge(id(shard)).adjacentShardToMerge(id(adjacent)));
    }

    List<Shard> shards() {
        return kinesis.listShards(request -> request.streamName(STREAM)).shards();
    }

    String iterator(int shard, ShardIteratorType type, @Nullable String sequenceNumber) {
        return kinesis.getShardIterator(request -> request.streamName(STREAM)
                        .shardId(id(shard))
                        .shardIteratorType(type)
                        .startingSequenceNumber(sequenceNumber))
                .shardIterator();
    }

    GetRecordsResponse read(String iterator) {
        return kinesis.getRecords(request -> request.shardIterator(iterator));
    }

    GetRecordsResponse readAll(int shard) {
        return read(iterator(shard, ShardIteratorType.TRIM_HORIZON, null));
    }

    static PutRecordsRequestEntry entry(String key, byte[] data) {
        return PutRecordsRequestEntry.builder()
                .partitionKey(key)
                .data(SdkBytes.fromByteArray(data))
                .build();
    }

    static List<String> texts(List<Record> records) {
        return records.stream().map(record -> record.data().asUtf8String()).toList();
    }

    static String id(int shard) {
        return String.format(Locale.ROOT, "shardId-%012d", shard);
    }
}
