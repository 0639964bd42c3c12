package pumphouse.connectors.lambda;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Runs a command for each event, with the event as its standard input and the answer as its standard output. All three
 * streams are files, so a command can block on none of them.
 */
record CommandInvoker(List<String> command, Path folder, Duration patience) implements Invoker {
    private static final int SHOWN_ERROR_BYTES = 500;

    /** {@code handler} is as Lambda's setting of that name: {@code src/app.lambda_handler}. */
    static CommandInvoker ofPython(String handler, Path folder, Duration patience) {
        try (InputStream script = requireNonNull(CommandInvoker.class.getResourceAsStream("call_handler.py"))) {
            // On Windows, Java does not keep the double quotes in an argument.
            String source = "exec(bytes.fromhex('" + HexFormat.of().formatHex(script.readAllBytes()) + "'))";
            return new CommandInvoker(
                    List.of("python3", "-B", "-c", source, handler, Long.toString(patience.toSeconds())),
                    folder,
                    patience);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public byte[] invoke(byte[] event) throws IOException {
        Path scratch = Files.createTempDirectory("pumphouse-");
        Path input = scratch.resolve("event");
        Path output = scratch.resolve("answer");
        Path errors = scratch.resolve("errors");
        try {
            int status = await(new ProcessBuilder(command)
                    .directory(folder.toAbsolutePath().toFile())
                    .redirectInput(Files.write(input, event).toFile())
                    .redirectOutput(output.toFile())
                    .redirectError(errors.toFile())
                    .start());
            if (status != 0) {
                throw new IOException("The function's command ended with the status " + status + ": " + endOf(errors));
            }
            try (InputStream answer = Files.newInputStream(output)) {
                return Invoker.readAnswer(answer);
            }
        } finally {
            for (Path each : List.of(input, output, errors, scratch)) {
                Files.deleteIfExists(each);
            }
        }
    }

    private int await(Process process) throws IOException {
        try {
            if (!process.waitFor(patience.toMillis(), TimeUnit.MILLISECONDS)) {
                throw new IOException("The function's command took more than " + patience.toSeconds() + " seconds");
            }
            return process.exitValue();
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("The function's command was stopped");
        } finally {
            if (process.isAlive()) {
                List<ProcessHandle> children = process.descendants().toList();
                process.destroyForcibly();
                children.forEach(ProcessHandle::destroyForcibly);
            }
        }
    }

    private static String endOf(Path errors) throws IOException {
        try (InputStream text = Files.newInputStream(errors)) {
            text.skipNBytes(Math.max(0, Files.size(errors) - SHOWN_ERROR_BYTES));
            return Invoker.excerpt(text.readNBytes(SHOWN_ERROR_BYTES));
        }
    }
}
