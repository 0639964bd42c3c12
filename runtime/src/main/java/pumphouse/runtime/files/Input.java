package pumphouse.runtime.files;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Bytes to read records from.
 *
 * @param name what messages call it; its extension also suggests its format
 * @param live whether it is a pipe, which can be read only once and may stay quiet for any time
 */
public record Input(String name, boolean live, Opener opener) {
    /** Opens the bytes at their start. */
    @FunctionalInterface
    public interface Opener {
        InputStream open() throws IOException;
    }

    /** A finished file, or else a named pipe. */
    public static Input of(Path file) {
        boolean pipe = Files.exists(file) && !Files.isRegularFile(file) && !Files.isDirectory(file);
        // Unlike a channel's stream, this one can say how much of a pipe is ready.
        return new Input(file.toString(), pipe, () -> new FileInputStream(file.toFile()));
    }

    /** A finished input, which {@code opener} can open again and again. */
    public static Input finished(String name, Opener opener) {
        return new Input(name, false, opener);
    }
}
