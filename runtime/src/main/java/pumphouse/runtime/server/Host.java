package pumphouse.runtime.server;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.Settings;
import pumphouse.connectors.Surroundings;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.SqlException;

/**
 * The server's files and environment, as one application may see them. Messages quote an option as it was written, so
 * that a variable's value is never shown.
 *
 * @param folder as in {@link Deployment#folder}
 */
record Host(@Nullable Path folder, Allowances allowances) implements Surroundings {
    private static final long LARGEST_FILE = 1L << 30;

    @Override
    public String variable(String name, Located option) {
        if (folder == null && !allowances.variables().contains(name)) {
            throw refusal(
                    option,
                    "The server does not let applications use the variable " + name,
                    "Allow it in the server's configuration.");
        }
        String value = allowances.environment().get(name);
        if (value == null) {
            throw refusal(
                    option,
                    "The environment variable " + name + " is not set on the server",
                    "Set it, and start the server again.");
        }
        return value;
    }

    @Override
    public Path path(String path, Located option) {
        return resolve(path)
                .orElseThrow(() -> refusal(
                        option,
                        "The server does not let applications use " + option.value(),
                        "Allow its folder in the server's configuration."));
    }

    @Override
    public boolean isOwn() {
        return folder != null;
    }

    @Override
    public Path folderForCommand(Located option) {
        if (folder == null) {
            throw refusal(
                    option,
                    "An application that is deployed over the network cannot run a command",
                    "Name the application when you start the server: pumphouse serve APP.");
        }
        return folder;
    }

    @Override
    public Optional<String> standIn(String function) {
        return allowances.standIns().forFunction(function);
    }

    Deployment.File read(Located path) {
        try {
            Path file = resolve(Settings.expand(path, this))
                    .orElseThrow(() -> refusal(
                            path,
                            "The server does not let applications read " + path.value(),
                            "Deploy with --reference TABLE=FILE, or allow its folder in the server's configuration."));
            if (Files.size(file) > LARGEST_FILE) {
                throw refusal(
                        path,
                        "The file " + path.value() + " is over 1 GB",
                        "A reference table is held in memory: make it smaller.");
            }
            return new Deployment.File(path.value(), Files.readAllBytes(file));
        } catch (IOException | InvalidPathException unreadable) {
            throw refusal(
                    path,
                    "The server cannot read the file " + path.value(),
                    "Check that it exists, or deploy with --reference TABLE=FILE.");
        }
    }

    /** Checks the path as written before it looks at the disk, so that a refusal tells nothing about other files. */
    private Optional<Path> resolve(String path) {
        if (folder != null) {
            return Optional.of(folder.resolve(path));
        }
        return allowances.folders().stream()
                .findFirst()
                .map(first -> first.resolve(path).normalize())
                .filter(file -> allowances.folders().stream()
                        .anyMatch(allowed -> file.startsWith(allowed) && staysIn(allowed, file)));
    }

    /** Whether no link leads the path, as far as it exists, out of the folder. */
    private static boolean staysIn(Path allowed, Path path) {
        try {
            Path existing = path;
            while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
                existing = requireNonNull(existing.getParent());
            }
            return existing.toRealPath().startsWith(allowed.toRealPath());
        } catch (IOException unreadable) {
            return false;
        }
    }

    private static SqlException refusal(Located option, String message, String hint) {
        return new SqlException(ErrorCode.INVALID_OPTION, option.span(), message, hint);
    }
}
