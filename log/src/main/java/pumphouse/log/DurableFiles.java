package pumphouse.log;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** Writes a file so that a crash leaves all of it or none. */
final class DurableFiles {
    /** Ends the name of a file that is still being written. */
    static final String PARTIAL = ".partial";

    /** Large files are synced piece by piece, so that the log's own syncs never queue behind much. */
    private static final int PIECE = 2 << 20;

    private DurableFiles() {}

    static void write(Path file, byte[] content) throws IOException {
        Path partial = file.resolveSibling(file.getFileName() + PARTIAL);
        try (FileChannel channel = FileChannel.open(
                partial, StandardOpenOption.CREATE, StandardOpenOption.TRUNCATE_EXISTING, StandardOpenOption.WRITE)) {
            for (int written = 0; written < content.length; ) {
                written += channel.write(ByteBuffer.wrap(content, written, Math.min(PIECE, content.length - written)));
                channel.force(false);
            }
        } catch (IOException failure) {
            Files.deleteIfExists(partial);
            throw failure;
        }
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        syncFolder(file.toAbsolutePath().resolveSibling("."));
    }

    /** Windows can neither open a folder nor needs it synced. */
    private static void syncFolder(Path folder) throws IOException {
        if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            try (FileChannel channel = FileChannel.open(folder, StandardOpenOption.READ)) {
                channel.force(true);
            }
        }
    }
}
