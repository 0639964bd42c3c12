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

    Transcoder(InputStream bytes, Charset charset) {
        this.charset = charset;
        this.reader = new InputStreamReader(bytes, charset.newDecoder());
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
            } catch (CharacterCodingException e) {
                throw new IOException("it is not valid " + charset.name(), e);
            }
        }
        int count = Math.min(length, ready.remaining());
        ready.get(target, offset, count);
        return count;
    }
}
