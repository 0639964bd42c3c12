package pumphouse.connectors.file;

import static java.util.Objects.requireNonNull;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;
import pumphouse.connectors.objects.ObjectStore;

/**
 * Objects as files. Each is written under a hidden name, synced, and then renamed. A writer has only one such name, so
 * what a crash leaves there is replaced by its next object.
 */
final class FolderStore implements ObjectStore {
    private final Path root;
    private final Path partial;
    private final Consumer<Path> allowed;

    /** {@code allowed} throws for a folder that may not be written, as one that a link leads to. */
    FolderStore(Path folder, String writer, Consumer<Path> allowed) {
        this.allowed = allowed;
        root = folder.toAbsolutePath().normalize();
        partial = root.resolve("." + writer + ".partial");
    }

    @Override
    public void putIfAbsent(String key, byte[] content) throws IOException {
        Path file = root.resolve("./" + key).normalize();
        Path folder = requireNonNull(file.getParent());
        try {
            if (!Files.exists(file)) {
                allowed.accept(folder);
                Files.createDirectories(folder);
                write(content);
                Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
            }
            for (; folder != null && folder.startsWith(root); folder = folder.getParent()) {
                sync(folder);
            }
        } catch (FileSystemException failure) {
            // Its own message may be no more than a path.
            throw new IOException("Cannot write below " + root + ": " + failure, failure);
        }
    }

    private void write(byte[] content) throws IOException {
        try (FileOutputStream out = new FileOutputStream(partial.toFile())) {
            out.write(content);
            out.getFD().sync();
        }
    }

    /** Windows can neither open a folder nor needs it synced. */
    private static void sync(Path folder) throws IOException {
        if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            try (FileChannel channel = FileChannel.open(folder, StandardOpenOption.READ)) {
                channel.force(true);
            }
        }
    }

    @Override
    public void close() {}
}
