package pumphouse.testkit;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.function.Executable;

/** The temporary folder of a server, and the programs that run in it. They are ended, and it is removed, with the JVM. */
final class ServerFolder {
    private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");

    private final Path path;
    private final List<String> asOwner;
    private final List<Process> started = new CopyOnWriteArrayList<>();
    private volatile Runnable beforeRemoval = () -> {};

    /** @param unprivileged whether the server refuses to run as root */
    ServerFolder(String server, boolean unprivileged) {
        try {
            path = Files.createTempDirectory("pumphouse-" + server);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        asOwner = unprivileged && IS_ROOT
                ? List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups")
                : List.of();
        Runtime.getRuntime().addShutdownHook(new Thread(this::remove));
        handOver();
    }

    Path resolve(String name) {
        return path.resolve(name);
    }

    Path write(String name, String text) {
        try {
            return Files.writeString(resolve(name), text);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Gives the server a copy that only it can read. */
    Path copy(Path file) {
        try {
            Path copy = Files.copy(file, path.resolve(file.getFileName()));
            Files.setPosixFilePermissions(copy, PosixFilePermissions.fromString("rw-------"));
            handOver();
            return copy;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** For a server that must be ended in a way of its own. */
    void beforeRemoval(Runnable action) {
        beforeRemoval = action;
    }

    /** Gives all that the folder holds to the user as whom its programs run. */
    void handOver() {
        if (!asOwner.isEmpty()) {
            finish(launch(List.of("chown", "-R", "nobody", ".")));
        }
    }

    /** Runs a program to its end, and fails unless it succeeds. */
    void run(String... command) {
        finish(launch(asOwner(command)));
    }

    /** Starts a server, and returns once {@code ready} throws nothing. */
    Process start(Executable ready, String... command) {
        Process server = launch(asOwner(command));
        Eventually.passes(() -> {
            if (server.isAlive()) {
                ready.execute();
            }
        });
        if (!server.isAlive()) {
            throw failed();
        }
        return server;
    }

    /** Asks a server to stop, and waits until it has. */
    static void stop(Process server) {
        server.destroy();
        server.onExit().join();
    }

    /** The files that Maven fetched for a server, as a class path. */
    static String fetched(String server) {
        try (InputStream listing = requireNonNull(ServerFolder.class.getResourceAsStream(server + ".classpath"))) {
            return new String(listing.readAllBytes(), StandardCharsets.UTF_8).strip();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    static String ofJdk(String program) {
        return Path.of(System.getProperty("java.home"), "bin", program).toString();
    }

    private List<String> asOwner(String... command) {
        return Stream.concat(asOwner.stream(), Stream.of(command)).toList();
    }

    private Process launch(List<String> command) {
        try {
            Process process = new ProcessBuilder(command)
                    .directory(path.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(resolve("output.log").toFile())
                    .start();
            started.add(process);
            return process;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private void finish(Process process) {
        if (process.onExit().join().exitValue() != 0) {
            throw failed();
        }
    }

    private RuntimeException failed() {
        try {
            return new IllegalStateException("A program failed: " + Files.readString(resolve("output.log")));
        } catch (IOException failure) {
            return new UncheckedIOException(failure);
        }
    }

    private void remove() {
        beforeRemoval.run();
        for (Process process : started) {
            List<ProcessHandle> children =
                    process.isAlive() ? process.descendants().toList() : List.of();
            process.destroyForcibly().onExit().join();
            children.forEach(ProcessHandle::destroyForcibly);
        }
        try (Stream<Path> paths = Files.walk(path)) {
            for (Path each : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(each);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
