package pumphouse.api.firehose;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.Cargo;
import pumphouse.connectors.Settings;
import pumphouse.connectors.SinkConnector;
import pumphouse.connectors.Surroundings;
import pumphouse.connectors.aws.StandIns;
import pumphouse.connectors.file.FileSink;
import pumphouse.connectors.objects.KeyPattern;
import pumphouse.connectors.s3.S3Sink;
import pumphouse.runtime.connect.RawFreight;
import pumphouse.runtime.connect.SinkDriver;
import pumphouse.sql.plan.Options;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;
import pumphouse.sql.text.SqlText;

/**
 * What a delivery stream's definition comes to, as a sink.
 *
 * @param stream the durable stream whose records it delivers
 * @param options those of the sink {@code file} or {@code s3}
 */
record Delivery(String stream, boolean unpacks, Map<String, String> options) {
    private static final Pattern BUCKET = Pattern.compile("arn:[\\w-]+:s3:::([A-Za-z0-9][\\w.-]{1,254})");
    private static final String NEW_LINES = "AppendDelimiterToRecord";

    /** Why a delivery stream delivers nothing. */
    static final class Impossible extends Exception {
        Impossible(String why) {
            super(why);
        }
    }

    /** Refuses a destination whose objects would not be what it asks for. */
    static Delivery of(String name, DeliveryStream definition, StandIns.@Nullable Buckets buckets) throws Impossible {
        JsonNode s3 = definition.destination().path("ExtendedS3DestinationDescription");
        if (s3.isMissingNode()) {
            throw new Impossible("this server delivers only to S3");
        }
        if (buckets == null) {
            throw new Impossible("the server's configuration has no section firehose to say where buckets are");
        }
        Matcher bucket = BUCKET.matcher(s3.path("BucketARN").asText());
        if (!bucket.matches()) {
            throw new Impossible("the BucketARN is not that of a bucket");
        }
        refuseWhatIsNotDone(s3);
        Map<String, String> options = new HashMap<>(buckets.options());
        Path folder = buckets.folder();
        options.put(
                folder == null ? "bucket" : "path",
                folder == null
                        ? bucket.group(1)
                        : folder.resolve(bucket.group(1)).toString());
        options.put("prefix", s3.path("Prefix").asText());
        options.put("format", processorsOf(s3).contains(NEW_LINES) ? "lines" : "bytes");
        options.put("compression", s3.path("CompressionFormat").asText().equals("GZIP") ? "gzip" : "none");
        options.put(
                "buffer_interval", s3.at("/BufferingHints/IntervalInSeconds").asInt() + " seconds");
        options.put("buffer_size", s3.at("/BufferingHints/SizeInMBs").asInt() + " MB");
        String source = definition.source().findPath("KinesisStreamARN").asText();
        return new Delivery(
                source.isEmpty() ? name : source.replaceFirst(".*:stream/", ""), !source.isEmpty(), options);
    }

    SinkDriver.Job toJob(String name, String id) throws Impossible {
        Span nowhere = new Span(new SqlText(name, ""), 0, 0);
        Map<String, Located> located = new HashMap<>();
        options.forEach((option, value) -> located.put(option, new Located(value, nowhere)));
        Settings settings = new Settings(new Options(located, nowhere), new Literally());
        SinkConnector connector = options.containsKey("path") ? new FileSink() : new S3Sink();
        try {
            connector.check(settings, Cargo.RECORDS);
        } catch (SqlException wrong) {
            throw new Impossible(
                    "the server's configuration is wrong: " + wrong.diagnostic().message());
        }
        return new SinkDriver.Job(
                "Firehose",
                name,
                id,
                stream,
                connector,
                settings,
                unpacks ? new UnpackedRecords() : new RawFreight(false),
                null);
    }

    private static void refuseWhatIsNotDone(JsonNode s3) throws Impossible {
        Map<String, Boolean> asked = new TreeMap<>(Map.of(
                "a processor other than " + NEW_LINES,
                !Set.of(NEW_LINES).containsAll(processorsOf(s3)),
                "DataFormatConversionConfiguration",
                isOn(s3.path("DataFormatConversionConfiguration")),
                "DynamicPartitioningConfiguration",
                isOn(s3.path("DynamicPartitioningConfiguration")),
                "a CompressionFormat other than GZIP",
                !s3.path("CompressionFormat").asText().matches("UNCOMPRESSED|GZIP"),
                "a CustomTimeZone",
                !s3.path("CustomTimeZone").asText().matches("|UTC"),
                "a FileExtension",
                !s3.path("FileExtension").asText().isEmpty(),
                "a KMSEncryptionConfig",
                s3.path("EncryptionConfiguration").has("KMSEncryptionConfig"),
                "such a Prefix",
                KeyPattern.parse(s3.path("Prefix").asText()).isEmpty()));
        asked.values().removeIf(isAsked -> !isAsked);
        if (!asked.isEmpty()) {
            throw new Impossible("this server cannot deliver with " + Wording.list(asked.keySet(), "or"));
        }
    }

    private static List<String> processorsOf(JsonNode s3) {
        JsonNode processing = s3.path("ProcessingConfiguration");
        return isOn(processing) ? processing.path("Processors").findValuesAsText("Type") : List.of();
    }

    private static boolean isOn(JsonNode configuration) {
        return configuration.path("Enabled").asBoolean(!configuration.isEmpty());
    }

    /** Leaves the options out, as they hold secrets. */
    @Override
    public String toString() {
        return "Delivery of " + stream;
    }

    /** A prefix comes from the network, so what looks like a variable in it is only text. */
    private static final class Literally implements Surroundings {
        @Override
        public String variable(String name, Located option) {
            return "${" + name + "}";
        }

        @Override
        public Path path(String path, Located option) {
            return Path.of(path);
        }

        @Override
        public Path folderForCommand(Located option) {
            throw new IllegalStateException("a delivery stream runs no command");
        }
    }
}
