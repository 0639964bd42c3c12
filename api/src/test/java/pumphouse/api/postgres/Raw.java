package pumphouse.api.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A client that sends whatever it is told to. A field is a string, a short, an int or bytes. */
final class Raw implements AutoCloseable {
    private final Socket socket;

    Raw(int port) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setSoTimeout(30_000);
    }

    Raw start() throws IOException {
        assertThat(opening(3 << 16, "user", "pumphouse", "").replies()).endsWith("Z");
        return this;
    }

    Raw send(char type, Object... fields) throws IOException {
        return write(new byte[] {(byte) type}).opening(fields);
    }

    /** A message without a type. */
    Raw opening(Object... fields) throws IOException {
        ByteBuffer message = ByteBuffer.allocate(1000).putInt(0);
        for (Object field : fields) {
            if (field instanceof String text) {
                message.put((text + '\0').getBytes(StandardCharsets.UTF_8));
            } else if (field instanceof Short count) {
                message.putShort(count);
            } else if (field instanceof Integer number) {
                message.putInt(number);
            } else {
                message.put((byte[]) field);
            }
        }
        return write(Arrays.copyOf(message.putInt(0, message.position()).array(), message.position()));
    }

    Raw write(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
        return this;
    }

    /** The type of each reply, or an error's SQLSTATE, up to ReadyForQuery or the connection's end. */
    String replies() throws IOException {
        DataInputStream input = new DataInputStream(socket.getInputStream());
        List<String> replies = new ArrayList<>();
        try {
            char type;
            do {
                type = (char) input.readUnsignedByte();
                String body = new String(input.readNBytes(input.readInt() - 4), StandardCharsets.UTF_8);
                replies.add(
                        type == 'E' ? body.substring(body.indexOf("\0C") + 2).substring(0, 5) : String.valueOf(type));
            } while (type != 'Z');
        } catch (EOFException | SocketException ended) {
            // What came before the end is the answer.
        }
        return String.join(" ", replies);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
