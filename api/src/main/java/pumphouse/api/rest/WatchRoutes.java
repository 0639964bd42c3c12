package pumphouse.api.rest;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import pumphouse.formats.ValueText;
import pumphouse.log.StreamLog;
import pumphouse.rows.Batch;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.runtime.server.ApplicationControl;
import pumphouse.runtime.server.ApplicationStatus;
import pumphouse.runtime.server.Inspection;
import pumphouse.runtime.watch.NewestRecords;
import pumphouse.runtime.watch.Topology;
import pumphouse.sql.plan.StreamDefinition;

/** The routes that show what streams and applications are doing now. */
final class WatchRoutes {
    private static final int MOST_ALERTS = 1_000;
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final StreamLog log;
    private final ApplicationControl applications;

    /** Tells this server's cursors from those of an earlier one, whose tallies began elsewhere. */
    private final String identity = UUID.randomUUID().toString();

    /** A row of what {@link Inspection#firing} gives. */
    private record Firing(String application, StreamDefinition alert, Batch rows, int row) {
        long since() {
            return rows.words(alert.schema().size()).values()[row];
        }
    }

    WatchRoutes(StreamLog log, ApplicationControl applications) {
        this.log = log;
        this.applications = applications;
    }

    Future<Void> records(Call call) {
        return call.answerWith(
                200,
                () -> RowPages.answer(
                        call, (cursor, most) -> NewestRecords.page(log, call.stream(log), identity, cursor, most)));
    }

    Future<Void> rows(Call call) {
        return call.answerWith(
                200,
                () -> RowPages.answer(
                        call,
                        inspect(call)
                                .output()
                                .orElseThrow(() -> new RestException(
                                        409,
                                        "NOT_COMPILED",
                                        "name",
                                        "The application " + call.name() + " has not been compiled"))));
    }

    Future<Void> sql(Call call) {
        return call.answerWith(200, () -> {
            call.expectOnly();
            ObjectNode answer = Json.object();
            ArrayNode texts = answer.putArray("sql");
            applications
                    .texts(call.name())
                    .forEach(text -> texts.addObject().put("file", text.name()).put("text", text.content()));
            applications
                    .inspect(call.name())
                    .map(Inspection::referenceTables)
                    .orElse(Set.of())
                    .forEach(answer.putArray("references")::add);
            return answer;
        });
    }

    Future<Void> graph(Call call) {
        return call.answerWith(200, () -> {
            call.expectOnly();
            ObjectNode answer = Json.object();
            ArrayNode nodes = answer.putArray("nodes");
            ArrayNode edges = answer.putArray("edges");
            inspect(call).plan().ifPresent(plan -> {
                Topology graph = new Topology(plan, ApplicationRoutes.find(applications, call.name()));
                graph.nodes()
                        .forEach(node -> nodes.add(Json.object()
                                .put("id", idOf(node))
                                .put("kind", node.kind().toString())
                                .put("name", node.name())
                                .put("rows_in", node.counts().rowsIn())
                                .put("rows_out", node.counts().rowsOut())
                                .put("errors", node.counts().errors())
                                .put("late_rows", node.counts().late())
                                .put("state_bytes", node.stateBytes())));
                graph.edges()
                        .forEach(edge -> edges.addObject()
                                .put("from", idOf(edge.from()))
                                .put("to", idOf(edge.to()))
                                .put("stream", edge.stream())
                                .put("rows", edge.from().counts().rowsOut()));
            });
            return answer;
        });
    }

    Future<Void> alerts(Call call) {
        return call.answerWith(200, () -> {
            call.expectOnly("application", "limit");
            long limit = Call.number("limit", call.parameter("limit").orElse("100"), 0, MOST_ALERTS);
            List<ApplicationStatus> chosen = call.parameter("application")
                    .map(name -> List.of(ApplicationRoutes.find(applications, name)))
                    .orElseGet(applications::statuses);
            Comparator<Firing> oldestFirst = Comparator.comparingLong(Firing::since);
            PriorityQueue<Firing> newest = new PriorityQueue<>(oldestFirst);
            long total = 0;
            for (ApplicationStatus application : chosen) {
                for (Map.Entry<StreamDefinition, Batch> alert :
                        firing(application.name()).entrySet()) {
                    total += alert.getValue().size();
                    for (int row = 0; row < alert.getValue().size(); row++) {
                        newest.add(new Firing(application.name(), alert.getKey(), alert.getValue(), row));
                        if (newest.size() > limit) {
                            newest.remove();
                        }
                    }
                }
            }
            ObjectNode answer = Json.object().put("firing", total);
            newest.stream()
                    .sorted(oldestFirst.reversed())
                    .map(WatchRoutes::describe)
                    .forEach(answer.putArray("alerts")::add);
            return answer;
        });
    }

    private Map<StreamDefinition, Batch> firing(String application) throws InterruptedException, ExecutionException {
        Optional<Inspection> inspection = applications.inspect(application);
        try {
            return inspection.isEmpty()
                    ? Map.of()
                    : inspection.get().firing().get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (TimeoutException busy) {
            throw new RestException(
                    503, "UNAVAILABLE", null, "The application " + application + " is too busy to list its alerts");
        }
    }

    /** An alert's columns are its keys, its state and its message. */
    private static ObjectNode describe(Firing firing) {
        Schema schema = firing.alert.schema();
        Schema keys = new Schema(schema.fields().subList(0, schema.size() - 2));
        return Json.object()
                .put("application", firing.application)
                .put("alert", firing.alert.name())
                .putRawValue("key", RowPages.values(keys, firing.rows, firing.row))
                .put("message", (String) firing.rows.column(schema.size() - 1).get(firing.row))
                .put("since", ValueText.of(SqlType.TIMESTAMP, firing.rows.column(schema.size()), firing.row));
    }

    private Inspection inspect(Call call) {
        return applications
                .inspect(call.name())
                .orElseThrow(() -> new RestException(
                        501,
                        "UNSUPPORTED",
                        null,
                        "The application "
                                + ApplicationRoutes.find(applications, call.name())
                                        .name() + " runs in another process"));
    }

    private static String idOf(Topology.Node node) {
        return node.kind() + ":" + node.name();
    }
}
