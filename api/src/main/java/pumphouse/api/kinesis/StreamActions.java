package pumphouse.api.kinesis;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import pumphouse.api.aws.Action;
import pumphouse.api.aws.AwsException;
import pumphouse.api.aws.AwsRequest;
import pumphouse.api.aws.Fields;
import pumphouse.api.aws.Members;
import pumphouse.api.aws.Reply;
import pumphouse.api.aws.Role;
import pumphouse.api.aws.Shape;
import pumphouse.api.aws.Structure;
import pumphouse.api.streams.Slice;
import pumphouse.api.streams.Streams;
import pumphouse.log.Shard;
import pumphouse.log.StreamInfo;

/** Creates, deletes, describes and lists streams. */
record StreamActions(Streams streams) {
    private static final int LONGEST_PAGE = 100;
    private static final int ON_DEMAND_SHARDS = 4;
    private static final String LIST = "ListStreams";

    void addTo(Map<String, Action> actions) {
        Structure create = Shape.structure()
                .required("StreamName", Shapes.NAME)
                .optional("ShardCount", Shapes.SHARD_COUNT)
                .optional("StreamModeDetails", Shapes.MODE)
                .optional("Tags", Shapes.TAGS)
                .optional("WarmThroughputMiBps", Shapes.THROUGHPUT)
                .optional("MaxRecordSizeInKiB", Shapes.RECORD_SIZE);
        Structure delete = Shapes.STREAM.optional("EnforceConsumerDeletion", Shape.flag());
        Structure describe =
                Shapes.STREAM.optional("Limit", Shapes.LIMIT).optional("ExclusiveStartShardId", Shapes.NAME);
        Structure list = Shape.structure()
                .optional("Limit", Shapes.LIMIT)
                .optional("ExclusiveStartStreamName", Shapes.NAME)
                .optional("NextToken", Shapes.NEXT_TOKEN);
        actions.put("CreateStream", Action.async(Role.ADMIN, create, this::create));
        actions.put("DeleteStream", Action.blocking(Role.ADMIN, delete, this::delete));
        actions.put("DescribeStream", Action.immediate(Role.READ, describe, this::describe));
        actions.put("DescribeStreamSummary", Action.immediate(Role.READ, Shapes.STREAM, this::summarize));
        actions.put(LIST, Action.immediate(Role.READ, list, this::list));
    }

    private CompletableFuture<Reply> create(AwsRequest request) {
        Fields fields = request.fields();
        String name = fields.text("StreamName");
        if (streams.lookUp(name).isPresent()) {
            throw streams.alreadyExists(name);
        }
        boolean onDemand = fields.optionalStructure("StreamModeDetails")
                .map(mode -> mode.text("StreamMode").equals(Settings.ON_DEMAND))
                .orElse(!fields.has("ShardCount"));
        if (onDemand == fields.has("ShardCount")) {
            throw AwsException.invalidArgument(
                    onDemand
                            ? "ShardCount cannot be set while creating stream in On-Demand StreamMode"
                            : "ShardCount must be set while creating stream in Provisioned StreamMode");
        }
        int shardCount = fields.integer("ShardCount", ON_DEMAND_SHARDS);
        AccountActions.requireRoomFor(shardCount, streams, request);
        return streams.log()
                .createStream(name, shardCount, bare -> {
                    StreamInfo stream = bare.withRetention(Duration.ofHours(SettingActions.SHORTEST_RETENTION_HOURS));
                    stream = Settings.FOLDER.set(stream, Settings.MODE, onDemand ? Settings.ON_DEMAND : null);
                    return ResourceActions.tag(Settings.update(stream, fields), Settings.FOLDER, fields);
                })
                .thenApply(created -> Reply.NONE);
    }

    private Reply delete(AwsRequest request) {
        StreamInfo stream = Arns.stream(streams, request);
        if (!request.fields().flag("EnforceConsumerDeletion")
                && !StreamConsumer.all(stream).isEmpty()) {
            throw AwsException.inUse("Stream " + Streams.inAccount(stream.name())
                    + " has registered consumers. Deregister them, or set EnforceConsumerDeletion.");
        }
        streams.delete(stream);
        return Reply.NONE;
    }

    private Reply describe(AwsRequest request) {
        StreamInfo stream = Arns.stream(streams, request);
        String after = request.fields().optionalText("ExclusiveStartShardId").orElse("");
        Slice<Shard> shards = Slice.of(
                Shards.from(stream, Shards.trimHorizon(stream, streams.log().now()))
                        .filter(shard -> Shards.isAfter(shard, after)),
                pageLength(request));
        return Members.of(
                "StreamDescription",
                details(request, stream)
                        .with("Shards", shards.map(shard -> Shards.describe(stream, shard)))
                        .with("HasMoreShards", shards.hasMore()));
    }

    private Reply summarize(AwsRequest request) {
        StreamInfo stream = Arns.stream(streams, request);
        return Members.of(
                "StreamDescriptionSummary",
                details(request, stream)
                        .with("OpenShardCount", stream.openShards().size())
                        .with("ConsumerCount", StreamConsumer.all(stream).size())
                        .with("WarmThroughput", Settings.warmThroughput(stream))
                        .with("MaxRecordSizeInKiB", Settings.largestRecordKib(stream)));
    }

    private Reply list(AwsRequest request) {
        long now = streams.log().now();
        String after = Token.next(LIST, 1, request.fields(), now)
                .map(token -> token.text(0))
                .or(() -> request.fields().optionalText("ExclusiveStartStreamName"))
                .orElse("");
        Slice<StreamInfo> slice = Slice.of(
                streams.all().stream().filter(stream -> stream.name().compareTo(after) > 0), pageLength(request));
        return Members.of("StreamNames", slice.map(StreamInfo::name))
                .with("HasMoreStreams", slice.hasMore())
                .with("NextToken", slice.nextToken(last -> Token.issue(LIST, now, last.name())))
                .with("StreamSummaries", slice.map(stream -> outline(request, stream)));
    }

    private static int pageLength(AwsRequest request) {
        return Math.min(LONGEST_PAGE, request.fields().integer("Limit", LONGEST_PAGE));
    }

    private static Members outline(AwsRequest request, StreamInfo stream) {
        return Members.of("StreamName", stream.name())
                .with("StreamARN", Arns.of(request, stream))
                .with("StreamStatus", "ACTIVE")
                .with("StreamModeDetails", Settings.modeDetails(stream))
                .with("StreamCreationTimestamp", Instant.ofEpochMilli(stream.createdAt()));
    }

    private static Members details(AwsRequest request, StreamInfo stream) {
        Optional<String> keyId = Settings.FOLDER.get(stream, Settings.KEY_ID);
        return outline(request, stream)
                .with("RetentionPeriodHours", stream.retention().toHours())
                .with("EnhancedMonitoring", List.of(Members.of("ShardLevelMetrics", Settings.metrics(stream))))
                .with("EncryptionType", keyId.isPresent() ? "KMS" : "NONE")
                .with("KeyId", keyId.orElse(null));
    }
}
