package pumphouse.benchmarks.server;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import pumphouse.benchmarks.BenchmarkFailure;

/** A server in a process of its own, which does not outlive this one. */
public final class Service implements AutoCloseable {
    static final String HOST = "127.0.0.1";

    /** Long enough for the launcher to build the program first. */
    private static final Duration LONGEST_START = Duration.ofMinutes(5);

    private final Process process;
    private final int port;
    private final Path output;
    private final Thread stopper;

    private Service(Process process, int port, Path output) {
        this.output = output;
        this.port = port;
        this.process = process;
        stopper = new Thread(process::destroyForcibly);
        Runtime.getRuntime().addShutdownHook(stopper);
    }

    public static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    /** Returns once {@code port} takes connections. What the process prints goes to {@code output}. */
    static Service start(String title, ProcessBuilder command, int port, Path output)
            throws IOException, InterruptedException {
        Service service = new Service(
                command.redirectErrorStream(true)
                        .redirectOutput(output.toFile())
                        .start(),
                port,
                output);
        long deadline = System.nanoTime() + LONGEST_START.toNanos();
        while (!isOpen(port)) {
            if (service.process.waitFor(10, TimeUnit.MILLISECONDS) || System.nanoTime() > deadline) {
                service.close();
                throw new BenchmarkFailure(title + " did not start:\n" + service.output());
            }
        }
        return service;
    }

    int port() {
        return port;
    }

    Endpoint endpoint() {
        return new Endpoint(port);
    }

    boolean isAlive() {
        return process.isAlive();
    }

    /** What it has printed. */
    String output() throws IOException {
        return Files.readString(output);
    }

    long pid() {
        return process.pid();
    }

    /** The time that all its threads have run, in the kernel too. */
    double processorSeconds() {
        return process.info()
                        .totalCpuDuration()
                        .orElseThrow(() -> new BenchmarkFailure("A server has ended"))
                        .toNanos()
                / 1e9;
    }

    /** Sends SIGKILL, and waits until the process has gone. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        Runtime.getRuntime().removeShutdownHook(stopper);
    }

    private static boolean isOpen(int port) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
        } catch (IOException refused) {
            return false;
        }
    }
}
