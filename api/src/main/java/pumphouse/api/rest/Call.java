package pumphouse.api.rest;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.MIMEHeader;
import io.vertx.ext.web.RoutingContext;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import pumphouse.connectors.StartPoint;
import pumphouse.log.Bookmark;
import pumphouse.log.LogException;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamLog;
import pumphouse.sql.syntax.Wording;
import pumphouse.store.Store;
import pumphouse.store.StoredTable;

/** One request with its whole body, and the means to answer it. */
public record Call(RoutingContext routing, byte[] body) {
    /** What stands for {@code {name}} in the route's path. */
    String name() {
        return routing.pathParam("name");
    }

    /** The stream of that name. */
    StreamInfo stream(StreamLog log) {
        return log.stream(name())
                .filter(stream -> !stream.isHidden())
                .orElseThrow(() -> LogException.noSuchStream(name()));
    }

    /** The table or view of that name. It may block. */
    StoredTable table(Store store) {
        return store.table(name())
                .orElseThrow(
                        () -> new RestException(404, "NO_SUCH_TABLE", "name", "There is no table or view " + name()));
    }

    /** The one of {@code mediaTypes} that {@code Accept} likes best, or the first if it has no wish. */
    String accepted(String... mediaTypes) {
        List<MIMEHeader> wishes = routing.parsedHeaders().accept();
        for (MIMEHeader wish : wishes) {
            for (String type : mediaTypes) {
                String range = wish.value().strip().toLowerCase(Locale.ROOT);
                if (wish.weight() > 0
                        && List.of(type, type.replaceFirst("/.*", "/*"), "*/*").contains(range)) {
                    return type;
                }
            }
        }
        if (wishes.isEmpty()) {
            return mediaTypes[0];
        }
        throw new RestException(
                406, "NOT_ACCEPTABLE", "Accept", "This route gives " + Wording.list(List.of(mediaTypes), "or"));
    }

    Optional<String> header(String name) {
        return Optional.ofNullable(routing.request().getHeader(name));
    }

    /** The body's {@code Content-Type}, without its parameters. */
    String mediaType() {
        return header("Content-Type").orElse("").split(";", 2)[0].strip().toLowerCase(Locale.ROOT);
    }

    /** Checks that the query has no other parameters, so that a misspelt one is not passed over. */
    void expectOnly(String... parameters) {
        List<String> known = List.of(parameters);
        for (String given : routing.queryParams().names()) {
            if (!known.contains(given)) {
                throw RestException.invalid(
                        given,
                        "There is no parameter " + given + ". This route takes "
                                + (known.isEmpty() ? "none" : Wording.list(known, "and")));
            }
        }
    }

    Optional<String> parameter(String name) {
        return Optional.ofNullable(routing.queryParams().get(name));
    }

    boolean flag(String name, boolean otherwise) {
        String text = parameter(name).orElse(Boolean.toString(otherwise));
        if (!text.equals("true") && !text.equals("false")) {
            throw RestException.invalid(name, name + " must be true or false");
        }
        return text.equals("true");
    }

    /** A place that the server gave, in a stream that has come to {@code end}. */
    static Bookmark bookmark(String name, String text, Bookmark end) {
        return Bookmark.parse(text)
                .filter(end::hasReached)
                .orElseThrow(
                        () -> RestException.invalid(name, name + " must be a place in the stream, from 0 to " + end));
    }

    static long number(String field, String text, long least, long most) {
        long number = text.matches("\\d{1,18}") ? Long.parseLong(text) : -1;
        if (number < least || number > most) {
            throw RestException.invalid(field, field + " must be a whole number from " + least + " to " + most);
        }
        return number;
    }

    static StartPoint startPoint(String field, String text) {
        return StartPoint.parse(text)
                .orElseThrow(() -> RestException.invalid(field, field + " must be " + StartPoint.FORMS));
    }

    HttpServerResponse response() {
        return routing.response();
    }

    /** Does {@code work} off the event loop. The result arrives back on it. */
    <T> Future<T> onWorker(Callable<T> work) {
        return routing.vertx().executeBlocking(work, false);
    }

    /** Answers with what {@code work}, which may block, gives. */
    Future<Void> answerWith(int status, Callable<? extends JsonNode> work) {
        return onWorker(() -> (work.call() + "\n").getBytes(StandardCharsets.UTF_8))
                .compose(json -> answer(status, Json.MEDIA_TYPE, json));
    }

    /** A client that has gone is no failure of the call. */
    Future<Void> answer(int status, String mediaType, byte[] content) {
        if (!response().closed()) {
            response()
                    .setStatusCode(status)
                    .putHeader("Content-Type", mediaType)
                    .end(Buffer.buffer(content));
        }
        return Future.succeededFuture();
    }
}
