package pumphouse.api.rest;

import static pumphouse.api.aws.Role.ADMIN;
import static pumphouse.api.aws.Role.READ;
import static pumphouse.api.aws.Role.WRITE;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.Closeable;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import pumphouse.api.aws.Role;
import pumphouse.runtime.server.Drafts;

/** The console's files, and the routes that are there for its sake. {@code openapi.json} describes those too. */
public final class ConsoleApi implements Closeable {
    private static final long SWEEP_MILLIS = 10_000;

    private final @Nullable Tiles tiles;
    private final List<Route> routes;
    private final Runnable stopSweeping;

    /** Removes the previews that nobody looks at, until it is closed. */
    public ConsoleApi(Vertx vertx, Drafts drafts, @Nullable Tiles tiles) {
        this.tiles = tiles;
        DraftRoutes draft = new DraftRoutes(vertx, drafts);
        WatchRoutes watch = new WatchRoutes(drafts.log(), drafts.applications());
        UploadRoutes upload = new UploadRoutes(drafts.log(), drafts.applications());
        Dashboards dashboards = new Dashboards(drafts.log());
        routes = List.of(
                new Route("GET", "/api/session", null, this::session),
                new Route("GET", "/api/functions", READ, DraftRoutes::functions),
                new Route("GET", "/api/alerts", READ, watch::alerts),
                new Route("GET", "/api/streams/{name}/recent", READ, watch::records),
                new Route("POST", "/api/streams/{name}/file", WRITE, upload::put),
                new Route("GET", "/api/applications/{name}/sql", ADMIN, watch::sql),
                new Route("GET", "/api/applications/{name}/graph", READ, watch::graph),
                new Route("GET", "/api/applications/{name}/streams/{stream}/rows", READ, watch::rows),
                new Route("POST", "/api/drafts/check", ADMIN, draft::check),
                new Route("POST", "/api/drafts/discover", ADMIN, UploadRoutes::discover),
                new Route("POST", "/api/drafts/import", ADMIN, UploadRoutes::importDefinition),
                new Route("POST", "/api/previews", ADMIN, draft::startPreview),
                new Route("GET", "/api/previews/{name}", ADMIN, draft::preview),
                new Route("DELETE", "/api/previews/{name}", ADMIN, draft::endPreview),
                new Route("GET", "/api/previews/{name}/streams/{stream}/rows", ADMIN, draft::rows),
                new Route("GET", "/api/dashboards", READ, dashboards::list),
                new Route("GET", "/api/dashboards/{name}", READ, dashboards::get),
                new Route("PUT", "/api/dashboards/{name}", ADMIN, dashboards::put),
                new Route("DELETE", "/api/dashboards/{name}", ADMIN, dashboards::delete));
        long sweeps = vertx.setPeriodic(SWEEP_MILLIS, timer -> draft.sweep());
        stopSweeping = () -> vertx.cancelTimer(sweeps);
    }

    public List<Route> routes() {
        return routes;
    }

    public List<Route> files() {
        return new ConsoleFiles("/pumphouse/console/", tiles).routes();
    }

    @Override
    public void close() {
        stopSweeping.run();
    }

    /** A tile URL may hold a provider's key, so only those who may read are told it. */
    private Future<Void> session(Call call) {
        Caller caller = call.routing().get(Caller.ATTRIBUTE);
        Role role = caller.role();
        ObjectNode answer = Json.object()
                .put("keys", caller.needsKey())
                .put("key", caller.key())
                .put("role", role == null ? null : role.name().toLowerCase(Locale.ROOT))
                .putNull("tiles");
        if (tiles != null && (role == READ || role == ADMIN)) {
            answer.putObject("tiles").put("url", tiles.url()).put("attribution", tiles.attribution());
        }
        return call.answerWith(200, () -> answer);
    }
}
