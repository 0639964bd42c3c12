package pumphouse.api.rest;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import pumphouse.formats.JsonRows;
import pumphouse.rows.Batch;
import pumphouse.sql.plan.Table;
import pumphouse.store.Store;
import pumphouse.store.StoredTable;

/** The list of tables and views, and their rows by key. A slow store holds up these threads, and none that ingest needs. */
final class TableRoutes {
    private static final int THREADS = 4;

    private final Store store;
    private final WorkerExecutor workers;

    TableRoutes(Vertx vertx, Store store) {
        this.store = store;
        workers = vertx.createSharedWorkerExecutor("lookup", THREADS, 1, TimeUnit.DAYS);
    }

    Future<Void> list(Call call) {
        call.expectOnly();
        return call.answerWith(200, () -> {
            ObjectNode answer = Json.object();
            ArrayNode tables = answer.putArray("tables");
            store.tables().forEach(table -> tables.add(describe(table)));
            return answer;
        });
    }

    Future<Void> row(Call call) {
        call.expectOnly();
        return workers.executeBlocking(() -> lookUp(call), false)
                .compose(row -> call.answer(200, Json.MEDIA_TYPE, row));
    }

    private byte[] lookUp(Call call) {
        StoredTable table = call.table(store);
        Optional<Batch> row;
        try {
            row = store.lookup(
                    table,
                    table.key().size() > 1
                            ? keyParts(call)
                            : List.of(call.routing().pathParam("key")));
        } catch (IllegalArgumentException unfit) {
            throw RestException.invalid("key", String.valueOf(unfit.getMessage()));
        }
        return JsonRows.toBytes(
                table.schema(),
                row.orElseThrow(
                        () -> new RestException(404, "NO_SUCH_ROW", "key", table.name() + " has no row with that key")),
                0);
    }

    /** The path is divided before it is decoded, so that a part may hold a comma as {@code %2C}. */
    private static List<String> keyParts(Call call) {
        String path = call.routing().request().path().replaceFirst("/$", "");
        return Arrays.stream(path.substring(path.lastIndexOf('/') + 1).split(",", -1))
                .map(part -> URLDecoder.decode(part.replace("+", "%2B"), StandardCharsets.UTF_8))
                .toList();
    }

    private static ObjectNode describe(StoredTable table) {
        ObjectNode json = Json.object()
                .put("name", table.name())
                .put("application", table.application())
                .put("kind", table.isView() ? "view" : "table");
        json.set("columns", RowPages.columns(table.schema()));
        table.schema().select(table.key()).names().forEach(json.putArray("key")::add);
        Table.Axes axes = table.axes();
        if (axes != null && axes.geohash() >= 0) {
            json.put("geohash", table.schema().field(axes.geohash()).name());
        }
        if (axes != null && axes.time() >= 0) {
            json.put("time", table.schema().field(axes.time()).name());
        }
        return json;
    }
}
