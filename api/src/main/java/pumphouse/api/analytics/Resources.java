package pumphouse.api.analytics;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import pumphouse.api.aws.AwsException;

/** What the ARNs in a definition stand for here. Only the name counts: the region and the account do not. */
final class Resources {
    static final String FIREHOSE_INPUT = "KinesisFirehoseInput";
    static final String S3_SOURCE = "S3ReferenceDataSource";

    private static final String LAMBDA_OUTPUT = "LambdaOutput";
    private static final Pattern STREAM =
            Pattern.compile("arn:[^:]*:(?:kinesis:[^:]*:[^:]*:|firehose:[^:]*:[^:]*:delivery)stream/([\\w.-]{1,128})");
    private static final Pattern BUCKET = Pattern.compile("arn:[^:]*:s3:::(\\w[\\w.-]{0,254})");
    private static final Pattern APPLICATION =
            Pattern.compile("arn:[^:]*:kinesisanalytics:[^:]*:[^:]*:application/([\\w.-]{1,128})");

    private Resources() {}

    /** The members of a part that say where its records come from or go. It must have one of them, if there are any. */
    static List<String> endsOf(Part part) {
        return switch (part) {
            case INPUT -> List.of("KinesisStreamsInput", FIREHOSE_INPUT);
            case OUTPUT -> List.of("KinesisStreamsOutput", "KinesisFirehoseOutput", LAMBDA_OUTPUT);
            case REFERENCE -> List.of(S3_SOURCE);
            case LOGGING -> List.of();
        };
    }

    /** Refuses a part that does not have exactly one end, or whose ARN is of the wrong kind. */
    static void check(Definition definition) {
        streamsOf(definition);
        for (JsonNode table : definition.all(Part.REFERENCE)) {
            JsonNode object = table.path(endOf(Part.REFERENCE, table));
            bucket(required(object, S3_SOURCE, "BucketARN"));
            required(object, S3_SOURCE, "FileKey");
        }
    }

    /** The streams that its inputs read and its outputs write. */
    static List<String> streamsOf(Definition definition) {
        List<String> streams = new ArrayList<>();
        for (Part part : List.of(Part.INPUT, Part.OUTPUT)) {
            for (JsonNode each : definition.all(part)) {
                String end = endOf(part, each);
                String arn = required(each.path(end), end, "ResourceARN");
                if (!end.equals(LAMBDA_OUTPUT)) {
                    streams.add(stream(arn));
                }
            }
        }
        return streams;
    }

    static String stream(String arn) {
        return nameIn(STREAM, arn, "a stream, such as arn:aws:kinesis:us-east-1:000000000000:stream/NAME");
    }

    static String bucket(String arn) {
        return nameIn(BUCKET, arn, "a bucket, such as arn:aws:s3:::NAME");
    }

    static String application(String arn) {
        return nameIn(
                APPLICATION,
                arn,
                "an application, such as arn:aws:kinesisanalytics:us-east-1:000000000000:application/NAME");
    }

    private static String endOf(Part part, JsonNode members) {
        List<String> present = endsOf(part).stream().filter(members::has).toList();
        if (present.size() != 1) {
            throw AwsException.invalidArgument(
                    "Each " + part.noun() + " needs exactly one of: " + String.join(", ", endsOf(part)));
        }
        return present.get(0);
    }

    private static String required(JsonNode parent, String parentName, String member) {
        if (!parent.has(member)) {
            throw AwsException.invalidArgument(parentName + " needs a " + member);
        }
        return parent.path(member).asText();
    }

    private static String nameIn(Pattern form, String arn, String expected) {
        Matcher parts = form.matcher(arn);
        if (!parts.matches()) {
            throw AwsException.invalidArgument(arn + " is not the ARN of " + expected);
        }
        return parts.group(1);
    }
}
