package pumphouse.log;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Snapshots as the files of one folder. */
final class SnapshotFiles implements Snapshots {
    private final Path folder;

    /** Removes what a crash left half written. */
    SnapshotFiles(Path folder) throws IOException {
        this.folder = Files.createDirectories(folder);
        allNames().stream().filter(name -> name.endsWith(DurableFiles.PARTIAL)).forEach(this::delete);
    }

    @Override
    public void save(String name, byte[] content) {
        try {
            DurableFiles.write(folder.resolve(name), content);
        } catch (IOException failure) {
            throw new LogException(LogException.Reason.UNAVAILABLE, "A snapshot could not be written", failure);
        }
    }

    @Override
    public Optional<byte[]> load(String name) {
        try {
            return Optional.of(Files.readAllBytes(folder.resolve(name)));
        } catch (IOException unreadable) {
            return Optional.empty();
        }
    }

    @Override
    public List<String> names() {
        return allNames().stream()
                .filter(name -> !name.endsWith(DurableFiles.PARTIAL))
                .toList();
    }

    @Override
    public void delete(String name) {
        try {
            Files.deleteIfExists(folder.resolve(name));
        } catch (IOException failure) {
            throw new LogException(LogException.Reason.UNAVAILABLE, "A snapshot could not be deleted", failure);
        }
    }

    /** Copies those that {@code target} lacks. One that is deleted meanwhile is left out. */
    void copyTo(Snapshots target) {
        List<String> present = target.names();
        names().stream()
                .filter(name -> !present.contains(name))
                .forEach(name -> load(name).ifPresent(content -> target.save(name, content)));
    }

    private List<String> allNames() {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        } catch (IOException failure) {
            throw new LogException(LogException.Reason.UNAVAILABLE, "The snapshots could not be listed", failure);
        }
    }
}
