package pumphouse.connectors.folder;

import java.io.IOException;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * Recognises the first {@code length} bytes of a file by their two ends, whatever has been appended since. The checksums
 * are of two kinds, so that they also say twice as much of a short file.
 */
record Fingerprint(long length, int head, int tail) {
    static final int HEAD_BYTES = 4096;
    static final Fingerprint EMPTY = new Fingerprint(0, 0, 0);

    private static final int TAIL_BYTES = 1024;

    static Fingerprint of(Content content, long length) throws IOException {
        byte[] head = content.read(0, (int) Math.min(length, HEAD_BYTES));
        int tailLength = (int) Math.min(length, TAIL_BYTES);
        CRC32 tail = new CRC32();
        tail.update(content.read(length - tailLength, tailLength));
        return new Fingerprint(length, ofHead(head, head.length), (int) tail.getValue());
    }

    static int ofHead(byte[] bytes, int length) {
        CRC32C sum = new CRC32C();
        sum.update(bytes, 0, length);
        return (int) sum.getValue();
    }

    int headLength() {
        return (int) Math.min(length, HEAD_BYTES);
    }

    boolean starts(Content content) throws IOException {
        return content.length() >= length && equals(of(content, length));
    }
}
