package pumphouse.benchmarks.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import pumphouse.benchmarks.BenchmarkFailure;
import pumphouse.benchmarks.Workspace;

/** Debian's PostgreSQL on loopback, with its default settings. It does not outlive this process. */
final class Postgres implements AutoCloseable {
    private static final Path INSTALLED = Path.of("/usr/lib/postgresql");
    /** PostgreSQL will not run as root. */
    private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");

    private final Path programs = newestPrograms();
    private final int port = Service.freePort();
    private final Path folder;
    private final Thread stopper = new Thread(this::stop);

    Postgres(Workspace workspace) throws IOException, InterruptedException {
        folder = workspace.file("");
        if (IS_ROOT) {
            Tools.run("chown", "nobody", folder.toString());
        }
        run("initdb", "--username=benchmark", "--auth=trust", "--no-locale", "--no-sync", "data");
        run("pg_ctl", "start", "--pgdata=data", "--log=log", "-o", "-h " + Service.HOST + " -p " + port + " -k ''");
        Runtime.getRuntime().addShutdownHook(stopper);
    }

    Connection connect() throws SQLException {
        return DriverManager.getConnection(
                "jdbc:postgresql://" + Service.HOST + ":" + port + "/postgres?user=benchmark");
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(stopper);
        stop();
    }

    private void stop() {
        try {
            run("pg_ctl", "stop", "--pgdata=data", "--mode=immediate");
        } catch (IOException | InterruptedException failure) {
            throw new BenchmarkFailure("PostgreSQL did not stop: " + failure);
        }
    }

    private void run(String program, String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("env", "--chdir=" + folder));
        if (IS_ROOT) {
            command.addAll(List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"));
        }
        command.add(programs.resolve(program).toString());
        command.addAll(List.of(arguments));
        Tools.run(command.toArray(String[]::new));
    }

    private static Path newestPrograms() throws IOException {
        try (Stream<Path> versions = Files.exists(INSTALLED) ? Files.list(INSTALLED) : Stream.of()) {
            return versions.map(version -> version.resolve("bin"))
                    .filter(bin -> Files.exists(bin.resolve("initdb")))
                    .max(Comparator.naturalOrder())
                    .orElseThrow(() -> new BenchmarkFailure("This workload needs Debian's package postgresql"));
        }
    }
}
