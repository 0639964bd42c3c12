package pumphouse.api.streams;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import pumphouse.api.aws.AwsException;
import pumphouse.api.aws.Fields;
import pumphouse.api.aws.Members;
import pumphouse.log.StreamInfo;

/** The tags of one resource, whose attributes are {@code owner}. */
public record Tags(Attributes owner) {
    public static final int MOST = 50;

    /** {@code tooMany} makes the service's own error from a message. */
    public StreamInfo add(StreamInfo stream, Map<String, String> tags, Function<String, AwsException> tooMany) {
        StreamInfo tagged = folder().setAll(stream, tags);
        if (folder().all(tagged).size() > MOST) {
            throw tooMany.apply("Failed to add tags to stream " + Streams.inAccount(stream.name())
                    + " because a given stream cannot have more than " + MOST + " tags associated with it.");
        }
        return tagged;
    }

    public StreamInfo remove(StreamInfo stream, List<String> keys) {
        return folder().remove(stream, keys);
    }

    /** In the order of their keys. */
    public List<Members> after(StreamInfo stream, String key) {
        return folder().all(stream).entrySet().stream()
                .filter(tag -> tag.getKey().compareTo(key) > 0)
                .map(tag -> Members.of("Key", tag.getKey()).with("Value", tag.getValue()))
                .toList();
    }

    /** The answer to a request that may have {@code ExclusiveStartTagKey} and {@code Limit}. */
    public Members page(StreamInfo stream, Fields request) {
        List<Members> rest =
                after(stream, request.optionalText("ExclusiveStartTagKey").orElse(""));
        Slice<Members> slice = Slice.of(rest.stream(), request.integer("Limit", MOST));
        return Members.of("Tags", slice.items()).with("HasMoreTags", slice.hasMore());
    }

    private Attributes folder() {
        return owner.folder("tags");
    }
}
