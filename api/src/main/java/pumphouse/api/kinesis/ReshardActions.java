package pumphouse.api.kinesis;

import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import pumphouse.api.aws.Action;
import pumphouse.api.aws.AwsException;
import pumphouse.api.aws.AwsRequest;
import pumphouse.api.aws.Members;
import pumphouse.api.aws.Reply;
import pumphouse.api.aws.Role;
import pumphouse.api.aws.Shape;
import pumphouse.api.aws.Structure;
import pumphouse.api.streams.Streams;
import pumphouse.log.Moment;
import pumphouse.log.SequenceNumbers;
import pumphouse.log.Shard;
import pumphouse.log.StreamInfo;

/** Splits and merges shards. Each call is one atomic change, which is over when it is answered. */
record ReshardActions(Streams streams) {
    /** Boundaries this close differ only by rounding, so no sliver of a shard is made to move one. */
    private static final BigInteger ROUNDING = BigInteger.valueOf(Integer.MAX_VALUE);

    void addTo(Map<String, Action> actions) {
        Structure split =
                Shapes.STREAM.required("ShardToSplit", Shapes.NAME).required("NewStartingHashKey", Shapes.HASH_KEY);
        Structure merge =
                Shapes.STREAM.required("ShardToMerge", Shapes.NAME).required("AdjacentShardToMerge", Shapes.NAME);
        Structure update = Shapes.STREAM
                .required("TargetShardCount", Shapes.SHARD_COUNT)
                .required("ScalingType", Shape.oneOf("UNIFORM_SCALING"));
        actions.put("SplitShard", Action.async(Role.ADMIN, split, this::split));
        actions.put("MergeShards", Action.async(Role.ADMIN, merge, this::merge));
        actions.put("UpdateShardCount", Action.async(Role.ADMIN, update, this::update));
    }

    private CompletableFuture<Reply> split(AwsRequest request) {
        int number = numberIn(request, "ShardToSplit");
        BigInteger hashKey = new BigInteger(request.fields().text("NewStartingHashKey"));
        return reshard(request, Reply.NONE, (stream, now) -> {
            Shard shard = openShard(stream, number);
            if (hashKey.compareTo(shard.firstHashKey().add(BigInteger.ONE)) <= 0
                    || hashKey.compareTo(shard.lastHashKey()) >= 0) {
                throw AwsException.invalidArgument("NewStartingHashKey " + hashKey + " used in SplitShard() on shard "
                        + Shards.named(number, stream.name())
                        + " is not both greater than one plus the shard's StartingHashKey " + shard.firstHashKey()
                        + " and less than the shard's EndingHashKey " + shard.lastHashKey() + ".");
            }
            AccountActions.requireRoomFor(1, streams, request);
            return stream.split(number, hashKey, now);
        });
    }

    private CompletableFuture<Reply> merge(AwsRequest request) {
        int first = numberIn(request, "ShardToMerge");
        int second = numberIn(request, "AdjacentShardToMerge");
        return reshard(request, Reply.NONE, (stream, now) -> {
            BigInteger boundary = openShard(stream, first).lastHashKey().add(BigInteger.ONE);
            // AWS takes the pair only with the lower shard first.
            if (!openShard(stream, second).firstHashKey().equals(boundary)) {
                throw AwsException.invalidArgument(
                        "Shards " + SequenceNumbers.shardId(first) + " and " + Shards.named(second, stream.name())
                                + " are not an adjacent pair of shards eligible for merging");
            }
            return stream.merge(first, second, now);
        });
    }

    private CompletableFuture<Reply> update(AwsRequest request) {
        int target = request.fields().integer("TargetShardCount");
        Members reply = new Members();
        return reshard(request, reply, (stream, now) -> {
            int current = stream.openShards().size();
            if (target > 2L * current || 2L * target < current) {
                throw AwsException.invalidArgument("UpdateShardCount cannot scale "
                        + (target > current ? "up over double" : "down below half")
                        + " your current open shard count. Current open shard count: " + current
                        + " Target shard count: " + target);
            }
            AccountActions.requireRoomFor(target - current, streams, request);
            reply.with("StreamName", stream.name())
                    .with("StreamARN", Arns.of(request, stream))
                    .with("CurrentShardCount", current)
                    .with("TargetShardCount", target);
            return spreadEvenly(stream, target, now);
        });
    }

    /** Goes up the hash keys, making each shard wanted by splitting the one across its end and merging all below that. */
    private static StreamInfo spreadEvenly(StreamInfo original, int count, Moment now) {
        StreamInfo stream = original;
        Deque<Shard> remaining = new ArrayDeque<>(stream.openShards());
        BigInteger width = Shard.HASH_KEYS.divide(BigInteger.valueOf(count));
        for (int made = 1; made <= count; made++) {
            BigInteger end = made == count ? Shard.HASH_KEYS : width.multiply(BigInteger.valueOf(made));
            Shard grown = null;
            while (grown == null || end.subtract(grown.lastHashKey()).compareTo(ROUNDING) > 0) {
                Shard next = remaining.pop();
                if (next.lastHashKey().subtract(end).compareTo(ROUNDING) > 0) {
                    stream = stream.split(next.number(), end, now);
                    remaining.push(newest(stream, 1));
                    next = newest(stream, 2);
                }
                if (grown != null) {
                    stream = stream.merge(grown.number(), next.number(), now);
                    next = newest(stream, 1);
                }
                grown = next;
            }
        }
        return stream;
    }

    private static Shard newest(StreamInfo stream, int rank) {
        return stream.shards().get(stream.shards().size() - rank);
    }

    private CompletableFuture<Reply> reshard(
            AwsRequest request, Reply reply, BiFunction<StreamInfo, Moment, StreamInfo> change) {
        StreamInfo stream = Arns.stream(streams, request);
        if (Settings.isOnDemand(stream)) {
            throw AwsException.validation(
                    "Request is invalid. Stream " + Streams.inAccount(stream.name()) + " is in On-Demand mode.");
        }
        return streams.log().changeStream(stream, change).thenApply(changed -> reply);
    }

    private static int numberIn(AwsRequest request, String member) {
        return Shards.numberOf(request.fields().text(member), Arns.streamName(request.fields()));
    }

    private static Shard openShard(StreamInfo stream, int number) {
        if (number >= stream.shards().size()) {
            throw Shards.notFound(SequenceNumbers.shardId(number), stream.name());
        }
        Shard shard = stream.shards().get(number);
        if (!shard.isOpen()) {
            throw AwsException.invalidArgument("Shard " + Shards.named(number, stream.name())
                    + " has already been merged or split, and thus is not eligible for merging or splitting.");
        }
        return shard;
    }
}
