package pumphouse.api.kinesis;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import pumphouse.api.aws.AwsException;
import pumphouse.api.aws.Members;
import pumphouse.api.streams.Streams;
import pumphouse.log.Moment;
import pumphouse.log.SequenceNumbers;
import pumphouse.log.Shard;
import pumphouse.log.StreamInfo;

/** Finds shards by their ids, and describes them. */
final class Shards {
    /** AWS reads only the number at the end of an id, so {@code shardId-7} will do. */
    private static final Pattern ID = Pattern.compile("(?:.*-)?0*(\\d{1,10})");

    private Shards() {}

    /** {@code stream} is named in the error. The stream need not have such a shard. */
    static int numberOf(String id, String stream) {
        Matcher digits = ID.matcher(id);
        if (!digits.matches() || Long.parseLong(digits.group(1)) > Integer.MAX_VALUE) {
            throw notFound(id, stream);
        }
        return Integer.parseInt(digits.group(1));
    }

    static AwsException notFound(String id, String stream) {
        return AwsException.notFound("Could not find shard " + id + " in stream " + Streams.inAccount(stream) + ".");
    }

    /** The error for reading a shard that is missing, or whose stream is. */
    static AwsException doesNotExist(int shard, String stream) {
        return AwsException.notFound("Shard " + named(shard, stream) + " does not exist");
    }

    /** How messages name a shard. */
    static String named(int shard, String stream) {
        return SequenceNumbers.shardId(shard) + " in stream " + Streams.inAccount(stream);
    }

    /** The time before which records have outlived the stream's retention. */
    static long trimHorizon(StreamInfo stream, long now) {
        return now - stream.retention().toMillis();
    }

    /** The shards that were not closed before {@code time}, by number. */
    static Stream<Shard> from(StreamInfo stream, long time) {
        return stream.shards().stream().filter(shard -> !closedBefore(shard, time));
    }

    /** The first shards that can hold records of {@code time} or later. They cover every hash key once. */
    static Stream<Shard> at(StreamInfo stream, long time) {
        return from(stream, time)
                .filter(shard -> shard.parents().stream()
                        .allMatch(parent -> closedBefore(stream.shards().get(parent), time)));
    }

    static boolean isAfter(Shard shard, String id) {
        return SequenceNumbers.shardId(shard.number()).compareTo(id) > 0;
    }

    static Members describe(StreamInfo stream, Shard shard) {
        List<String> parents = parentIds(shard);
        Moment closed = shard.closed();
        Members range = Members.of("StartingSequenceNumber", sequenceNumber(stream, shard, shard.opened()))
                .with("EndingSequenceNumber", closed == null ? null : sequenceNumber(stream, shard, closed));
        return identify(shard)
                .with("ParentShardId", parents.isEmpty() ? null : parents.get(0))
                .with("AdjacentParentShardId", parents.size() < 2 ? null : parents.get(1))
                .with("SequenceNumberRange", range);
    }

    static List<Members> describeChildren(StreamInfo stream, int parent) {
        return stream.shards().stream()
                .filter(shard -> shard.parents().contains(parent))
                .map(shard -> identify(shard).with("ParentShards", parentIds(shard)))
                .toList();
    }

    private static Members identify(Shard shard) {
        Members range = Members.of("StartingHashKey", shard.firstHashKey().toString())
                .with("EndingHashKey", shard.lastHashKey().toString());
        return Members.of("ShardId", SequenceNumbers.shardId(shard.number())).with("HashKeyRange", range);
    }

    private static List<String> parentIds(Shard shard) {
        return shard.parents().stream().map(SequenceNumbers::shardId).toList();
    }

    private static String sequenceNumber(StreamInfo stream, Shard shard, Moment moment) {
        return SequenceNumbers.of(stream.id(), shard.number(), moment.position());
    }

    private static boolean closedBefore(Shard shard, long time) {
        Moment closed = shard.closed();
        return closed != null && closed.logTime() < time;
    }
}
