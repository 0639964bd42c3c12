package pumphouse.runtime.server;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.StartPoint;
import pumphouse.sql.text.SqlText;

/**
 * An application to deploy.
 *
 * @param name 1 to 128 letters, digits, dots, hyphens and underscores
 * @param files the contents of reference tables, by the table's name. A table that is not here is read from its path
 * @param folder for a deployment by the server's own user, what its paths are relative to: it may then name any path
 *     and variable. Null for one that came over the network, which may name only what the server allows
 * @param start where a new application begins in all its sources; null to follow each source's own option
 * @param discard whether it may lose rows that the store holds
 * @param backfill raw archives that stand for records which the log does not hold
 */
public record Deployment(
        String name,
        List<SqlText> texts,
        Map<String, File> files,
        @Nullable Path folder,
        @Nullable StartPoint start,
        boolean discard,
        List<Archive> backfill) {
    /** {@code name} tells the file's format, and names it in messages. */
    public record File(String name, byte[] content) {}

    /** A file or a folder on the server. With a null {@code source}, it is for the only one. */
    public record Archive(@Nullable String source, String path) {}

    public Deployment {
        if (!name.matches("[A-Za-z0-9_.-]{1,128}")) {
            throw new ApplicationException(
                    ApplicationException.Reason.INVALID,
                    "An application's name must be 1 to 128 letters, digits, dots, hyphens and underscores");
        }
        texts = List.copyOf(texts);
        files = Map.copyOf(files);
        backfill = List.copyOf(backfill);
    }

    Deployment with(List<SqlText> otherTexts, Map<String, File> otherFiles) {
        return new Deployment(name, otherTexts, otherFiles, folder, start, discard, backfill);
    }

    /** One with no backfill. */
    public Deployment(
            String name,
            List<SqlText> texts,
            Map<String, File> files,
            @Nullable Path folder,
            @Nullable StartPoint start,
            boolean discard) {
        this(name, texts, files, folder, start, discard, List.of());
    }

    /** One that is refused if it would lose stored rows. */
    public Deployment(
            String name,
            List<SqlText> texts,
            Map<String, File> files,
            @Nullable Path folder,
            @Nullable StartPoint start) {
        this(name, texts, files, folder, start, false);
    }
}
