package pumphouse.log;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The layout of a data folder, and the lock on it: a file {@code FORMAT} with the format's version, the log in
 * {@code log}, and snapshots in {@code snapshots}.
 */
final class DataFolder implements Closeable {
    /** Covers the layout, the log's keys and chunks, and the stored form of streams. */
    static final int FORMAT_VERSION = 1;

    private static final String FORMAT = "FORMAT";
    private static final String LOCK = "LOCK";
    private static final String FORMAT_PREFIX = "pumphouse data folder, format ";

    /** What a folder may hold and still be new: a file system's own entry, and those of a creation that was cut short. */
    private static final Set<String> HARMLESS = Set.of("lost+found", LOCK, FORMAT + DurableFiles.PARTIAL);

    private final Path path;
    private final FileChannel lock;

    private DataFolder(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
    }

    /** Changes nothing in a folder that it refuses. */
    static DataFolder open(Path path) {
        try {
            Files.createDirectories(path);
            checkFormat(path);
            FileChannel lock =
                    FileChannel.open(path.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (!tryLock(lock)) {
                lock.close();
                throw unusable(path, "is in use by another server");
            }
            if (!Files.exists(path.resolve(FORMAT))) {
                writeFormat(path);
            }
            return new DataFolder(path, lock);
        } catch (IOException failure) {
            throw unusable(path, "cannot be opened: " + failure);
        }
    }

    static void writeFormat(Path path) throws IOException {
        DurableFiles.write(
                path.resolve(FORMAT), (FORMAT_PREFIX + FORMAT_VERSION + "\n").getBytes(StandardCharsets.UTF_8));
    }

    static Path logIn(Path folder) {
        return folder.resolve("log");
    }

    static Path snapshotsIn(Path folder) {
        return folder.resolve("snapshots");
    }

    static boolean isNew(Path path) throws IOException {
        try (Stream<Path> entries = Files.list(path)) {
            return entries.allMatch(
                    entry -> HARMLESS.contains(entry.getFileName().toString()));
        }
    }

    static LogException unusable(Path path, String why) {
        return new LogException(LogException.Reason.UNUSABLE_FOLDER, "The folder " + path + " " + why);
    }

    Path path() {
        return path;
    }

    @Override
    public void close() {
        try {
            lock.close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static void checkFormat(Path path) throws IOException {
        if (!Files.exists(path.resolve(FORMAT))) {
            if (!isNew(path)) {
                throw unusable(
                        path, "holds other files, and is not a Pumphouse data folder. Name a new or empty folder");
            }
            return;
        }
        String format = new String(Files.readAllBytes(path.resolve(FORMAT)), StandardCharsets.UTF_8).strip();
        if (!format.equals(FORMAT_PREFIX + FORMAT_VERSION)) {
            throw unusable(
                    path,
                    "is marked \"%s\", but this program reads format %d. Use the Pumphouse that wrote it, or a later one"
                            .formatted(format, FORMAT_VERSION));
        }
    }

    private static boolean tryLock(FileChannel channel) throws IOException {
        try {
            return channel.tryLock() != null;
        } catch (OverlappingFileLockException heldInThisProcess) {
            return false;
        }
    }
}
