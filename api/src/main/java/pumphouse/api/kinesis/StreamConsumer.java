package pumphouse.api.kinesis;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import pumphouse.api.aws.AwsException;
import pumphouse.api.aws.AwsRequest;
import pumphouse.api.aws.Members;
import pumphouse.api.streams.Attributes;
import pumphouse.api.streams.Streams;
import pumphouse.log.StreamInfo;

/** A reader that is registered with a stream, for subscriptions. It is kept among the stream's attributes. */
record StreamConsumer(String name, long createdAt) {
    private static final Attributes REGISTER = Attributes.ROOT.folder("consumers");
    private static final String SEPARATOR = "/consumer/";

    /** By name. */
    static List<StreamConsumer> all(StreamInfo stream) {
        return REGISTER.all(stream).entrySet().stream()
                .map(entry -> new StreamConsumer(entry.getKey(), Long.parseLong(entry.getValue())))
                .toList();
    }

    static Optional<StreamConsumer> lookUp(StreamInfo stream, String name) {
        return REGISTER.get(stream, name).map(time -> new StreamConsumer(name, Long.parseLong(time)));
    }

    static StreamConsumer byName(StreamInfo stream, String name) {
        return lookUp(stream, name).orElseThrow(() -> notFound(name, stream));
    }

    /** The time in an ARN tells a consumer from an earlier one of its name. */
    static StreamConsumer byArn(StreamInfo stream, String arn) {
        return all(stream).stream()
                .filter(consumer -> Arns.pathOf(arn).equals(stream.name() + consumer.arnSuffix()))
                .findFirst()
                .orElseThrow(() -> notFound(arn, stream));
    }

    /** Takes the ARN of a consumer, or of a stream. */
    static String streamNameIn(String arn) {
        return Arns.pathOf(arn).split(SEPARATOR, 2)[0];
    }

    static AwsException notFound(String consumer, StreamInfo stream) {
        return AwsException.notFound(
                "Consumer " + consumer + " of stream " + Streams.inAccount(stream.name()) + " not found.");
    }

    /** For its tags and its policy. */
    Attributes attributes() {
        return Attributes.ROOT.folder("consumer").folder(name);
    }

    boolean isRegisteredWith(StreamInfo stream) {
        return lookUp(stream, name).equals(Optional.of(this));
    }

    StreamInfo registerWith(StreamInfo stream) {
        return REGISTER.set(stream, name, Long.toString(createdAt));
    }

    StreamInfo removeFrom(StreamInfo stream) {
        return attributes().clear(REGISTER.set(stream, name, null));
    }

    Members describe(AwsRequest request, StreamInfo stream) {
        return Members.of("ConsumerName", name)
                .with("ConsumerARN", Arns.of(request, stream) + arnSuffix())
                .with("ConsumerStatus", "ACTIVE")
                .with("ConsumerCreationTimestamp", Instant.ofEpochMilli(createdAt));
    }

    private String arnSuffix() {
        return SEPARATOR + name + ":" + createdAt / 1000;
    }
}
