package pumphouse.api.kinesis;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import pumphouse.api.aws.Action;
import pumphouse.api.aws.AwsException;
import pumphouse.api.aws.AwsRequest;
import pumphouse.api.aws.Fields;
import pumphouse.api.aws.Members;
import pumphouse.api.aws.Reply;
import pumphouse.api.aws.Role;
import pumphouse.api.aws.Shape;
import pumphouse.api.aws.Structure;
import pumphouse.api.streams.Streams;
import pumphouse.log.StreamInfo;

/** Changes a stream's retention, and its {@link Settings}. */
record SettingActions(Streams streams) {
    static final int SHORTEST_RETENTION_HOURS = 24;

    private static final int LONGEST_RETENTION_HOURS = 8760;
    private static final String ALL = "ALL";
    private static final List<String> METRICS = List.of(
            "IncomingBytes",
            "IncomingRecords",
            "OutgoingBytes",
            "OutgoingRecords",
            "WriteProvisionedThroughputExceeded",
            "ReadProvisionedThroughputExceeded",
            "IteratorAgeMilliseconds");

    void addTo(Map<String, Action> actions) {
        Structure retention = Shapes.STREAM.required("RetentionPeriodHours", Shape.integer(1, Integer.MAX_VALUE));
        actions.put(
                "IncreaseStreamRetentionPeriod", change(retention, (stream, fields) -> retain(stream, fields, true)));
        actions.put(
                "DecreaseStreamRetentionPeriod", change(retention, (stream, fields) -> retain(stream, fields, false)));

        Structure encryption = Shapes.STREAM
                .required("EncryptionType", Shape.oneOf("NONE", "KMS"))
                .required("KeyId", Shape.text(1, 2048));
        actions.put("StartStreamEncryption", change(encryption, (stream, fields) -> setKey(stream, fields, true)));
        actions.put("StopStreamEncryption", change(encryption, (stream, fields) -> setKey(stream, fields, false)));

        Shape metric =
                Shape.oneOf(Stream.concat(METRICS.stream(), Stream.of(ALL)).toArray(String[]::new));
        Structure monitoring = Shapes.STREAM.required("ShardLevelMetrics", Shape.list(metric, 1, METRICS.size()));
        actions.put(
                "EnableEnhancedMonitoring", Action.async(Role.ADMIN, monitoring, request -> monitor(request, true)));
        actions.put(
                "DisableEnhancedMonitoring", Action.async(Role.ADMIN, monitoring, request -> monitor(request, false)));

        Structure mode = Shape.structure()
                .required("StreamARN", Shapes.STREAM_ARN)
                .required("StreamModeDetails", Shapes.MODE)
                .optional("WarmThroughputMiBps", Shapes.THROUGHPUT);
        Structure size = Shape.structure()
                .required("StreamARN", Shapes.STREAM_ARN)
                .required("MaxRecordSizeInKiB", Shapes.RECORD_SIZE);
        Structure warmth = Shapes.STREAM.required("WarmThroughputMiBps", Shapes.THROUGHPUT);
        actions.put("UpdateStreamMode", change(mode, Settings::update));
        actions.put("UpdateMaxRecordSize", change(size, Settings::update));
        actions.put("UpdateStreamWarmThroughput", Action.async(Role.ADMIN, warmth, this::warm));
    }

    private Action change(Structure input, BiFunction<StreamInfo, Fields, StreamInfo> change) {
        return Action.async(
                Role.ADMIN,
                input,
                request -> streams.change(
                        Arns.stream(streams, request), stream -> change.apply(stream, request.fields())));
    }

    private static StreamInfo retain(StreamInfo stream, Fields request, boolean longer) {
        int hours = request.integer("RetentionPeriodHours");
        String requested = "Requested retention period (" + hours + " hours)";
        if (hours < SHORTEST_RETENTION_HOURS) {
            throw AwsException.invalidArgument("Minimum allowed retention period is " + SHORTEST_RETENTION_HOURS
                    + " hours. " + requested + " is too short.");
        }
        if (hours > LONGEST_RETENTION_HOURS) {
            throw AwsException.invalidArgument("Maximum allowed retention period is " + LONGEST_RETENTION_HOURS
                    + " hours. " + requested + " is too long.");
        }
        long existing = stream.retention().toHours();
        if (longer ? hours < existing : hours > existing) {
            throw AwsException.invalidArgument(requested + " for stream " + stream.name() + " can not be "
                    + (longer ? "shorter" : "longer") + " than existing retention period (" + existing + " hours). Use "
                    + (longer ? "Decrease" : "Increase") + "RetentionPeriod API.");
        }
        return stream.withRetention(Duration.ofHours(hours));
    }

    private static StreamInfo setKey(StreamInfo stream, Fields request, boolean encrypted) {
        if (!request.text("EncryptionType").equals("KMS")) {
            throw AwsException.invalidArgument("The only valid EncryptionType is KMS.");
        }
        return Settings.FOLDER.set(stream, Settings.KEY_ID, encrypted ? request.text("KeyId") : null);
    }

    private CompletableFuture<Reply> monitor(AwsRequest request, boolean enable) {
        List<String> given = request.fields().texts("ShardLevelMetrics");
        Members reply = new Members();
        return streams.change(Arns.stream(streams, request), stream -> {
                    List<String> current = Settings.metrics(stream);
                    List<String> desired = METRICS.stream()
                            .filter(metric ->
                                    (given.contains(ALL) || given.contains(metric)) ? enable : current.contains(metric))
                            .toList();
                    reply.with("StreamName", stream.name())
                            .with("StreamARN", Arns.of(request, stream))
                            .with("CurrentShardLevelMetrics", current)
                            .with("DesiredShardLevelMetrics", desired);
                    return Settings.FOLDER.set(
                            stream, Settings.METRICS, desired.isEmpty() ? null : String.join(",", desired));
                })
                .thenApply(changed -> reply);
    }

    private CompletableFuture<Reply> warm(AwsRequest request) {
        return streams.log()
                .changeStream(Arns.stream(streams, request), (stream, now) -> Settings.update(stream, request.fields()))
                .thenApply(stream -> Members.of("StreamName", stream.name())
                        .with("StreamARN", Arns.of(request, stream))
                        .with("WarmThroughput", Settings.warmThroughput(stream)));
    }
}
