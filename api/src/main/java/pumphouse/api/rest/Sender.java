package pumphouse.api.rest;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * The body of an answer, for a thread that may block: it waits until the connection has taken each piece. Nothing is sent
 * before the first piece is full, so a failure until then can still be answered as one.
 */
final class Sender extends OutputStream {
    private static final int PIECE_BYTES = 128 << 10;
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private final HttpServerResponse response;
    private final String mediaType;
    private Buffer piece = Buffer.buffer();
    private boolean hasBegun;

    /** The client has left, or no longer reads. */
    static final class ClientGone extends IOException {}

    Sender(HttpServerResponse response, String mediaType) {
        this.response = response;
        this.mediaType = mediaType;
    }

    @Override
    public void write(int value) throws ClientGone {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws ClientGone {
        piece.appendBytes(bytes, offset, length);
        if (piece.length() >= PIECE_BYTES) {
            send();
        }
    }

    /** Ends the answer. */
    void finish() {
        if (!response.closed()) {
            (hasBegun ? response : response.putHeader("Content-Type", mediaType)).end(piece);
        }
    }

    /** Whether a part has been sent, so that the status can no longer change. */
    boolean hasBegun() {
        return hasBegun;
    }

    private void send() throws ClientGone {
        if (!hasBegun) {
            hasBegun = true;
            response.setChunked(true).putHeader("Content-Type", mediaType);
        }
        try {
            response.write(piece).toCompletionStage().toCompletableFuture().get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
            piece = Buffer.buffer();
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            throw new ClientGone();
        } catch (ExecutionException | TimeoutException gone) {
            throw new ClientGone();
        }
    }
}
