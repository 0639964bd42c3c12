package pumphouse.api.rest;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import pumphouse.store.StoredTable;
import pumphouse.store.export.CsvExport;
import pumphouse.store.export.JsonExport;
import pumphouse.store.export.ParquetExport;
import pumphouse.store.query.Queries;
import pumphouse.store.query.QueryException;
import pumphouse.store.query.QuerySession;
import pumphouse.store.query.Rows;
import pumphouse.store.rollup.Extent;
import pumphouse.store.rollup.History;
import pumphouse.store.rollup.Rollups;
import pumphouse.store.rollup.Snapshot;

/** SQL, history and snapshot. They have threads of their own, so that no number of them keeps ingest waiting. */
final class QueryRoutes {
    private static final String CSV = "text/csv";
    private static final String PARQUET = "application/vnd.apache.parquet";
    private static final String GEO_JSON = "application/geo+json";
    private static final int MOST_CALLS = 64;

    private final Queries queries;
    private final WorkerExecutor workers;
    private final Semaphore calls = new Semaphore(MOST_CALLS);

    private interface Export {
        void write(Rows rows, OutputStream out) throws IOException;
    }

    private interface Answer {
        void write(QuerySession session, Sender sender) throws IOException;
    }

    QueryRoutes(Vertx vertx, Queries queries) {
        this.queries = queries;
        workers = vertx.createSharedWorkerExecutor("query", MOST_CALLS, 1, TimeUnit.DAYS);
    }

    Future<Void> sql(Call call) {
        call.expectOnly("limit", "types");
        String type = call.accepted(Json.MEDIA_TYPE, CSV, PARQUET, "application/x-parquet", "application/parquet");
        Value body = Value.parse(call.body()).withOnly("sql", "parameters");
        String sql = body.get("sql").text();
        List<@Nullable Object> parameters = new ArrayList<>();
        body.itemsOf("parameters").forEach(parameter -> parameters.add(parameterOf(parameter)));
        Optional<Long> limit = call.parameter("limit").map(text -> Call.number("limit", text, 0, Integer.MAX_VALUE));
        boolean asGrid = call.flag("types", false) || limit.isPresent();
        if (asGrid && !type.equals(Json.MEDIA_TYPE)) {
            throw RestException.invalid("Accept", "limit and types are for JSON. Write LIMIT in the query");
        }
        Export json =
                asGrid ? (rows, out) -> JsonExport.grid(rows, limit.orElse(Long.MAX_VALUE), out) : JsonExport::arrays;
        return stream(call, type, session -> session.run(sql, parameters), exportOf(type, json));
    }

    Future<Void> extent(Call call) {
        call.expectOnly();
        return answer(
                call,
                Json.MEDIA_TYPE,
                (session, sender) -> JsonExport.extent(Extent.of(call.table(queries.store()), session), sender));
    }

    Future<Void> history(Call call) {
        History question = RollupParameters.history(call);
        String type = call.accepted(Json.MEDIA_TYPE, CSV, PARQUET);
        return stream(
                call, type, session -> rollups(call, session).history(question), exportOf(type, JsonExport::objects));
    }

    Future<Void> snapshot(Call call) {
        Snapshot question = RollupParameters.snapshot(call);
        String type = call.accepted(Json.MEDIA_TYPE, GEO_JSON, CSV, PARQUET);
        Export cells = (rows, out) -> {
            StoredTable view = call.table(queries.store());
            JsonExport.cells(
                    rows,
                    view.schema().field(requireNonNull(view.axes()).geohash()).name(),
                    out);
        };
        return stream(
                call,
                type,
                session -> rollups(call, session).snapshot(question),
                type.equals(GEO_JSON) ? cells : exportOf(type, JsonExport::objects));
    }

    private Rollups rollups(Call call, QuerySession session) {
        return new Rollups(session, queries.store().dialect(), call.table(queries.store()));
    }

    private Export exportOf(String type, Export json) {
        return switch (type) {
            case Json.MEDIA_TYPE -> json;
            case CSV -> CsvExport::write;
            default -> (rows, out) -> ParquetExport.write(rows, queries.store().scratch(), out);
        };
    }

    private Future<Void> stream(Call call, String type, Function<QuerySession, Rows> query, Export export) {
        return answer(call, type, (session, sender) -> {
            try (Rows rows = query.apply(session)) {
                export.write(rows, sender);
            } catch (QueryException failure) {
                // JSON tells of its own failure, and is left unfinished. CSV cannot, so its connection is broken
                // instead.
                if (!sender.hasBegun() || !type.endsWith("json")) {
                    throw failure;
                }
            }
        });
    }

    /** A client that leaves cancels its query. */
    private Future<Void> answer(Call call, String type, Answer answer) {
        if (!calls.tryAcquire()) {
            throw new QueryException(QueryException.BUSY, "Too many queries are waiting. Try again");
        }
        QuerySession session = queries.session();
        call.routing().addEndHandler(over -> session.close());
        Sender sender = new Sender(call.response(), type.equals(CSV) ? CSV + "; charset=utf-8" : type);
        return workers.executeBlocking(
                        () -> {
                            answer.write(session, sender);
                            return sender;
                        },
                        false)
                .andThen(over -> calls.release())
                .onSuccess(Sender::finish)
                .mapEmpty();
    }

    private static @Nullable Object parameterOf(Value parameter) {
        JsonNode node = parameter.node();
        if (node.isContainerNode()) {
            throw parameter.invalid("must be a string, a number, true, false or null");
        } else if (node.isNumber()) {
            return node.isBigInteger() ? node.decimalValue() : node.numberValue();
        }
        return node.isBoolean() ? (Object) node.booleanValue() : node.textValue();
    }
}
