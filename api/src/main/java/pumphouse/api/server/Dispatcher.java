package pumphouse.api.server;

import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import pumphouse.api.aws.AwsEndpoint;
import pumphouse.api.aws.AwsService;
import pumphouse.api.aws.Role;
import pumphouse.api.rest.Call;
import pumphouse.api.rest.Caller;
import pumphouse.api.rest.RestException;
import pumphouse.api.rest.Route;

/** Takes each request through the gate, reads its body, and gives it to the AWS endpoint or to a REST route. */
final class Dispatcher implements Handler<HttpServerRequest> {
    private static final String USABLE_KEYS = "keys";
    /** A client that is still sending would lose its answer if the connection closed at once. */
    private static final long LINGER_MILLIS = 5_000;

    private final Vertx vertx;
    private final Gate gate;
    private final Bodies bodies;
    private final Router router;
    private final Function<Keys, AwsEndpoint> endpointOf;

    Dispatcher(
            Vertx vertx, Gate gate, Bodies bodies, List<AwsService> services, List<Route> routes, InstantSource clock) {
        this.vertx = vertx;
        this.gate = gate;
        this.bodies = bodies;
        Map<Keys, AwsEndpoint> endpoints = new ConcurrentHashMap<>();
        endpointOf = keys -> endpoints.computeIfAbsent(keys, usable -> new AwsEndpoint(services, usable, clock));
        router = Router.router(vertx);
        router.route().handler(this::admit).failureHandler(this::refuse);
        for (Route route : routes) {
            router.route(HttpMethod.valueOf(route.method()), route.path().replaceAll("\\{(\\w+)}", ":$1"))
                    .handler(routing -> call(route, routing));
        }
        router.errorHandler(
                400,
                routing -> refuse(routing.request(), RestException.invalid("path", "The path or query is malformed")));
        router.errorHandler(
                404,
                routing -> refuse(
                        routing.request(),
                        new RestException(
                                404, "NO_SUCH_ROUTE", "path", "There is no such route. See /api/openapi.json")));
        router.errorHandler(
                405,
                routing -> refuse(
                        routing.request(),
                        new RestException(
                                405,
                                "WRONG_METHOD",
                                "method",
                                "This route takes other methods. See /api/openapi.json")));
    }

    @Override
    public void handle(HttpServerRequest request) {
        request.response().putHeader("X-Content-Type-Options", "nosniff");
        router.handle(request);
    }

    private void admit(RoutingContext routing) {
        HttpServerRequest request = routing.request();
        Keys usable = gate.admit(request);
        if (Gate.answerPreflight(request)) {
            return;
        }
        if (request.getHeader(AwsEndpoint.TARGET) == null) {
            routing.put(USABLE_KEYS, usable).next();
        } else {
            bodies.read(routing)
                    .onSuccess(body -> endpointOf.apply(usable).handle(request, body))
                    .onFailure(routing::fail);
        }
    }

    private void call(Route route, RoutingContext routing) {
        Role role = route.role();
        if (role != null) {
            Gate.authorize(routing.request(), routing.get(USABLE_KEYS), role, routing.pathParam("name"));
        } else {
            routing.put(Caller.ATTRIBUTE, Gate.identify(routing.request(), routing.get(USABLE_KEYS)));
        }
        Future<byte[]> body =
                route.method().equals("GET") ? Future.succeededFuture(new byte[0]) : bodies.readDecoded(routing);
        body.compose(bytes -> route.handler().apply(new Call(routing, bytes))).onFailure(routing::fail);
    }

    private void refuse(RoutingContext routing) {
        Throwable failure = routing.failure();
        boolean ours = failure != null && routing.statusCode() == 500;
        refuse(
                routing.request(),
                ours
                        ? RestException.of(failure)
                        : RestException.invalid("path", "The request's host, path or query is malformed"));
    }

    private void refuse(HttpServerRequest request, RestException refusal) {
        if (request.response().headWritten()) {
            request.connection().close();
        } else if (!request.response().closed()) {
            if (request.getHeader(AwsEndpoint.TARGET) != null) {
                request.response().putHeader("x-amzn-ErrorType", awsType(refusal));
            }
            refusal.send(request.response());
            discardRest(request);
        }
    }

    /** Drops what is left of a refused request's body, and gives up on one that does not end. */
    private void discardRest(HttpServerRequest request) {
        if (!request.isEnded()) {
            long timer = vertx.setTimer(LINGER_MILLIS, id -> {
                if (request.version() == HttpVersion.HTTP_2) {
                    request.response().reset();
                } else {
                    request.connection().close();
                }
            });
            request.handler(dropped -> {}).endHandler(end -> vertx.cancelTimer(timer));
        }
    }

    private static String awsType(RestException refusal) {
        return switch (refusal.status()) {
            case 403 -> "AccessDeniedException";
            case 408 -> "RequestTimeoutException";
            case 413 -> "RequestEntityTooLargeException";
            case 500 -> "InternalFailure";
            case 503 -> "ServiceUnavailable";
            default -> "ValidationException";
        };
    }
}
