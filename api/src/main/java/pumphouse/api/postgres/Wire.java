package pumphouse.api.postgres;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/**
 * The framing of one connection. A reply is {@link #begin}, its fields, and {@link #end}; replies wait in a small buffer
 * until it is full or flushed. A broken connection is a {@link Broken}.
 */
final class Wire {
    private static final int FLUSH_BYTES = 32 << 10;
    private static final Duration LINGER = Duration.ofSeconds(2);

    private final Alarm stalled;
    private final Duration patience;
    private final ByteBuf output = Unpooled.buffer();
    private Socket socket;
    private DataInputStream input;
    private int finishedBytes;
    private boolean encrypted;

    /** The client has gone, so there is nobody to tell. */
    static final class Broken extends RuntimeException {
        Broken(IOException cause) {
            super(cause);
        }
    }

    /** {@code stalled} is set off by a client that takes nothing of a reply for the length of {@code patience}. */
    Wire(Socket socket, Alarm stalled, Duration patience) throws IOException {
        this.socket = socket;
        this.stalled = stalled;
        this.patience = patience;
        input = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    }

    /** Whatever was sent ahead in the clear is left behind with the old buffer, so it cannot pass for encrypted. */
    void encrypt(SSLContext context) throws IOException {
        SSLSocket secure = (SSLSocket) context.getSocketFactory().createSocket(socket, null, true);
        secure.startHandshake();
        socket = secure;
        input = new DataInputStream(new BufferedInputStream(secure.getInputStream()));
        encrypted = true;
    }

    boolean isEncrypted() {
        return encrypted;
    }

    Message read(int mostBytes) throws IOException {
        return readBody((char) input.readUnsignedByte(), mostBytes);
    }

    /** The messages that open a connection have no type. */
    Message readOpening(int mostBytes) throws IOException {
        return readBody('\0', mostBytes);
    }

    private Message readBody(char type, int mostBytes) throws IOException {
        long length = (long) input.readInt() - Integer.BYTES;
        if (length < 0) {
            throw new PgException(PgException.PROTOCOL_VIOLATION, "The message has an impossible length");
        }
        if (length > mostBytes) {
            throw new PgException(
                    PgException.LIMIT, "The message has " + length + " bytes, and the limit is " + mostBytes);
        }
        byte[] body = input.readNBytes((int) length);
        if (body.length < length) {
            throw new EOFException();
        }
        return new Message(type, body);
    }

    /** Drops a reply that was begun and not ended. */
    Wire begin(char type) {
        output.writerIndex(finishedBytes).writeByte(type).writeInt(0);
        return this;
    }

    Wire letter(char letter) {
        output.writeByte(letter);
        return this;
    }

    Wire count(int count) {
        output.writeShort(count);
        return this;
    }

    Wire integer(int value) {
        output.writeInt(value);
        return this;
    }

    Wire bytes(byte[] bytes) {
        output.writeBytes(bytes);
        return this;
    }

    /** A zero ends the string, so one inside it is replaced. */
    Wire string(String text) {
        output.writeCharSequence(text.replace('\0', '\uFFFD'), StandardCharsets.UTF_8);
        return letter('\0');
    }

    void end() {
        output.setInt(finishedBytes + 1, output.writerIndex() - finishedBytes - 1);
        finishedBytes = output.writerIndex();
        if (finishedBytes >= FLUSH_BYTES) {
            flush();
        }
    }

    /** {@code severity} is FATAL or ERROR. */
    void error(String severity, PgException error) {
        begin('E');
        letter('S').string(severity).letter('V').string(severity);
        letter('C').string(error.state()).letter('M').string(printable(String.valueOf(error.getMessage())));
        String hint = error.hint();
        if (hint != null) {
            letter('H').string(printable(hint));
        }
        if (error.position() > 0) {
            letter('P').string(Integer.toString(error.position()));
        }
        letter('\0').end();
    }

    /** The one byte that answers a request for encryption. */
    void answer(char letter) {
        finishedBytes = output.writeByte(letter).writerIndex();
        flush();
    }

    void flush() {
        stalled.set(patience);
        try {
            output.getBytes(0, socket.getOutputStream(), finishedBytes);
        } catch (IOException broken) {
            throw new Broken(broken);
        } finally {
            stalled.clear();
        }
        finishedBytes = 0;
        if (output.clear().capacity() > 4 * FLUSH_BYTES) {
            output.capacity(FLUSH_BYTES);
        }
    }

    /** Says that no more will come, and drops what the client still sends, so that it gets to read the last reply. */
    void finish() throws IOException {
        stalled.set(LINGER);
        try {
            socket.shutdownOutput();
            input.transferTo(OutputStream.nullOutputStream());
        } finally {
            stalled.clear();
        }
    }

    /** A message may quote stored text, and psql prints it as it is. */
    private static String printable(String message) {
        return message.replaceAll("[\\p{Cc}&&[^\\n\\t]]", "\uFFFD");
    }
}
