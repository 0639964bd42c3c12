package pumphouse.api.aws;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * One operation of a service.
 *
 * @param input a request that does not fit it is refused before anything else is called
 * @param writtenStream the name of the stream that a request puts records in, if it does
 * @param handler called on an event loop. It may throw, or fail its future, with an {@link AwsException} or with a
 *     {@code LogException}; anything else is answered as an internal failure
 */
public record Action(
        Role role,
        Structure input,
        Function<Fields, Optional<String>> writtenStream,
        Function<AwsRequest, CompletableFuture<Reply>> handler) {

    public static Action async(Role role, Structure input, Function<AwsRequest, CompletableFuture<Reply>> handler) {
        return new Action(role, input, fields -> Optional.empty(), handler);
    }

    /** For a handler that answers from memory. */
    public static Action immediate(Role role, Structure input, Function<AwsRequest, Reply> handler) {
        return async(role, input, request -> CompletableFuture.completedFuture(handler.apply(request)));
    }

    /** For a handler that may wait: it runs on a worker thread, beside others. */
    public static Action blocking(Role role, Structure input, Function<AwsRequest, Reply> handler) {
        return async(role, input, request -> request.onWorker(() -> request.encode(handler.apply(request))));
    }

    /** For a handler that puts records in the stream that {@code stream} names. */
    public static Action writing(
            Structure input, Function<Fields, String> stream, Function<AwsRequest, CompletableFuture<Reply>> handler) {
        return new Action(Role.WRITE, input, stream.andThen(Optional::of), handler);
    }
}
