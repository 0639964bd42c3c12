package pumphouse.formats.input;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.InputException;
import pumphouse.formats.value.Words;

/**
 * The bytes of a file or pipe, unpacked and in UTF-8, with no byte-order mark.
 *
 * <p>It keeps its first few megabytes, the head. Whatever is inferred about an input is inferred from them, at any
 * time and from any thread, so the answer never depends on how far reading has got.
 */
public final class Input {
    private static final int HEAD_BYTES = 4 << 20;
    private static final int GZIP_BUFFER_BYTES = 1 << 16;

    /**
     * The start of the input, in a padded array.
     *
     * @param growing whether a longer head can be had
     * @param whole whether this is all of the input
     */
    public record Head(byte[] bytes, int length, boolean growing, boolean whole) {}

    private final String name;
    private final InputStream raw;
    private final InputStream text;
    private final boolean transcoded;
    private final boolean finished;
    private volatile Head head = new Head(new byte[8192], 0, true, false);
    private volatile long position;
    private @Nullable IOException failure;

    private Input(String name, InputStream raw, InputStream text, boolean finished) {
        this.finished = finished;
        this.name = name;
        this.raw = raw;
        this.text = text;
        this.transcoded = text instanceof Transcoder;
    }

    /** Opens {@code raw}. Without an encoding it is UTF-8, or the UTF-16 that a byte-order mark declares. */
    public static Input open(String name, InputStream raw, @Nullable Charset encoding) {
        return open(name, raw, encoding, true);
    }

    /** Unless it is {@code finished}, the end of {@code raw} is only as far as the input has been written. */
    public static Input open(String name, InputStream raw, @Nullable Charset encoding, boolean finished) {
        try {
            PushbackInputStream bytes = new PushbackInputStream(raw, 3);
            if (startsWith(bytes, 0x1f, 0x8b)) {
                bytes = new PushbackInputStream(new GZIPInputStream(new NeverIdle(bytes), GZIP_BUFFER_BYTES), 3);
            }
            if (startsWith(bytes, 0xef, 0xbb, 0xbf)) {
                bytes.skipNBytes(3);
                return new Input(name, raw, bytes, finished);
            }
            boolean wide = startsWith(bytes, 0xff, 0xfe) || startsWith(bytes, 0xfe, 0xff);
            Charset charset = wide && encoding == null ? StandardCharsets.UTF_16 : encoding;
            return new Input(name, raw, charset == null ? bytes : new Transcoder(bytes, charset, finished), finished);
        } catch (IOException e) {
            throw new InputException(name, e);
        }
    }

    public String name() {
        return name;
    }

    /** Whether the bytes were in another encoding, so that what they say about their own no longer holds. */
    public boolean isTranscoded() {
        return transcoded;
    }

    /** Waits until the head has {@code length} bytes or cannot grow. */
    public Head head(int length) {
        Head known = head;
        return known.length() >= length || !known.growing() ? known : growHead(length);
    }

    boolean isFinished() {
        return finished;
    }

    /** How many bytes have been read or passed over. */
    public long position() {
        return position;
    }

    /** Passes over the bytes before {@code offset}, before any is read. */
    public synchronized void startAt(long offset) {
        try {
            text.skipNBytes(offset
                    - Math.min(offset, head((int) Math.min(offset, HEAD_BYTES)).length()));
        } catch (IOException e) {
            throw new InputException(name, e);
        }
        position = offset;
    }

    /** Waits for at least one byte. Returns how many were read, or -1 at the end. */
    public synchronized int read(byte[] target, int offset, int length) {
        Head known = position < HEAD_BYTES ? head((int) position + 1) : head;
        if (position < known.length()) {
            int count = Math.min(length, known.length() - (int) position);
            System.arraycopy(known.bytes(), (int) position, target, offset, count);
            position = position + count;
            return count;
        }
        try {
            if (failure != null) {
                throw failure;
            }
            int count = known.whole() ? -1 : text.read(target, offset, length);
            position = position + Math.max(0, count);
            return count;
        } catch (IOException e) {
            failure = e;
            throw new InputException(name, e);
        }
    }

    public byte[] readUpTo(int length) {
        try {
            return asStream().readNBytes(length);
        } catch (IOException e) {
            throw new InputException(name, e);
        }
    }

    /** Whether a read is known not to wait. */
    public boolean isReady() {
        try {
            return position < head.length() || raw.available() > 0;
        } catch (IOException e) {
            // A channel on a named pipe cannot tell, and a real fault will show in the next read.
            return false;
        }
    }

    public InputStream asStream() {
        return new BulkInputStream() {
            @Override
            public int read(byte[] target, int offset, int length) {
                return length == 0 ? 0 : Input.this.read(target, offset, length);
            }
        };
    }

    public void close() {
        try {
            raw.close();
        } catch (IOException e) {
            throw new InputException(name, e);
        }
    }

    /** Closes a stream that {@code failure} has left without an owner. */
    public static void closeAfter(RuntimeException failure, InputStream stream) {
        try {
            stream.close();
        } catch (IOException e) {
            failure.addSuppressed(e);
        }
    }

    private synchronized Head growHead(int wanted) {
        Head known = head;
        while (known.length() < wanted && known.growing()) {
            byte[] bytes = known.bytes();
            int length = known.length();
            if (length + Words.PADDING == bytes.length) {
                bytes = Arrays.copyOf(bytes, Math.min(4 * length, HEAD_BYTES) + Words.PADDING);
            }
            try {
                int count = text.read(bytes, length, bytes.length - Words.PADDING - length);
                length += Math.max(0, count);
                known = new Head(bytes, length, count >= 0 && length < HEAD_BYTES, count < 0 && finished);
            } catch (IOException e) {
                // What came before the fault is good, and is read first.
                failure = e;
                known = new Head(bytes, length, false, false);
            }
            head = known;
        }
        if (failure != null && known.length() == 0) {
            throw new InputException(name, failure);
        }
        return known;
    }

    /** Reads no further than the first byte that differs, since a pipe may have no more to give. */
    private static boolean startsWith(PushbackInputStream bytes, int... expected) throws IOException {
        byte[] seen = new byte[expected.length];
        int count = 0;
        boolean same = true;
        while (same && count < expected.length) {
            int next = bytes.read();
            same = next == expected[count];
            if (next >= 0) {
                seen[count++] = (byte) next;
            }
        }
        bytes.unread(seen, 0, count);
        return same;
    }

    /** The JDK takes a pause between the members of a gzip file for its end, unless told that there is more. */
    private static final class NeverIdle extends FilterInputStream {
        NeverIdle(InputStream bytes) {
            super(bytes);
        }

        @Override
        public int available() {
            return 1;
        }
    }
}
