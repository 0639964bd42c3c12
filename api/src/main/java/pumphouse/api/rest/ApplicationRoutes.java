package pumphouse.api.rest;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.vertx.core.Future;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import pumphouse.connectors.OptionType;
import pumphouse.connectors.StartPoint;
import pumphouse.definitions.DeclaredStream;
import pumphouse.log.StreamLog;
import pumphouse.runtime.server.ApplicationControl;
import pumphouse.runtime.server.ApplicationException;
import pumphouse.runtime.server.ApplicationStatus;
import pumphouse.runtime.server.Deployment;
import pumphouse.runtime.server.Drafts;
import pumphouse.sql.text.SqlText;

/** The routes below {@code /api/applications}. */
record ApplicationRoutes(StreamLog log, ApplicationControl applications) {
    private static final String STATE_LIMIT = "state_limit";

    private static final Set<String> BARE_SQL = Set.of("application/sql", "text/plain");

    Future<Void> list(Call call) {
        return call.answerWith(200, () -> {
            ObjectNode answer = Json.object();
            answer.putArray("applications")
                    .addAll(applications.statuses().stream()
                            .map(ApplicationRoutes::describe)
                            .toList());
            return answer;
        });
    }

    Future<Void> status(Call call) {
        return statusAfter(call, name -> {});
    }

    Future<Void> start(Call call) {
        return statusAfter(
                call,
                name -> {
                    call.parameter(STATE_LIMIT)
                            .ifPresent(size -> applications.limitState(
                                    name,
                                    OptionType.bytes(size)
                                            .filter(bytes -> bytes > 0)
                                            .orElseThrow(() -> RestException.invalid(
                                                    STATE_LIMIT,
                                                    STATE_LIMIT + " must be a size, such as 500MB or 2GB"))));
                    applications.start(name);
                },
                STATE_LIMIT);
    }

    Future<Void> stop(Call call) {
        return statusAfter(call, applications::stop);
    }

    Future<Void> seek(Call call) {
        return statusAfter(call, name -> {
            Value body = Value.parse(call.body()).withOnly("to", "sink");
            StartPoint to = startPoint(body.get("to"));
            body.find("sink")
                    .ifPresentOrElse(
                            sink -> applications.seekSink(name, sink.text(), to), () -> applications.seek(name, to));
        });
    }

    Future<Void> drop(Call call) {
        return call.answerWith(200, () -> {
            call.expectOnly("discard");
            applications.drop(call.name(), call.flag("discard", false));
            new Dashboards(log).withdraw(call.name());
            return Json.object().put("dropped", call.name());
        });
    }

    Future<Void> deploy(Call call) {
        return call.answerWith(200, () -> {
            call.expectOnly("dry_run", "discard", "keep_references");
            Value request = BARE_SQL.contains(call.mediaType())
                    ? new Value("", Json.object().put("sql", new String(call.body(), StandardCharsets.UTF_8)))
                    : Value.parse(call.body())
                            .withOnly("sql", "references", "streams", "start", "dashboard", "backfill");
            List<DeclaredStream> streams = request.itemsOf("streams").stream()
                    .map(stream -> StreamRoutes.declared(
                            stream.withOnly("name", "shards", "retention_seconds", "firehose")
                                    .get("name"),
                            stream))
                    .toList();
            StartPoint start =
                    request.find("start").map(ApplicationRoutes::startPoint).orElse(null);
            Deployment deployment = new Deployment(
                    call.name(),
                    texts(call.name(), request.get("sql")),
                    files(request),
                    null,
                    start,
                    call.flag("discard", false),
                    request.itemsOf("backfill").stream()
                            .map(archive -> new Deployment.Archive(
                                    archive.withOnly("source", "path")
                                            .find("source")
                                            .map(Value::text)
                                            .orElse(null),
                                    archive.get("path").text()))
                            .toList());
            return new Deployments(log, applications)
                    .deploy(
                            call.flag("keep_references", false)
                                    ? Drafts.withKeptFiles(deployment, applications)
                                    : deployment,
                            streams,
                            request.find("dashboard").orElse(null),
                            call.flag("dry_run", false));
        });
    }

    static ObjectNode describe(ApplicationStatus status) {
        ObjectNode answer = Json.object()
                .put("name", status.name())
                .put("state", status.state().name())
                .put("problem", status.problem())
                .put("lag_ms", status.lagMillis())
                .put("error_stream", status.errorStream());
        status.notices().forEach(answer.putArray("notices")::add);
        status.inputs().forEach(answer.putArray("inputs")::add);
        answer.putArray("sources")
                .addAll(status.sources().stream()
                        .map(ApplicationRoutes::describe)
                        .toList());
        answer.putArray("pumps")
                .addAll(status.pumps().stream().map(ApplicationRoutes::describe).toList());
        ArrayNode sinks = answer.putArray("sinks");
        status.sinks()
                .forEach(sink -> sinks.addObject()
                        .put("name", sink.name())
                        .put("stream", sink.stream())
                        .put("target", sink.target())
                        .put("rows", sink.rows()));
        ArrayNode connectors = answer.putArray("connectors");
        status.connectors()
                .forEach(connector -> connectors
                        .addObject()
                        .put("name", connector.name())
                        .put("role", connector.role().name().toLowerCase(Locale.ROOT))
                        .put("connector", connector.connector())
                        .put("stream", connector.stream())
                        .put("rows", connector.rows())
                        .put("refused", connector.refused())
                        .put("lag_ms", connector.lagMillis())
                        .put("problem", connector.problem()));
        ApplicationStatus.Tables tables = status.tables();
        if (tables != null) {
            ObjectNode described =
                    answer.putObject("tables").put("lag_ms", tables.lagMillis()).put("problem", tables.problem());
            tables.names().forEach(described.putArray("names")::add);
        }
        return answer;
    }

    private static ObjectNode describe(ApplicationStatus.Stage stage) {
        return Json.object()
                .put("name", stage.name())
                .put("rows_in", stage.counts().rowsIn())
                .put("rows_out", stage.counts().rowsOut())
                .put("errors", stage.counts().errors())
                .put("late_rows", stage.counts().late())
                .put("state_bytes", stage.stateBytes());
    }

    private Future<Void> statusAfter(Call call, Consumer<String> action, String... parameters) {
        return call.answerWith(200, () -> {
            call.expectOnly(parameters);
            action.accept(call.name());
            return describe(find(applications, call.name()));
        });
    }

    static ApplicationStatus find(ApplicationControl applications, String name) {
        return applications.status(name).orElseThrow(() -> ApplicationException.notFound(name));
    }

    private static StartPoint startPoint(Value value) {
        return Call.startPoint(value.path(), value.text());
    }

    /** The files in a request's {@code references}, by table. */
    static Map<String, Deployment.File> files(Value request) {
        Map<String, Deployment.File> files = new HashMap<>();
        for (Value reference : request.itemsOf("references")) {
            files.put(
                    reference
                            .withOnly("table", "file", "content_base64")
                            .get("table")
                            .text(),
                    file(reference));
        }
        return files;
    }

    static Deployment.File file(Value file) {
        return new Deployment.File(
                file.get("file").text(), file.get("content_base64").base64());
    }

    static List<SqlText> texts(String application, Value sql) {
        if (!sql.node().isArray()) {
            return List.of(new SqlText(application, sql.text()));
        }
        return sql.items().stream()
                .map(file -> new SqlText(
                        file.withOnly("file", "text").get("file").text(),
                        file.get("text").text()))
                .toList();
    }
}
