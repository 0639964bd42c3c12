package pumphouse.cli;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import pumphouse.runtime.files.Input;

/**
 * The standard streams.
 *
 * @param outIsScreen whether a person is watching {@code out}, rather than a file or another program
 */
public record Terminal(Input in, OutputStream out, OutputStream err, boolean outIsScreen, boolean errIsScreen) {
    static final Path STANDARD_INPUT = Path.of("/dev/stdin");

    private static final String INPUT_NAME = "stdin";
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");

    static Terminal ofProcess() {
        String screens = screens();
        return new Terminal(
                standardInput(),
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                screens.contains("out"),
                screens.contains("err"));
    }

    /** Streams that are not a screen, with {@code in} as a pipe. */
    static Terminal of(InputStream in, OutputStream out, OutputStream err) {
        return new Terminal(new Input(INPUT_NAME, true, () -> in), out, err, false, false);
    }

    /** Whether a person is typing the input, as well as watching the output. */
    public boolean isInteractive() {
        return outIsScreen && screens().contains("in");
    }

    /** Writes a line of results, for a person to read. */
    public void print(String text) {
        write(out, text);
    }

    /** Writes a line of anything but results. */
    public void tell(String text) {
        write(err, text);
    }

    /** Java 17 knows only whether input and output are both terminals, so a launcher that can tell more says which are. */
    @SuppressWarnings("SystemConsoleNull") // The launcher that does not tell asks for the console of Java 17.
    private static String screens() {
        String told = System.getProperty("pumphouse.terminals");
        return told != null ? told : System.console() != null ? "out,in" : "";
    }

    /** Text often quotes the user's data, whose control characters must not reach a terminal. */
    private static void write(OutputStream stream, String text) {
        try {
            stream.write((CONTROL.matcher(text).replaceAll("\uFFFD") + "\n").getBytes(StandardCharsets.UTF_8));
            stream.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A redirected file is a finished input like any other, and can be read again from its start. */
    private static Input standardInput() {
        FileInputStream in = new FileInputStream(FileDescriptor.in);
        if (!Files.isRegularFile(STANDARD_INPUT)) {
            return new Input(INPUT_NAME, true, () -> in);
        }
        return Input.finished(INPUT_NAME, () -> {
            in.getChannel().position(0);
            return new FilterInputStream(in) {
                @Override
                public void close() {
                    // Discovery is followed by a second reading.
                }
            };
        });
    }
}
