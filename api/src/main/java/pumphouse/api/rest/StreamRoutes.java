package pumphouse.api.rest;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import pumphouse.api.streams.Streams;
import pumphouse.definitions.DeclaredStream;
import pumphouse.formats.Layouts;
import pumphouse.log.LogException;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamLog;
import pumphouse.runtime.server.ApplicationControl;
import pumphouse.runtime.server.ApplicationStatus;
import pumphouse.sql.Names;
import pumphouse.sql.plan.RecordField;
import pumphouse.sql.plan.RecordLayout;

/** The routes below {@code /api/streams}, but for ingest. */
final class StreamRoutes {
    private static final int MOST_RETENTION_SECONDS = 10 * 365 * 24 * 3600;

    private final StreamLog log;
    private final ApplicationControl applications;
    private final Semaphore tails = new Semaphore(Tail.MOST_AT_ONCE);

    StreamRoutes(StreamLog log, ApplicationControl applications) {
        this.log = log;
        this.applications = applications;
    }

    /** A stream as a request declares it. */
    static DeclaredStream declared(Value name, Value settings) {
        if (!name.text().matches("[\\w.-]{1,128}")) {
            throw name.invalid("must be 1 to 128 letters, digits, dots, hyphens and underscores");
        }
        return new DeclaredStream(
                name.text(),
                settings.find("shards")
                        .map(shards -> shards.integer(1, DeclaredStream.MOST_SHARDS))
                        .orElse(1),
                settings.find("retention_seconds")
                        .map(seconds -> Duration.ofSeconds(seconds.integer(1, MOST_RETENTION_SECONDS)))
                        .orElse(null),
                settings.find("firehose").map(Value::flag).orElse(false));
    }

    Future<Void> list(Call call) {
        return call.answerWith(200, () -> {
            ObjectNode answer = Json.object();
            ArrayNode streams = answer.putArray("streams");
            visible().forEach(stream -> streams.add(describe(stream)));
            return answer;
        });
    }

    Future<Void> describe(Call call) {
        return call.answerWith(200, () -> describe(call.stream(log)));
    }

    /** Creates the stream, or gives one that exists the retention that is asked for. */
    Future<Void> create(Call call) {
        return call.answerWith(log.stream(call.name()).isPresent() ? 200 : 201, () -> {
            Value settings = (call.body().length == 0 ? new Value("", Json.object()) : Value.parse(call.body()))
                    .withOnly("shards", "retention_seconds");
            DeclaredStream wanted = declared(new Value("name", Json.object().textNode(call.name())), settings);
            StreamInfo stream = new Deployments(log, applications).ensure(wanted);
            int shards = stream.openShards().size();
            if (settings.find("shards").isPresent() && shards != wanted.shards()) {
                throw new RestException(
                        409,
                        "STREAM_EXISTS",
                        "shards",
                        "The stream exists, with a shard count of " + shards
                                + ". Kinesis's UpdateShardCount changes that");
            }
            Duration retention = wanted.retention();
            return describe(
                    retention == null || retention.equals(stream.retention())
                            ? stream
                            : log.changeStream(stream, (current, now) -> current.withRetention(retention))
                                    .join());
        });
    }

    Future<Void> delete(Call call) {
        return call.answerWith(200, () -> {
            StreamInfo stream = call.stream(log);
            Streams.refuseIfDelivered(log, stream, "");
            applications.deleteStream(stream);
            return Json.object().put("deleted", call.name());
        });
    }

    /** Tells a producer how the stream's records are read, as a statement with the columns and format options alone. */
    Future<Void> source(Call call) {
        return call.answerWith(
                200,
                () -> Json.object()
                        .put(
                                "sql",
                                declaredLayout(applications, call.stream(log))
                                        .map(StreamRoutes::declaration)
                                        .orElse(null)));
    }

    /** How an application reads the stream, if one does with declared columns. */
    static Optional<RecordLayout> declaredLayout(ApplicationControl applications, StreamInfo stream) {
        return applications
                .layoutOf(stream.name())
                .filter(layout -> layout.fields().stream().noneMatch(RecordField::discovered));
    }

    Future<Void> tail(Call call) {
        return call.onWorker(() -> Tail.of(call, log, find(call.name()))).compose(tail -> tail.start(tails));
    }

    /** A durable stream, or {@code APP.STREAM} for the one to which a sink sends that stream. */
    private StreamInfo find(String name) {
        Map<String, String> targets = new HashMap<>();
        visible().forEach(stream -> targets.put(stream.name(), stream.name()));
        if (!targets.containsKey(name)) {
            for (ApplicationStatus application : applications.statuses()) {
                application
                        .sinks()
                        .forEach(sink -> targets.putIfAbsent(application.name() + "." + sink.stream(), sink.target()));
            }
        }
        return Names.match(name, targets.keySet())
                .map(targets::get)
                .flatMap(log::stream)
                .orElseThrow(() -> LogException.noSuchStream(name));
    }

    private Stream<StreamInfo> visible() {
        return log.streams().stream().filter(stream -> !stream.isHidden());
    }

    private ObjectNode describe(StreamInfo stream) {
        return Json.object()
                .put("name", stream.name())
                .put("shards", stream.openShards().size())
                .put("retention_seconds", stream.retention().toSeconds())
                .put("created", Json.time(stream.createdAt()))
                .put("records", log.tally(stream).records());
    }

    private static String declaration(RecordLayout layout) {
        String columns = layout.fields().stream()
                .map(field -> Names.quote(field.spelling().value()) + " "
                        + field.field().type()
                        + Optional.ofNullable(field.path())
                                .map(path -> " PATH " + Names.literal(path.value()))
                                .orElse(""))
                .collect(Collectors.joining(", "));
        String options = Layouts.OPTION_NAMES.stream()
                .flatMap(name ->
                        layout.options().find(name).map(value -> name + " = " + Names.literal(value.value())).stream())
                .collect(Collectors.joining(", "));
        return "CREATE SOURCE records (" + columns + ")" + (options.isEmpty() ? "" : " WITH (" + options + ")") + ";";
    }
}
