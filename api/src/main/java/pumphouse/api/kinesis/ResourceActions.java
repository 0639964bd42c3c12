package pumphouse.api.kinesis;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.Collection;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import pumphouse.api.aws.Action;
import pumphouse.api.aws.AwsException;
import pumphouse.api.aws.Fields;
import pumphouse.api.aws.Members;
import pumphouse.api.aws.Reply;
import pumphouse.api.aws.Role;
import pumphouse.api.aws.Shape;
import pumphouse.api.aws.Structure;
import pumphouse.api.streams.Attributes;
import pumphouse.api.streams.Streams;
import pumphouse.api.streams.Tags;
import pumphouse.log.StreamInfo;

/** The tags and resource policies of streams and consumers. A policy is stored, but keys alone decide access. */
record ResourceActions(Streams streams) {
    private static final String POLICY = "policy";
    private static final int LONGEST_POLICY = 20_480;
    private static final Pattern TAG_TEXT = Pattern.compile("[\\p{L}\\p{Z}\\p{N}_.:/=+\\-%@]*");
    private static final ObjectMapper JSON = new ObjectMapper();

    /** What is done to a stream or a consumer, whose attributes are {@code owner}. */
    private interface Step<T> {
        T apply(StreamInfo stream, Attributes owner, Fields request);
    }

    void addTo(Map<String, Action> actions) {
        Structure resource = Shape.structure()
                .required("ResourceARN", Shape.text(1, 2048, "arn:aws.*:kinesis:.*:\\d{12}:.*stream/\\S+"));
        Shape keys = Shape.list(Shapes.TAG_KEY, 1, Tags.MOST);
        Structure page = Shapes.STREAM
                .optional("ExclusiveStartTagKey", Shapes.TAG_KEY)
                .optional("Limit", Shape.integer(1, Tags.MOST));
        actions.put("AddTagsToStream", change(Shapes.STREAM.required("Tags", Shapes.TAGS), ResourceActions::tag));
        actions.put("TagResource", change(resource.required("Tags", Shapes.TAGS), ResourceActions::tag));
        actions.put("RemoveTagsFromStream", change(Shapes.STREAM.required("TagKeys", keys), ResourceActions::untag));
        actions.put("UntagResource", change(resource.required("TagKeys", keys), ResourceActions::untag));
        actions.put("ListTagsForStream", show(page, (stream, owner, request) -> new Tags(owner).page(stream, request)));
        actions.put(
                "ListTagsForResource",
                show(resource, (stream, owner, request) -> Members.of("Tags", new Tags(owner).after(stream, ""))));

        Structure policy = resource.required("Policy", Shape.text(0, LONGEST_POLICY));
        actions.put("PutResourcePolicy", change(policy, ResourceActions::putPolicy));
        actions.put("DeleteResourcePolicy", change(resource, ResourceActions::deletePolicy));
        actions.put(
                "GetResourcePolicy",
                show(
                        resource,
                        (stream, owner, request) ->
                                Members.of("Policy", owner.get(stream, POLICY).orElse("{}"))));
    }

    /** Adds the request's {@code Tags}, if it has any. */
    static StreamInfo tag(StreamInfo stream, Attributes owner, Fields request) {
        Map<String, String> tags = request.textMap("Tags");
        requireValid(
                Stream.concat(tags.keySet().stream(), tags.values().stream()).toList(), "add tags to", stream);
        if (tags.keySet().stream().anyMatch(key -> key.startsWith("aws:"))) {
            throw AwsException.invalidArgument("Tag keys cannot start with the reserved prefix aws:");
        }
        return new Tags(owner).add(stream, tags, AwsException::invalidArgument);
    }

    private static StreamInfo untag(StreamInfo stream, Attributes owner, Fields request) {
        requireValid(request.texts("TagKeys"), "remove tags from", stream);
        return new Tags(owner).remove(stream, request.texts("TagKeys"));
    }

    /** AWS checks twice, and its second check refuses the percent sign that its first calls valid. */
    private static void requireValid(Collection<String> texts, String attempt, StreamInfo stream) {
        if (!texts.stream().allMatch(TAG_TEXT.asMatchPredicate())) {
            throw AwsException.invalidArgument("Some tags contain invalid characters. Valid characters: "
                    + "Unicode letters, digits, white space, _ . / = + - % @.");
        }
        if (texts.stream().anyMatch(text -> text.contains("%"))) {
            throw AwsException.invalidArgument("Failed to " + attempt + " stream " + Streams.inAccount(stream.name())
                    + " because some tags contained illegal characters. The allowed characters are "
                    + "Unicode letters, white-spaces, '_',',','/','=','+','-','@'.");
        }
    }

    private static StreamInfo putPolicy(StreamInfo stream, Attributes owner, Fields request) {
        String policy = request.text("Policy");
        try {
            if (!JSON.readTree(policy).isObject()) {
                throw AwsException.invalidArgument("The Policy must be a JSON object.");
            }
        } catch (JsonProcessingException malformed) {
            throw AwsException.invalidArgument("The Policy is not JSON: " + malformed.getOriginalMessage());
        }
        return owner.set(stream, POLICY, policy);
    }

    private static StreamInfo deletePolicy(StreamInfo stream, Attributes owner, Fields request) {
        if (owner.get(stream, POLICY).isEmpty()) {
            throw AwsException.notFound(
                    "No resource policy found for resource ARN " + request.text("ResourceARN") + ".");
        }
        return owner.set(stream, POLICY, null);
    }

    private Action change(Structure input, Step<StreamInfo> step) {
        return Action.async(Role.ADMIN, input, request -> {
            Fields fields = request.fields();
            return streams.change(streamOf(fields), stream -> step.apply(stream, ownerOf(stream, fields), fields));
        });
    }

    private Action show(Structure input, Step<Reply> step) {
        return Action.immediate(Role.READ, input, request -> {
            StreamInfo stream = streamOf(request.fields());
            return step.apply(stream, ownerOf(stream, request.fields()), request.fields());
        });
    }

    private StreamInfo streamOf(Fields request) {
        return streams.find(request.optionalText("ResourceARN")
                .map(StreamConsumer::streamNameIn)
                .orElseGet(() -> Arns.streamName(request)));
    }

    private static Attributes ownerOf(StreamInfo stream, Fields request) {
        return request.optionalText("ResourceARN")
                .filter(arn -> !Arns.pathOf(arn).equals(stream.name()))
                .map(arn -> StreamConsumer.byArn(stream, arn).attributes())
                .orElse(Settings.FOLDER);
    }
}
