package pumphouse.formats.input;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

/** Text of another encoding, as UTF-8. */
final class Transcoder extends BulkInputStream {
    private final Charset charset;
    private final Reader reader;
    private final char[] characters = new char[8192];
    private ByteBuffer ready = ByteBuffer.allocate(0);

    /** Unless the bytes are {@code finished}, half a character at their end is no fault. */
    Transcoder(InputStream bytes, Charset charset, boolean finished) {
        this.charset = charset;
        this.reader = new InputStreamReader(finished ? bytes : endless(bytes), charset.newDecoder());
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        if (!ready.hasRemaining()) {
            try {
                int count = reader.read(characters);
                if (count < 0) {
                    return -1;
                }
                ready = ByteBuffer.wrap(new String(characters, 0, count).getBytes(StandardCharsets.UTF_8));
            } catch (NoMoreYet e) {
                return -1;
            } catch (CharacterCodingException e) {
                throw new IOException("it is not valid " + charset.name(), e);
            }
        }
        int count = Math.min(length, ready.remaining());
        ready.get(target, offset, count);
        return count;
    }

    /** Hides the end from the decoder, which would demand a whole character there. */
    private static InputStream endless(InputStream bytes) {
        return new BulkInputStream() {
            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                int count = bytes.read(target, offset, length);
                if (count < 0) {
                    throw new NoMoreYet();
                }
                return count;
            }
        };
    }

    private static final class NoMoreYet extends IOException {}
}
