package pumphouse.api.aws;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Answers the requests that have an {@code X-Amz-Target}: checks the signature, reads and validates the body, checks the
 * key's role, calls the action, and writes its reply or error in the request's encoding. Any event loop may call it.
 */
public final class AwsEndpoint {
    /** The header that tells an AWS request from any other. */
    public static final String TARGET = "X-Amz-Target";

    private static final String DEFAULT_REGION = "us-east-1";
    private static final int TRACE_ID_BYTES = 72;
    private static final DateTimeFormatter HTTP_DATE = DateTimeFormatter.ofPattern(
                    "EEE, dd MMM uuuu HH:mm:ss 'GMT'", Locale.US)
            .withZone(ZoneOffset.UTC);

    private final Map<String, Action> actions = new HashMap<>();
    private final Access access;
    private final InstantSource clock;

    /** {@code clock} judges the age of signatures. */
    public AwsEndpoint(List<AwsService> services, Access access, InstantSource clock) {
        for (AwsService service : services) {
            service.actions().forEach((name, action) -> actions.put(service.targetPrefix() + "." + name, action));
        }
        this.access = access;
        this.clock = clock;
    }

    /** Call it on the request's event loop, with its whole body. */
    public void handle(HttpServerRequest request, Buffer body) {
        Context context = Vertx.currentContext();
        HttpServerResponse response = identify(request.response());
        String target = Objects.requireNonNullElse(request.getHeader(TARGET), "");
        String mediaType = mediaTypeOf(request);
        if (StrayRequests.refuse(request, target, mediaType, body)) {
            return;
        }
        Encoding encoding = Encoding.of(mediaType).orElse(Encoding.CBOR);
        Future.succeededFuture(body)
                .compose(whole ->
                        Future.fromCompletionStage(call(request, target, whole.getBytes(), encoding, context), context))
                .map(reply -> send(response, encoding, reply))
                .onFailure(failure -> refuse(response, encoding, AwsException.of(failure)));
    }

    private CompletableFuture<Reply> call(
            HttpServerRequest request, String target, byte[] body, Encoding encoding, Context context) {
        Action action = actions.get(target);
        if (action == null) {
            throw AwsException.unworded("UnknownOperationException", "There is no operation " + target);
        }
        SignatureParts.requireComplete(request);
        String keyId = access.requiresKey() ? Signature.authenticate(request, body, access, clock.instant()) : null;
        Fields fields = encoding.read(action.input(), body);
        if (keyId != null) {
            String stream = action.writtenStream().apply(fields).orElse(null);
            if (!access.allows(keyId, action.role(), stream)) {
                throw new AwsException(
                        "AccessDeniedException",
                        "The key " + keyId + " is not authorized to perform " + target
                                + (stream == null ? "" : " on the stream " + stream));
            }
        }
        String region = Signature.of(request).map(Signature::region).orElse(DEFAULT_REGION);
        boolean isAdmin = keyId == null || access.allows(keyId, Role.ADMIN, null);
        return action.handler().apply(new AwsRequest(fields, region, context, encoding, isAdmin));
    }

    private static Reply send(HttpServerResponse response, Encoding encoding, Reply reply) {
        if (reply instanceof Reply.Events events) {
            events.start(new EventStream(response, encoding));
        } else if (!response.closed()) {
            Buffer body = Buffer.buffer(encoding.write(reply));
            response.putHeader("Content-Type", encoding.contentType()).end(body);
        }
        return reply;
    }

    private void refuse(HttpServerResponse response, Encoding encoding, AwsException failure) {
        if (response.headWritten()) {
            response.reset();
        } else if (!response.closed()) {
            // From the date, a client whose clock is wrong learns how to sign its next try.
            failure.describeIn(response).putHeader("Date", HTTP_DATE.format(clock.instant()));
            send(response, encoding, failure.members());
        }
    }

    private static String mediaTypeOf(HttpServerRequest request) {
        String header = Objects.requireNonNullElse(request.getHeader("Content-Type"), "");
        return header.split(";", 2)[0].strip().toLowerCase(Locale.ROOT);
    }

    /** The ids only have to tell requests apart, so they need not come from the secure generator, which may block. */
    private static HttpServerResponse identify(HttpServerResponse response) {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        byte[] traceId = new byte[TRACE_ID_BYTES];
        random.nextBytes(traceId);
        return response.putHeader("x-amzn-RequestId", new UUID(random.nextLong(), random.nextLong()).toString())
                .putHeader("x-amz-id-2", Base64.getEncoder().encodeToString(traceId));
    }
}
