package pumphouse.cli.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import pumphouse.cli.Main;

/** {@code pumphouse serve}, run from the tests' class path, on a free port of loopback. */
public final class ServerProcess implements AutoCloseable {
    private static final String READY = "Pumphouse is serving at ";

    private final Process process;
    private final Path errors;

    /** Returns at once. Its temporary files and its standard error go to the folder above {@code data}. */
    public ServerProcess(Path data, String... options) throws IOException {
        errors = data.resolveSibling("errors.txt");
        ProcessBuilder serve = command(temporaryFolder(data), "serve", "--data", data.toString(), "--port", "0");
        serve.command().addAll(List.of(options));
        process = serve.redirectError(errors.toFile()).start();
    }

    static Path temporaryFolder(Path data) throws IOException {
        return Files.createDirectories(data.resolveSibling("temporary"));
    }

    /** Snapshots are taken all the time, so that a kill is likely to meet one. */
    public static ProcessBuilder command(Path temporaryFolder, String... arguments) {
        ProcessBuilder command = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-Dpumphouse.snapshotMillis=100",
                // Only the tests bring SLF4J, which would complain that it has no provider.
                "-Dslf4j.internal.verbosity=ERROR",
                "-Djava.io.tmpdir=" + temporaryFolder,
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName());
        command.command().addAll(List.of(arguments));
        command.environment().keySet().removeIf(name -> name.startsWith("PUMPHOUSE_"));
        return command;
    }

    /** Blocks until the port is open. Call it once. */
    public URI awaitAddress() throws IOException {
        BufferedReader output = process.inputReader(StandardCharsets.UTF_8);
        String line = output.readLine();
        assertThat(line).as(errors()).startsWith(READY);
        return URI.create(line.substring(READY.length()));
    }

    /** Lets it run for that long. It must not end by itself. */
    public void runFor(Duration time) throws IOException, InterruptedException {
        boolean ended = process.waitFor(time.toNanos(), TimeUnit.NANOSECONDS);
        assertThat(ended).as(errors()).isFalse();
    }

    /** Sends SIGTERM, and gives the exit status. */
    int terminate() throws InterruptedException {
        process.toHandle().destroy();
        return process.waitFor();
    }

    /** Its standard error, without the line that every start gives. */
    public String errors() throws IOException {
        return Files.readString(errors).replaceFirst("Tables and views are at .*\\R", "");
    }

    /** Sends SIGKILL, and waits until it has gone. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        kill();
    }
}
