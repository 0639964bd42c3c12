package pumphouse.api.rest;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.vertx.core.http.HttpServerResponse;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.InputException;
import pumphouse.log.LogException;
import pumphouse.runtime.server.ApplicationException;
import pumphouse.sql.text.Diagnostic;
import pumphouse.sql.text.SqlException;
import pumphouse.store.StoreException;
import pumphouse.store.query.QueryException;

/** A refusal, as its client sees it. */
public final class RestException extends RuntimeException {
    private static final System.Logger LOGGER = System.getLogger(RestException.class.getName());

    private final int status;
    private final ObjectNode json;

    /** {@code field} names the part of the request that is at fault, if one is. */
    public RestException(int status, String code, @Nullable String field, String message) {
        super(message, null, false, false);
        this.status = status;
        json = Json.object().put("code", code).put("message", message);
        if (field != null) {
            json.put("field", field);
        }
    }

    public static RestException invalid(String field, String message) {
        return new RestException(400, "INVALID", field, message);
    }

    /** What a client is told of any failure. One that is a fault of the server's is logged, and not described. */
    public static RestException of(Throwable thrown) {
        Throwable failure = causeOf(thrown);
        String message = String.valueOf(failure.getMessage());
        if (failure instanceof RestException refusal) {
            return refusal;
        } else if (failure instanceof SqlException wrong) {
            return of(wrong.diagnostic());
        } else if (failure instanceof QueryException failed) {
            return of(failed);
        } else if (failure instanceof Sender.ClientGone) {
            return new RestException(408, "TIMEOUT", null, "The answer was not read");
        } else if (failure instanceof RejectedExecutionException) {
            return new RestException(503, "UNAVAILABLE", null, "The server is stopping");
        } else if (failure instanceof InputException) {
            return invalid("references", message);
        } else if (failure instanceof ApplicationException refusal) {
            return switch (refusal.reason()) {
                case NOT_FOUND -> new RestException(404, "NO_SUCH_APPLICATION", "name", message);
                case INVALID -> new RestException(400, "INVALID", null, message);
                case IN_USE -> new RestException(409, "IN_USE", "name", message);
                case UNSUPPORTED -> new RestException(501, "UNSUPPORTED", null, message);
                case UNAVAILABLE -> new RestException(503, "UNAVAILABLE", null, message);
            };
        } else if (failure instanceof StoreException) {
            return new RestException(503, "STORE_UNAVAILABLE", null, message);
        } else if (failure instanceof LogException refusal) {
            String code = refusal.reason().name();
            return switch (refusal.reason()) {
                case NO_SUCH_STREAM -> new RestException(404, code, "name", message);
                case STREAM_EXISTS -> new RestException(409, code, "name", message);
                case UNSUPPORTED -> new RestException(400, code, null, message);
                case CONFLICT, OVERLOADED, DISK_FULL, UNAVAILABLE, UNUSABLE_FOLDER ->
                    new RestException(503, code, null, message);
            };
        }
        LOGGER.log(System.Logger.Level.ERROR, "A request failed", failure);
        return new RestException(
                500, "INTERNAL", null, "This is a fault in Pumphouse. The server's log has the details");
    }

    static Throwable causeOf(Throwable thrown) {
        return thrown instanceof CompletionException ? requireNonNull(thrown.getCause()) : thrown;
    }

    public int status() {
        return status;
    }

    public void send(HttpServerResponse response) {
        if (status == 503) {
            response.putHeader("Retry-After", "1");
        } else if (status == 401) {
            response.putHeader("WWW-Authenticate", "Bearer");
        }
        response.setStatusCode(status)
                .putHeader("Content-Type", Json.MEDIA_TYPE)
                .end(json + "\n");
    }

    private static RestException of(QueryException failure) {
        String message = String.valueOf(failure.getMessage());
        RestException refusal = switch (failure.sqlState()) {
            case QueryException.READ_ONLY, QueryException.FORBIDDEN ->
                new RestException(400, "QUERY_REFUSED", "sql", message);
            case QueryException.CANCELLED, QueryException.OUT_OF_MEMORY, QueryException.TOO_LARGE ->
                new RestException(400, "QUERY_LIMIT", null, message);
            case QueryException.BUSY -> new RestException(503, "OVERLOADED", null, message);
            case QueryException.UNREACHABLE -> new RestException(503, "UNAVAILABLE", null, message);
            default -> new RestException(400, "QUERY_FAILED", null, message);
        };
        refusal.json.put("sqlState", failure.sqlState());
        return refusal;
    }

    private static RestException of(Diagnostic diagnostic) {
        RestException refusal = new RestException(400, diagnostic.code().name(), "sql", diagnostic.message());
        refusal.json.put("hint", diagnostic.hint()).put("rendered", diagnostic.render());
        refusal.json.set("place", Json.place(diagnostic.span()));
        return refusal;
    }
}
