package pumphouse.api.rest;

import io.vertx.core.Future;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import pumphouse.runtime.server.ApplicationControl;

/**
 * Sends a copy of the data folder, as of one moment, as a zip archive. The client names no path, so it can write nowhere on
 * the server. The copy is first made inside the data folder, where it is mostly hard links, and removed afterwards.
 */
final class Backup {
    private final ApplicationControl applications;
    private final Path copy;
    private final Semaphore turn = new Semaphore(1);

    /** Removes a copy that a crash left behind, since its links keep retention from freeing the disk. */
    Backup(ApplicationControl applications, Path dataFolder) {
        this.applications = applications;
        copy = dataFolder.resolve("backup.partial");
        removeCopy();
    }

    Future<Void> send(Call call) {
        call.expectOnly();
        if (call.body().length > 0) {
            throw RestException.invalid("body", "A backup takes no body: the archive is the answer");
        }
        if (!turn.tryAcquire()) {
            throw new RestException(409, "IN_USE", null, "Another backup is under way");
        }
        return call.onWorker(() -> write(new Sender(call.response(), "application/zip")))
                .andThen(over -> turn.release())
                .onSuccess(Sender::finish)
                .mapEmpty();
    }

    /** The file that marks a data folder comes last, so a part is never taken for one. */
    private Sender write(Sender sender) throws IOException {
        try {
            applications.backup(copy);
            ZipOutputStream zip = new ZipOutputStream(sender);
            zip.setLevel(Deflater.NO_COMPRESSION);
            for (Path file : deepestFirst()) {
                if (Files.isRegularFile(file)) {
                    zip.putNextEntry(
                            new ZipEntry(copy.toUri().relativize(file.toUri()).getPath()));
                    Files.copy(file, zip);
                }
            }
            zip.close();
            return sender;
        } finally {
            removeCopy();
        }
    }

    private List<Path> deepestFirst() throws IOException {
        try (Stream<Path> paths = Files.walk(copy)) {
            return paths.sorted(Comparator.comparingInt(Path::getNameCount).reversed())
                    .toList();
        }
    }

    private void removeCopy() {
        try {
            for (Path path : Files.exists(copy) ? deepestFirst() : List.<Path>of()) {
                Files.delete(path);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
