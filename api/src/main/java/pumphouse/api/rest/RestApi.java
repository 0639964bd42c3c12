package pumphouse.api.rest;

import io.vertx.core.Vertx;
import java.io.Closeable;
import java.nio.file.Path;
import java.util.List;
import pumphouse.api.aws.Role;
import pumphouse.log.Log;
import pumphouse.runtime.server.Applications;

/** Every REST route of one server. */
public final class RestApi implements Closeable {
    private final List<Route> routes;

    public RestApi(Vertx vertx, Log log, Applications applications, Path dataFolder) {
        Ingest ingest = new Ingest(log, new IdempotencyKeys(log));
        routes = List.of(
                new Route(
                        "GET",
                        "/health",
                        null,
                        call -> call.answerWith(200, () -> Json.object().put("status", "ok"))),
                new Route("PUT", "/api/streams/{name}/records", Role.WRITE, ingest::put),
                new Route("POST", "/api/streams/{name}/records", Role.WRITE, ingest::put));
    }

    public List<Route> routes() {
        return routes;
    }

    @Override
    public void close() {}
}
