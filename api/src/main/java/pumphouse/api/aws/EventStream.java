package pumphouse.api.aws;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;

/** An open response of AWS's binary event frames. Confined to its connection's event loop. */
public final class EventStream {
    private static final int PRELUDE_BYTES = 3 * Integer.BYTES;
    private static final byte TEXT_HEADER = 7;

    private final HttpServerResponse response;
    private final Encoding encoding;

    EventStream(HttpServerResponse response, Encoding encoding) {
        this.response = response;
        this.encoding = encoding;
        response.setChunked(true).putHeader("Content-Type", "application/vnd.amazon.eventstream");
        send("initial-response", new Members());
    }

    public void send(String eventType, Reply payload) {
        write("event", eventType, payload);
    }

    /** Ends the response with an error. */
    public void fail(AwsException failure) {
        write("exception", failure.type(), failure.members());
        end();
    }

    public void end() {
        if (isOpen()) {
            response.end();
        }
    }

    /** False once it has ended, or the client has gone. */
    public boolean isOpen() {
        return !response.ended() && !response.closed();
    }

    /** Whether the client is behind, so that nothing should be sent until {@link #onDrain}'s action runs. */
    public boolean isFull() {
        return isOpen() && response.writeQueueFull();
    }

    public void onDrain(Runnable action) {
        response.drainHandler(nothing -> action.run());
    }

    /** {@code action} runs if the client goes away, perhaps more than once. */
    public void onClose(Runnable action) {
        response.closeHandler(nothing -> action.run()).exceptionHandler(failure -> action.run());
    }

    private void write(String messageType, String type, Reply payload) {
        if (!isOpen()) {
            return;
        }
        Buffer headers = Buffer.buffer();
        appendHeader(headers, ":message-type", messageType);
        appendHeader(headers, ":" + messageType + "-type", type);
        appendHeader(headers, ":content-type", encoding.contentType());
        byte[] body = encoding.write(payload);
        ByteBuffer frame = ByteBuffer.allocate(PRELUDE_BYTES + headers.length() + body.length + Integer.BYTES);
        appendChecksum(frame.putInt(frame.capacity()).putInt(headers.length()));
        appendChecksum(frame.put(headers.getBytes()).put(body));
        response.write(Buffer.buffer(frame.array()));
    }

    /** Names and values are ASCII. */
    private static void appendHeader(Buffer headers, String name, String value) {
        headers.appendByte((byte) name.length()).appendString(name);
        headers.appendByte(TEXT_HEADER).appendShort((short) value.length()).appendString(value);
    }

    private static void appendChecksum(ByteBuffer frame) {
        CRC32 checksum = new CRC32();
        checksum.update(frame.duplicate().flip());
        frame.putInt((int) checksum.getValue());
    }
}
