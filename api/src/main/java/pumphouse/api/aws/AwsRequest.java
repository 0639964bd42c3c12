package pumphouse.api.aws;

import io.vertx.core.Context;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/**
 * A request that is valid and allowed.
 *
 * @param region the one that the client signed for. It shows in ARNs, and changes nothing else
 * @param context the event loop of the request's connection
 * @param isAdmin whether its key may do anything, as everybody may on a server with no keys
 */
public record AwsRequest(Fields fields, String region, Context context, Encoding encoding, boolean isAdmin) {
    /** The account in every ARN that the server makes. */
    public static final String ACCOUNT = "000000000000";

    /** For example {@code arn("kinesis", "stream/orders")}. */
    public String arn(String service, String resource) {
        return "arn:aws:" + service + ":" + region + ":" + ACCOUNT + ":" + resource;
    }

    /** Turns a reply into bytes now, so that a worker can spare the event loop a large one. */
    public Reply encode(Reply reply) {
        return reply instanceof Reply.Events ? reply : new Reply.Encoded(encoding.write(reply));
    }

    /** Runs work that may block. The future completes on the event loop. */
    public <T> CompletableFuture<T> onWorker(Callable<T> work) {
        return context.executeBlocking(work, false).toCompletionStage().toCompletableFuture();
    }
}
