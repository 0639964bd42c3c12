package pumphouse.connectors.folder;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.input.BulkInputStream;

/** The bytes of an open file, as far as it was listed, and unpacked: a log is the same log once it is gzipped. */
final class Content implements Closeable {
    private static final int BUFFER_BYTES = 64 << 10;

    private final FileChannel channel;
    private final long size;
    private boolean packed;
    private long unpackedLength = -1;
    private @Nullable IOException damage;
    private @Nullable IOException trouble;

    /** The file is no longer as it was listed. That is no fault: the next listing tells what became of it. */
    static final class Changed extends IOException {}

    private Content(FileChannel channel, long size) {
        this.channel = channel;
        this.size = size;
    }

    static Content open(Listing.Found file) throws IOException {
        Content content = new Content(
                FileChannel.open(file.path(), StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS),
                file.stamp().size());
        try {
            BasicFileAttributes now =
                    Files.readAttributes(file.path(), BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            if (!Stamp.of("", now).inode().equals(file.stamp().inode())) {
                throw new Changed();
            }
            content.packed = Arrays.equals(content.new Stored().readNBytes(2), new byte[] {0x1f, (byte) 0x8b});
            return content;
        } catch (IOException failure) {
            content.close();
            throw failure;
        }
    }

    boolean isPacked() {
        return packed;
    }

    /** Of damaged gzip, as much as can be unpacked. */
    long length() throws IOException {
        if (packed && unpackedLength < 0) {
            unpackedLength = 0;
            try (InputStream bytes = unpacked()) {
                byte[] buffer = new byte[BUFFER_BYTES];
                for (int count; (count = bytes.read(buffer)) >= 0; ) {
                    unpackedLength += count;
                }
            } catch (IOException failure) {
                checkUntroubled();
                damage = new IOException("its gzip is damaged or cut short", failure);
            }
        }
        return packed ? unpackedLength : size;
    }

    /** Up to {@code count} bytes. */
    byte[] read(long from, int count) throws IOException {
        try (InputStream bytes = unpacked()) {
            bytes.skipNBytes(from);
            return bytes.readNBytes(count);
        } catch (IOException damaged) {
            checkUntroubled();
            return new byte[0];
        }
    }

    /** The bytes that {@code extent} covers. Rather than give others, once the file is truncated and written anew, it fails. */
    InputStream stream(Fingerprint extent) throws IOException {
        IOException atEnd = extent.length() == length() ? damage : null;
        InputStream bytes = extent.length() == 0 ? InputStream.nullInputStream() : unpacked();
        return new BulkInputStream() {
            private long left = extent.length();

            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                if (left == 0 && atEnd != null) {
                    throw atEnd;
                }
                int count = left == 0 ? -1 : bytes.read(target, offset, (int) Math.min(length, left));
                left -= Math.max(0, count);
                if (count > 0 && !packed && !extent.starts(Content.this)) {
                    throw troubled(new Changed());
                }
                return count;
            }

            @Override
            public long skip(long count) throws IOException {
                long skipped = bytes.skip(Math.min(count, left));
                left -= skipped;
                return skipped;
            }

            @Override
            public int available() {
                return (int) Math.min(left, Integer.MAX_VALUE);
            }

            @Override
            public void close() throws IOException {
                bytes.close();
            }
        };
    }

    /** Throws what went wrong with the disk or the file, which a reader of the bytes would blame on what they say. */
    void checkUntroubled() throws IOException {
        if (trouble != null) {
            throw trouble;
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private InputStream unpacked() throws IOException {
        return packed ? new GZIPInputStream(new Stored(), BUFFER_BYTES) : new Stored();
    }

    private IOException troubled(IOException failure) {
        trouble = failure;
        return failure;
    }

    /** The bytes as they are on the disk. */
    private final class Stored extends BulkInputStream {
        private long position;

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            if (position == size) {
                return -1;
            }
            int count;
            try {
                count = channel.read(ByteBuffer.wrap(target, offset, Math.min(length, available())), position);
            } catch (IOException failure) {
                throw troubled(failure);
            }
            if (count < 0) {
                throw troubled(new Changed());
            }
            position += count;
            return count;
        }

        @Override
        public long skip(long count) {
            long skipped = Math.min(count, size - position);
            position += skipped;
            return skipped;
        }

        @Override
        public int available() {
            return (int) Math.min(size - position, Integer.MAX_VALUE);
        }
    }
}
