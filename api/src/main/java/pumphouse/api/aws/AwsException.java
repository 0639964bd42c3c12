package pumphouse.api.aws;

import static java.util.Objects.requireNonNull;

import io.vertx.core.http.HttpServerResponse;
import java.util.concurrent.CompletionException;
import java.util.regex.Pattern;
import pumphouse.log.LogException;

/** An error as AWS clients know it: a type, a message and an HTTP status. */
public final class AwsException extends RuntimeException {
    private static final System.Logger LOGGER = System.getLogger(AwsException.class.getName());
    private static final String SERIALIZATION = "SerializationException";
    private static final int LONGEST_HEADER = 300;
    private static final Pattern UNFIT_FOR_HEADER = Pattern.compile("[^ -~]");

    private final String type;
    private final int status;
    private final boolean worded;
    private final Members members = new Members();

    /** The client's fault, with the status 400. */
    public AwsException(String type, String message) {
        this(type, message, 400);
    }

    public AwsException(String type, String message, int status) {
        this(type, message, status, true);
    }

    private AwsException(String type, String message, int status, boolean worded) {
        super(message, null, false, false);
        this.type = type;
        this.status = status;
        this.worded = worded;
        // AWS gives this one type's message a capital.
        members.with("__type", type).with(type.equals(SERIALIZATION) ? "Message" : "message", worded ? message : null);
    }

    public static AwsException notFound(String message) {
        return new AwsException("ResourceNotFoundException", message);
    }

    public static AwsException inUse(String message) {
        return new AwsException("ResourceInUseException", message);
    }

    public static AwsException invalidArgument(String message) {
        return new AwsException("InvalidArgumentException", message);
    }

    public static AwsException limitExceeded(String message) {
        return new AwsException("LimitExceededException", message);
    }

    public static AwsException validation(String message) {
        return new AwsException("ValidationException", message);
    }

    static AwsException serialization(String message) {
        return new AwsException(SERIALIZATION, message);
    }

    /** For a body that cannot be parsed at all. */
    static AwsException unreadable(String message) {
        return unworded(SERIALIZATION, message);
    }

    /** An error whose body, as AWS's, has only its type. The message goes in a header. */
    static AwsException unworded(String type, String message) {
        return unworded(type, message, 400);
    }

    static AwsException unworded(String type, String message, int status) {
        return new AwsException(type, message, status, false);
    }

    /** What the client is told of any failure. Every SDK retries the statuses 500 and 503. */
    public static AwsException of(Throwable failure) {
        Throwable cause = causeOf(failure);
        if (cause instanceof AwsException known) {
            return known;
        }
        if (cause instanceof LogException refusal && refusal.isRetryable()) {
            return new AwsException("ServiceUnavailableException", requireNonNull(refusal.getMessage()), 503);
        }
        if (cause instanceof LogException refusal && refusal.reason() == LogException.Reason.NO_SUCH_STREAM) {
            return notFound(requireNonNull(refusal.getMessage()));
        }
        if (cause instanceof LogException refusal && refusal.reason() == LogException.Reason.STREAM_EXISTS) {
            return inUse(requireNonNull(refusal.getMessage()));
        }
        if (cause instanceof LogException refusal && refusal.reason() == LogException.Reason.UNSUPPORTED) {
            return invalidArgument(requireNonNull(refusal.getMessage()));
        }
        LOGGER.log(System.Logger.Level.ERROR, "An AWS request failed", cause);
        return new AwsException("InternalFailureException", "The request failed; the server's log says why.", 500);
    }

    /** The failure itself, without the wrapper that a future puts around it. */
    public static Throwable causeOf(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }

    /** Adds a member to the error's body, for the few types that have more than a message. */
    public AwsException with(String name, Object value) {
        members.with(name, value);
        return this;
    }

    public String type() {
        return type;
    }

    public int status() {
        return status;
    }

    /** Sets the response's status, and the headers that name the error. */
    HttpServerResponse describeIn(HttpServerResponse response) {
        if (!worded) {
            String message = requireNonNull(getMessage());
            String start = message.substring(0, Math.min(message.length(), LONGEST_HEADER));
            response.putHeader(
                    "x-amzn-ErrorMessage",
                    UNFIT_FOR_HEADER.matcher(start).replaceAll("?").strip());
        }
        return response.setStatusCode(status).putHeader("x-amzn-ErrorType", type);
    }

    Members members() {
        return members;
    }
}
