package pumphouse.cli.server;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import pumphouse.cli.ExitStatus;
import pumphouse.cli.Terminal;
import pumphouse.runtime.application.UsageException;

/** {@code pumphouse backup}. */
@Command(
        name = "backup",
        header = "Copy a running server's data folder, as of one moment, to this machine.",
        customSynopsis = "pumphouse backup DIR [OPTION...]",
        description = "%nThe copy is itself a data folder: to restore it, serve it.%n",
        sortOptions = false,
        footer = """

                Examples:
                  pumphouse backup /backups/monday
                  pumphouse serve --data /backups/monday""")
final class BackupCommand extends ClientCommand {
    /** It marks a data folder, and is the last in the archive. */
    private static final String MARK = "FORMAT";

    @Parameters(paramLabel = "DIR", description = "A new or empty folder.")
    Path target = Path.of("");

    @Override
    int run(Client client, Terminal terminal) throws IOException {
        String[] present = target.toFile().list();
        if (Files.exists(target) && (present == null || present.length > 0)) {
            throw new UsageException(target + " is not an empty folder. A backup needs a new or empty one.");
        }
        long bytes = 0;
        InputStream answer = client.open(client.request("POST", "/api/backup", null));
        try (ZipInputStream archive = new ZipInputStream(answer)) {
            for (ZipEntry entry; (entry = archive.getNextEntry()) != null; ) {
                bytes += unpack(entry.getName(), archive);
            }
            // The server is ready for another backup once it has ended its answer.
            answer.transferTo(OutputStream.nullOutputStream());
            if (!Files.exists(target.resolve(MARK))) {
                throw new IOException("the archive ended early");
            }
        } catch (IOException failure) {
            throw new IOException(
                    "The backup in %s is not whole, and cannot be served: %s.".formatted(target, failure.getMessage()),
                    failure);
        }
        terminal.print(String.format(Locale.ROOT, "Backed up %,.1f MB to %s", bytes / 1e6, target));
        return ExitStatus.DONE;
    }

    /** The server chooses the name, so it is kept inside the target. */
    private long unpack(String name, InputStream content) throws IOException {
        if (!name.matches("(\\w+/)?\\w[\\w.-]*")) {
            throw new IOException("the server sent a file called " + name);
        }
        Path file = target.resolve(name);
        Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            long bytes = content.transferTo(Channels.newOutputStream(channel));
            channel.force(true);
            return bytes;
        }
    }
}
