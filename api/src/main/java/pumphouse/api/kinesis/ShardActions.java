package pumphouse.api.kinesis;

import java.util.Map;
import java.util.stream.Stream;
import pumphouse.api.aws.Action;
import pumphouse.api.aws.AwsException;
import pumphouse.api.aws.Fields;
import pumphouse.api.aws.Members;
import pumphouse.api.aws.Reply;
import pumphouse.api.aws.Role;
import pumphouse.api.aws.Shape;
import pumphouse.api.aws.Structure;
import pumphouse.api.streams.Slice;
import pumphouse.api.streams.Streams;
import pumphouse.log.SequenceNumbers;
import pumphouse.log.Shard;
import pumphouse.log.StreamInfo;

/** Lists a stream's shards. A closed shard is listed until its last record has outlived the retention. */
record ShardActions(Streams streams) {
    private static final String LIST = "ListShards";
    private static final int LONGEST_PAGE = 1000;

    private enum Filter {
        AFTER_SHARD_ID,
        AT_TRIM_HORIZON,
        FROM_TRIM_HORIZON,
        AT_LATEST,
        AT_TIMESTAMP,
        FROM_TIMESTAMP
    }

    /**
     * What to list, which a token carries from page to page.
     *
     * @param at whether to list only the first shards from {@code time} on, and not their descendants
     * @param after a shard's id, or text before every id
     */
    private record Listing(StreamInfo stream, boolean at, long time, String after) {}

    void addTo(Map<String, Action> actions) {
        Structure filter = Shape.structure()
                .required(
                        "Type",
                        Shape.oneOf(Stream.of(Filter.values()).map(Filter::name).toArray(String[]::new)))
                .optional("ShardId", Shapes.NAME)
                .optional("Timestamp", Shape.timestamp());
        Structure list = Shape.structure()
                .optional("StreamName", Shapes.NAME)
                .optional("StreamARN", Shapes.STREAM_ARN)
                .optional("NextToken", Shapes.NEXT_TOKEN)
                .optional("ExclusiveStartShardId", Shapes.NAME)
                .optional("MaxResults", Shapes.LIMIT)
                .optional("StreamCreationTimestamp", Shape.timestamp())
                .optional("ShardFilter", filter);
        actions.put(LIST, Action.immediate(Role.READ, list, request -> list(request.fields())));
    }

    /** The stream that a request names, unless its {@code StreamCreationTimestamp} means another of that name. */
    static StreamInfo streamCreatedAsGiven(Streams streams, Fields request) {
        StreamInfo stream = streams.find(Arns.streamName(request));
        if (request.has("StreamCreationTimestamp")
                && request.timestamp("StreamCreationTimestamp").getEpochSecond() != stream.createdAt() / 1000) {
            throw streams.notFound(stream.name());
        }
        return stream;
    }

    private Reply list(Fields request) {
        if (request.has("NextToken") && request.has("StreamName")) {
            throw AwsException.invalidArgument("NextToken and StreamName cannot be provided together.");
        }
        long now = streams.log().now();
        Listing listing = Token.next(LIST, 5, request, now).map(this::resume).orElseGet(() -> begin(request, now));
        StreamInfo stream = listing.stream;
        Stream<Shard> shards = listing.at ? Shards.at(stream, listing.time) : Shards.from(stream, listing.time);
        Slice<Shard> slice = Slice.of(
                shards.filter(shard -> Shards.isAfter(shard, listing.after)),
                Math.min(LONGEST_PAGE, request.integer("MaxResults", LONGEST_PAGE)));
        String next = slice.nextToken(last -> Token.issue(
                LIST,
                now,
                stream.name(),
                stream.id(),
                listing.at,
                listing.time,
                SequenceNumbers.shardId(last.number())));
        return Members.of("Shards", slice.map(shard -> Shards.describe(stream, shard)))
                .with("NextToken", next);
    }

    private Listing resume(Token token) {
        StreamInfo stream = token.stream(streams).orElseThrow(() -> streams.notFound(token.text(0)));
        return new Listing(stream, Boolean.parseBoolean(token.text(2)), token.number(3), token.text(4));
    }

    private Listing begin(Fields request, long now) {
        if (!request.has("StreamName") && !request.has("StreamARN")) {
            throw AwsException.invalidArgument("Either NextToken or StreamName should be provided.");
        }
        StreamInfo stream = streamCreatedAsGiven(streams, request);
        long horizon = Shards.trimHorizon(stream, now);
        String after = request.optionalText("ExclusiveStartShardId").orElse("");
        if (!request.has("ShardFilter")) {
            return new Listing(stream, false, horizon, after);
        }
        Fields filter = request.structure("ShardFilter");
        Filter type = Filter.valueOf(filter.text("Type"));
        return switch (type) {
            case FROM_TRIM_HORIZON -> new Listing(stream, false, horizon, after);
            case AT_TRIM_HORIZON -> new Listing(stream, true, horizon, after);
            case AT_LATEST -> new Listing(stream, true, Long.MAX_VALUE, after);
            case AFTER_SHARD_ID ->
                new Listing(stream, false, horizon, having(filter, "ShardId").text("ShardId"));
            case AT_TIMESTAMP, FROM_TIMESTAMP -> {
                long time = having(filter, "Timestamp").timestamp("Timestamp").toEpochMilli();
                yield new Listing(stream, type == Filter.AT_TIMESTAMP, Math.max(horizon, time), after);
            }
        };
    }

    private static Fields having(Fields filter, String member) {
        if (!filter.has(member)) {
            throw AwsException.invalidArgument(
                    "Must specify " + member + " for a ShardFilter of type " + filter.text("Type") + ".");
        }
        return filter;
    }
}
