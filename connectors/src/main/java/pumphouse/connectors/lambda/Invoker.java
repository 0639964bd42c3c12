package pumphouse.connectors.lambda;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** Calls a function with an event, and gives its answer. Confined to one thread. */
interface Invoker extends Closeable {
    /** Lambda itself allows 6 MB. A stand-in may answer with more, but not without end. */
    int LARGEST_ANSWER = 64 << 20;

    /** Throws if the function cannot be reached, fails or takes too long. */
    byte[] invoke(byte[] event) throws IOException;

    @Override
    default void close() {}

    static byte[] readAnswer(InputStream answer) throws IOException {
        byte[] bytes = answer.readNBytes(LARGEST_ANSWER + 1);
        if (bytes.length > LARGEST_ANSWER) {
            throw new IOException("The function's answer is over 64 MB");
        }
        return bytes;
    }

    /** The start of some output, for a message. */
    static String excerpt(byte[] output) {
        return new String(output, 0, Math.min(output.length, 500), StandardCharsets.UTF_8).strip();
    }
}
