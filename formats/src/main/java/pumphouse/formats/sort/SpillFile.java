package pumphouse.formats.sort;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Batch;
import pumphouse.rows.Schema;

/** A temporary file of batches. It is made at the first write, and is gone once closed or once the process ends. */
public final class SpillFile implements Closeable {
    private final BatchCodec codec;
    private @Nullable FileChannel channel;
    private long size;

    public SpillFile(Schema schema) {
        codec = new BatchCodec(schema);
    }

    /** The offset at which the next batch will start. */
    public long size() {
        return size;
    }

    /** Writes the rows from {@code from} up to, but without, {@code to} as one batch. */
    public void append(Batch rows, int from, int to) throws IOException {
        ByteBuffer bytes = codec.encode(rows, from, to);
        ByteBuffer[] frame = {ByteBuffer.allocate(Integer.BYTES).putInt(0, bytes.remaining()), bytes};
        try {
            while (bytes.hasRemaining()) {
                size += channel().write(frame);
            }
        } catch (IOException e) {
            throw new IOException(
                    "cannot sort the input in %s (%s): set TMPDIR to a folder with room, or state a lateness"
                            .formatted(System.getProperty("java.io.tmpdir"), e.getMessage()),
                    e);
        }
    }

    /** The batches from offset {@code start} up to {@code end}. */
    public Batches read(long start, long end) {
        return new Batches() {
            private long offset = start;

            @Override
            public @Nullable Batch next() throws IOException {
                return offset == end
                        ? null
                        : codec.decode(take(take(Integer.BYTES).getInt()));
            }

            private ByteBuffer take(int length) throws IOException {
                ByteBuffer bytes = ByteBuffer.allocate(length);
                while (bytes.hasRemaining()) {
                    if (channel().read(bytes, offset + bytes.position()) < 0) {
                        throw new EOFException("the temporary file of a sort was cut short");
                    }
                }
                offset += length;
                return bytes.flip();
            }
        };
    }

    private FileChannel channel() throws IOException {
        if (channel == null) {
            channel = FileChannel.open(
                    Files.createTempFile("pumphouse-", ".sort"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        }
        return channel;
    }

    @Override
    public void close() throws IOException {
        if (channel != null) {
            channel.close();
        }
    }
}
