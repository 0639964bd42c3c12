package pumphouse.runtime.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.SqlException;

/**
 * The server's files and environment, as one application may see them. Messages quote an option as it was written, so
 * that a variable's value is never shown.
 *
 * @param folder as in {@link Deployment#folder}
 */
record Host(@Nullable Path folder, Allowances allowances) {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)}");
    private static final long LARGEST_FILE = 1L << 30;

    /** The option's value, with each {@code ${NAME}} taken from the environment. */
    String expand(Located option) {
        return VARIABLE.matcher(option.value()).replaceAll(variable -> {
            String name = variable.group(1);
            if (folder == null && !allowances.variables().contains(name)) {
                throw refusal(
                        option,
                        "The server does not let applications use the variable " + name,
                        "Allow it in the server's configuration.");
            }
            String value = System.getenv(name);
            if (value == null) {
                throw refusal(
                        option,
                        "The environment variable " + name + " is not set on the server",
                        "Set it, and start the server again.");
            }
            return Matcher.quoteReplacement(value);
        });
    }

    Deployment.File read(Located path) {
        try {
            Path file = resolve(path);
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
    private Path resolve(Located path) throws IOException {
        if (folder != null) {
            return folder.resolve(expand(path));
        }
        for (Path allowed : allowances.folders()) {
            Path file = allowances.folders().get(0).resolve(expand(path)).normalize();
            if (file.startsWith(allowed) && file.toRealPath().startsWith(allowed.toRealPath())) {
                return file;
            }
        }
        throw refusal(
                path,
                "The server does not let applications read " + path.value(),
                "Deploy with --reference TABLE=FILE, or allow its folder in the server's configuration.");
    }

    private static SqlException refusal(Located option, String message, String hint) {
        return new SqlException(ErrorCode.INVALID_OPTION, option.span(), message, hint);
    }
}
