package pumphouse.api.rest;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import pumphouse.runtime.server.Deployment;
import pumphouse.runtime.server.Drafts;
import pumphouse.runtime.server.Preview;
import pumphouse.runtime.watch.Kind;
import pumphouse.runtime.watch.Relation;
import pumphouse.sql.Names;
import pumphouse.sql.parser.Lexicon;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.planner.FunctionKind;
import pumphouse.sql.text.Diagnostic;
import pumphouse.sql.text.SqlException;

/** Checks and previews of SQL that is being written. They share two threads, so that typing holds up nothing else. */
final class DraftRoutes {
    static final int MOST_PREVIEWS = 4;
    static final Duration PREVIEW_PATIENCE = Duration.ofMinutes(1);

    private static final int THREADS = 2;

    private final Drafts drafts;
    private final WorkerExecutor workers;

    /** By id, the one that was looked at longest ago first. */
    private final Map<String, Watched> previews = new LinkedHashMap<>();

    private record Watched(Preview preview, long lastSeen) {}

    DraftRoutes(Vertx vertx, Drafts drafts) {
        this.drafts = drafts;
        workers = vertx.createSharedWorkerExecutor("draft", THREADS, 1, TimeUnit.DAYS);
    }

    static Future<Void> functions(Call call) {
        return call.answerWith(200, () -> {
            call.expectOnly();
            ObjectNode answer = Json.object();
            ArrayNode functions = answer.putArray("functions");
            FunctionKind.ofAll()
                    .forEach((name, kind) -> functions
                            .addObject()
                            .put("name", name)
                            .put("kind", kind.name().toLowerCase(Locale.ROOT)));
            Lexicon.keywords().forEach(answer.putArray("keywords")::add);
            Lexicon.types().forEach(answer.putArray("types")::add);
            return answer;
        });
    }

    Future<Void> check(Call call) {
        return answer(call, 200, () -> {
            call.expectOnly();
            Drafts.Verdict verdict =
                    drafts.check(draftOf(Value.parse(call.body()).withOnly("sql", "name", "references")));
            RuntimeException failure = verdict.failure();
            Plan plan = verdict.plan();
            ObjectNode answer = Json.object().put("ok", failure == null);
            ArrayNode diagnostics = answer.putArray("diagnostics");
            if (failure instanceof SqlException wrong) {
                diagnostics.add(describe(wrong.diagnostic(), "error"));
            } else if (failure != null) {
                diagnostics
                        .addObject()
                        .put("severity", "error")
                        .put("code", verdict.awaitsSample() ? "NO_SAMPLE" : "INVALID")
                        .put("message", failure.getMessage())
                        .putNull("hint")
                        .putNull("place");
            }
            ArrayNode streams = answer.putArray("streams");
            if (plan != null) {
                plan.warnings().forEach(warning -> diagnostics.add(describe(warning, "warning")));
                Relation.allOf(plan).forEach(relation -> streams.add(describe(relation)));
            }
            return answer;
        });
    }

    Future<Void> startPreview(Call call) {
        return answer(call, 201, () -> {
            call.expectOnly();
            Value request = Value.parse(call.body()).withOnly("sql", "name", "references", "sample");
            Optional<Value> sample =
                    request.find("sample").map(given -> given.withOnly("source", "file", "content_base64"));
            Preview preview = drafts.preview(
                    draftOf(request),
                    sample.map(ApplicationRoutes::file).orElse(null),
                    sample.flatMap(given -> given.find("source"))
                            .map(Value::text)
                            .orElse(null));
            String id = UUID.randomUUID().toString();
            keep(id, preview);
            return describe(id, preview);
        });
    }

    Future<Void> preview(Call call) {
        return answer(call, 200, () -> {
            call.expectOnly();
            return describe(call.name(), find(call.name()));
        });
    }

    Future<Void> rows(Call call) {
        return answer(call, 200, () -> {
            Preview preview = find(call.name());
            preview.advance();
            return RowPages.answer(call, preview.output());
        });
    }

    Future<Void> endPreview(Call call) {
        call.expectOnly();
        remove(call.name());
        return call.answerWith(200, () -> Json.object().put("deleted", call.name()));
    }

    synchronized void sweep() {
        long oldest = drafts.log().now() - PREVIEW_PATIENCE.toMillis();
        previews.values().removeIf(watched -> watched.lastSeen < oldest);
    }

    private synchronized void keep(String id, Preview preview) {
        previews.put(id, new Watched(preview, drafts.log().now()));
        if (previews.size() > MOST_PREVIEWS) {
            previews.remove(previews.keySet().iterator().next());
        }
    }

    private synchronized Preview find(String id) {
        Preview preview = remove(id);
        keep(id, preview);
        return preview;
    }

    private synchronized Preview remove(String id) {
        sweep();
        Watched watched = previews.remove(id);
        if (watched == null) {
            throw new RestException(404, "NO_SUCH_PREVIEW", "name", "The preview is over. Start another");
        }
        return watched.preview;
    }

    /** The work is left undone if the client has gone while it waited, as an editor's does at the next key. */
    private Future<Void> answer(Call call, int status, Callable<ObjectNode> work) {
        return workers.executeBlocking(() -> call.response().closed() ? Json.object() : work.call(), false)
                .compose(json -> call.answerWith(status, () -> json));
    }

    private static Deployment draftOf(Value request) {
        String name = request.find("name").map(Value::text).orElse("draft");
        return new Deployment(
                name, ApplicationRoutes.texts(name, request.get("sql")), ApplicationRoutes.files(request), null, null);
    }

    private static ObjectNode describe(String id, Preview preview) {
        Preview.Progress progress = preview.advance();
        ObjectNode answer = Json.object()
                .put("id", id)
                .put("state", progress.problem() == null ? "LIVE" : "ENDED")
                .put("problem", progress.problem())
                .put("records", progress.records())
                .put("skipped_records", progress.skippedRecords());
        ArrayNode streams = answer.putArray("streams");
        for (Relation relation : Relation.allOf(preview.plan())) {
            if (relation.kind() != Kind.REFERENCE) {
                streams.add(describe(relation)
                        .put(
                                "rows",
                                preview.output()
                                        .rowsOf(relation.name())
                                        .orElseThrow()
                                        .total()));
            }
        }
        return answer;
    }

    private static ObjectNode describe(Relation relation) {
        ArrayNode columns = RowPages.columns(relation.schema());
        columns.forEach(column ->
                ((ObjectNode) column).put("sql", Names.quote(column.path("name").asText())));
        return Json.object()
                .put("name", relation.name())
                .put("sql", Names.quote(relation.name()))
                .put("kind", relation.kind().toString())
                .set("columns", columns);
    }

    private static ObjectNode describe(Diagnostic diagnostic, String severity) {
        return Json.object()
                .put("severity", severity)
                .put("code", diagnostic.code().name())
                .put("message", diagnostic.message())
                .put("hint", diagnostic.hint())
                .set("place", Json.place(diagnostic.span()));
    }
}
