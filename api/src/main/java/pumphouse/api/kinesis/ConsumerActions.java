package pumphouse.api.kinesis;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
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
import pumphouse.log.StreamInfo;

/** Registers consumers, and starts their subscriptions. */
final class ConsumerActions {
    private static final int MOST_CONSUMERS = 20;
    private static final long TAKEOVER_MILLIS = 5000;
    private static final String LIST = "ListStreamConsumers";

    private final Streams streams;
    private final Map<Seat, Subscription> subscriptions = new ConcurrentHashMap<>();

    /** Holds one subscription at a time. */
    private record Seat(long stream, int shard, StreamConsumer consumer) {}

    ConsumerActions(Streams streams) {
        this.streams = streams;
    }

    void addTo(Map<String, Action> actions) {
        Structure stream = Shape.structure().required("StreamARN", Shapes.STREAM_ARN);
        Structure register = stream.required("ConsumerName", Shapes.NAME).optional("Tags", Shapes.TAGS);
        Structure list = stream.optional("NextToken", Shapes.NEXT_TOKEN)
                .optional("MaxResults", Shapes.LIMIT)
                .optional("StreamCreationTimestamp", Shape.timestamp());
        Structure consumer = Shape.structure()
                .optional("StreamARN", Shapes.STREAM_ARN)
                .optional("ConsumerName", Shapes.NAME)
                .optional("ConsumerARN", Shapes.CONSUMER_ARN);
        Structure position = Shape.structure()
                .required("Type", Cursor.TYPE)
                .optional("SequenceNumber", Shapes.SEQUENCE_NUMBER)
                .optional("Timestamp", Shape.timestamp());
        Structure subscribe = Shape.structure()
                .required("ConsumerARN", Shapes.CONSUMER_ARN)
                .required("ShardId", Shapes.NAME)
                .required("StartingPosition", position);
        // Registering is a part of reading: the Kinesis Client Library does it as it starts.
        actions.put("RegisterStreamConsumer", Action.async(Role.READ, register, this::register));
        actions.put("DeregisterStreamConsumer", Action.async(Role.ADMIN, consumer, this::deregister));
        actions.put("DescribeStreamConsumer", Action.immediate(Role.READ, consumer, this::describe));
        actions.put(LIST, Action.immediate(Role.READ, list, this::list));
        actions.put("SubscribeToShard", Action.blocking(Role.READ, subscribe, this::subscribe));
    }

    private CompletableFuture<Reply> register(AwsRequest request) {
        String name = request.fields().text("ConsumerName");
        return streams.log()
                .changeStream(Arns.stream(streams, request), (stream, now) -> {
                    if (StreamConsumer.lookUp(stream, name).isPresent()) {
                        throw AwsException.inUse("Consumer " + name + " under stream " + stream.name()
                                + " already exists for account " + AwsRequest.ACCOUNT + ".");
                    }
                    if (StreamConsumer.all(stream).size() >= MOST_CONSUMERS) {
                        throw AwsException.limitExceeded("Stream " + Streams.inAccount(stream.name())
                                + " cannot have more than " + MOST_CONSUMERS + " consumers.");
                    }
                    StreamConsumer consumer = new StreamConsumer(name, now.logTime());
                    return ResourceActions.tag(consumer.registerWith(stream), consumer.attributes(), request.fields());
                })
                .thenApply(stream -> Members.of(
                        "Consumer", StreamConsumer.byName(stream, name).describe(request, stream)));
    }

    private CompletableFuture<Reply> deregister(AwsRequest request) {
        Fields fields = request.fields();
        return streams.change(
                streamOf(fields), stream -> consumerOf(stream, fields).removeFrom(stream));
    }

    private Reply describe(AwsRequest request) {
        StreamInfo stream = streamOf(request.fields());
        Members description = consumerOf(stream, request.fields()).describe(request, stream);
        return Members.of("ConsumerDescription", description.with("StreamARN", Arns.of(request, stream)));
    }

    private Reply list(AwsRequest request) {
        StreamInfo stream = ShardActions.streamCreatedAsGiven(streams, request.fields());
        long now = streams.log().now();
        String after = Token.next(LIST, 1, request.fields(), now)
                .map(token -> token.text(0))
                .orElse("");
        Slice<StreamConsumer> slice = Slice.of(
                StreamConsumer.all(stream).stream()
                        .filter(consumer -> consumer.name().compareTo(after) > 0),
                request.fields().integer("MaxResults", MOST_CONSUMERS));
        return Members.of("Consumers", slice.map(consumer -> consumer.describe(request, stream)))
                .with("NextToken", slice.nextToken(last -> Token.issue(LIST, now, last.name())));
    }

    private Reply subscribe(AwsRequest request) {
        Fields fields = request.fields();
        StreamInfo stream = streamOf(fields);
        StreamConsumer consumer = consumerOf(stream, fields);
        int shard = Shards.numberOf(fields.text("ShardId"), stream.name());
        Cursor.Start start = Cursor.Start.of(fields.structure("StartingPosition"), "Type", "SequenceNumber");
        Cursor cursor = Cursor.of(stream, shard).seek(start, streams.log());
        Seat seat = new Seat(stream.id(), shard, consumer);
        Subscription subscription =
                new Subscription(streams.log(), request, consumer, cursor, ended -> subscriptions.remove(seat, ended));
        subscriptions.merge(seat, subscription, (earlier, later) -> {
            AwsException inUse = AwsException.inUse("Another active subscription exists for consumer " + consumer.name()
                    + " and shard " + Shards.named(shard, stream.name()) + ".");
            if (later.startedAt() - earlier.startedAt() < TAKEOVER_MILLIS) {
                throw inUse;
            }
            earlier.displace(inUse);
            return later;
        });
        return subscription;
    }

    private StreamInfo streamOf(Fields request) {
        if (request.has("ConsumerARN")) {
            return streams.find(StreamConsumer.streamNameIn(request.text("ConsumerARN")));
        }
        if (!request.has("StreamARN") || !request.has("ConsumerName")) {
            throw AwsException.invalidArgument(
                    "Either ConsumerARN, or both StreamARN and ConsumerName, must be provided.");
        }
        return streams.find(Arns.streamName(request));
    }

    private static StreamConsumer consumerOf(StreamInfo stream, Fields request) {
        if (!request.has("ConsumerARN")) {
            return StreamConsumer.byName(stream, request.text("ConsumerName"));
        }
        StreamConsumer consumer = StreamConsumer.byArn(stream, request.text("ConsumerARN"));
        if (!request.optionalText("ConsumerName").orElse(consumer.name()).equals(consumer.name())
                || (request.has("StreamARN") && !Arns.streamName(request).equals(stream.name()))) {
            throw AwsException.invalidArgument("ConsumerARN conflicts with StreamARN or ConsumerName.");
        }
        return consumer;
    }
}
