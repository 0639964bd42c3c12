package pumphouse.api.server;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.GZIPInputStream;
import pumphouse.api.rest.RestException;

/**
 * Reads the bodies of requests into memory, within a limit for each and a budget for all. A request holds its share of the
 * budget until it has been answered, and only for the bytes that it has really sent.
 */
final class Bodies {
    static final int MOST_BYTES = 16 << 20;

    private static final int INFLATION_STEP = 64 << 10;

    /** Smaller pieces are put together, so that a body which trickles in takes no more memory than its length. */
    private static final int SMALL_PIECE = 4 << 10;

    private final AtomicLong available;
    private final Duration patience;

    /** {@code patience} is how long one body may take to arrive. */
    Bodies(long budget, Duration patience) {
        available = new AtomicLong(budget);
        this.patience = patience;
    }

    /** The body as it was sent. Call it before the request's event loop turns again. */
    Future<Buffer> read(RoutingContext routing) {
        return new Reading(routing).start();
    }

    /** As {@link #read}, but with its {@code Content-Encoding} undone. */
    Future<byte[]> readDecoded(RoutingContext routing) {
        String encoding = routing.request().getHeader("Content-Encoding");
        if (encoding == null || encoding.equalsIgnoreCase("identity")) {
            return read(routing).map(Buffer::getBytes);
        }
        if (!encoding.equalsIgnoreCase("gzip")) {
            throw new RestException(415, "UNSUPPORTED_ENCODING", "Content-Encoding", "A body may be plain or gzip");
        }
        Reading reading = new Reading(routing);
        return reading.start().compose(packed -> routing.vertx().executeBlocking(() -> reading.inflate(packed), false));
    }

    private static RestException tooLarge() {
        return new RestException(413, "TOO_LARGE", "body", "A body may be at most 16 MB, also once it is unpacked");
    }

    private final class Reading {
        private final RoutingContext routing;
        private final Promise<Buffer> whole = Promise.promise();
        private final List<Buffer> pieces = new ArrayList<>();
        private int received;
        private long held;
        private boolean released;

        Reading(RoutingContext routing) {
            this.routing = routing;
        }

        Future<Buffer> start() {
            HttpServerRequest request = routing.request();
            String declared = request.getHeader("Content-Length");
            if (declared != null && Long.parseLong(declared) > MOST_BYTES) {
                throw tooLarge();
            }
            if (request.isEnded()) {
                return Future.succeededFuture(Buffer.buffer(0));
            }
            routing.addEndHandler(answered -> release());
            if ("100-continue".equalsIgnoreCase(request.getHeader("Expect"))) {
                request.response().writeContinue();
            }
            long timer = routing.vertx()
                    .setTimer(
                            patience.toMillis(),
                            id -> fail(new RestException(408, "TOO_SLOW", "body", "The body took too long to arrive")));
            request.handler(this::append).endHandler(end -> whole.tryComplete(joined()));
            request.exceptionHandler(broken -> fail(RestException.invalid("body", "The body was cut short")));
            return whole.future().andThen(outcome -> routing.vertx().cancelTimer(timer));
        }

        byte[] inflate(Buffer packed) {
            ByteArrayOutputStream plain = new ByteArrayOutputStream();
            try (InputStream unpacked = new GZIPInputStream(new ByteArrayInputStream(packed.getBytes()))) {
                byte[] step = new byte[INFLATION_STEP];
                for (int count; (count = unpacked.read(step)) >= 0; ) {
                    take(plain.size(), count);
                    plain.write(step, 0, count);
                }
            } catch (IOException damaged) {
                throw RestException.invalid("body", "The body is not valid gzip");
            }
            return plain.toByteArray();
        }

        private void append(Buffer piece) {
            try {
                if (!whole.future().isComplete()) {
                    take(received, piece.length());
                    received += piece.length();
                    Buffer last = pieces.isEmpty() ? null : pieces.get(pieces.size() - 1);
                    if (last != null && last.length() < SMALL_PIECE) {
                        pieces.set(
                                pieces.size() - 1,
                                Buffer.buffer(last.length() + piece.length())
                                        .appendBuffer(last)
                                        .appendBuffer(piece));
                    } else {
                        pieces.add(piece);
                    }
                }
            } catch (RestException refusal) {
                fail(refusal);
            }
        }

        /** Copies each byte once, where a buffer that grew with the body would copy it several times. */
        private Buffer joined() {
            Buffer body = Buffer.buffer(received);
            pieces.forEach(body::appendBuffer);
            pieces.clear();
            return body;
        }

        private void fail(RestException refusal) {
            pieces.clear();
            received = 0;
            whole.tryFail(refusal);
        }

        private synchronized void take(int soFar, int more) {
            if (soFar + more > MOST_BYTES) {
                throw tooLarge();
            }
            if (released || available.getAndUpdate(left -> left < more ? left : left - more) < more) {
                throw new RestException(503, "OVERLOADED", null, "The server is busy with other requests. Try again");
            }
            held += more;
        }

        private synchronized void release() {
            available.addAndGet(held);
            held = 0;
            released = true;
        }
    }
}
