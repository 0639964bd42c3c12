package pumphouse.api.kinesis;

import pumphouse.api.aws.AwsException;
import pumphouse.api.aws.AwsRequest;
import pumphouse.api.aws.Fields;
import pumphouse.api.streams.Streams;
import pumphouse.log.StreamInfo;

/** Makes and reads ARNs. Their region and account are ignored: an ARN means the local stream of its name. */
final class Arns {
    private static final String STREAM = "stream/";

    private Arns() {}

    static String of(AwsRequest request, StreamInfo stream) {
        return request.arn("kinesis", STREAM + stream.name());
    }

    /** What follows {@code stream/} in an ARN whose shape has been checked. */
    static String pathOf(String arn) {
        return arn.substring(arn.indexOf(STREAM) + STREAM.length());
    }

    /** The stream that a request gives by {@code StreamName}, {@code StreamARN} or both. */
    static String streamName(Fields request) {
        if (!request.has("StreamARN")) {
            return request.text("StreamName");
        }
        String name = pathOf(request.text("StreamARN"));
        if (!request.optionalText("StreamName").orElse(name).equals(name)) {
            throw AwsException.invalidArgument("Input stream name " + request.text("StreamName")
                    + " doesn't match the name included in the StreamARN " + request.text("StreamARN"));
        }
        return name;
    }

    static StreamInfo stream(Streams streams, AwsRequest request) {
        return streams.find(streamName(request.fields()));
    }
}
