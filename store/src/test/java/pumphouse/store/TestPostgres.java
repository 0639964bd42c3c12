package pumphouse.store;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Debian's PostgreSQL on loopback, started at its first use and removed when the tests end. A test is skipped without it. */
public final class TestPostgres {
    private static final Path INSTALLED = Path.of("/usr/lib/postgresql");
    private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");
    private static TestPostgres running;

    private final Path programs;
    private final Path folder;
    private final int port;
    private int databases;

    private TestPostgres(Path programs) throws IOException, SQLException {
        this.programs = programs;
        folder = Files.createTempDirectory("pumphouse-postgres");
        if (IS_ROOT) {
            Files.setOwner(
                    folder,
                    folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
        }
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        run("initdb", "--username=admin", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync", "data");
        String options = "-h 127.0.0.1 -p " + port + " -c unix_socket_directories= -c fsync=off";
        run("pg_ctl", "start", "--pgdata=data", "--log=log", "--wait", "-o", options);
        Runtime.getRuntime().addShutdownHook(new Thread(this::remove));
        administer("CREATE ROLE writer LOGIN; CREATE ROLE reader LOGIN");
    }

    /** An empty database, owned by the role {@code writer}, with {@code reader} for queries. */
    public static synchronized StoreSettings newDatabase() {
        try {
            if (running == null) {
                assumeTrue(Files.isDirectory(INSTALLED), "PostgreSQL is not installed");
                try (Stream<Path> versions = Files.list(INSTALLED)) {
                    Optional<Path> programs = versions.map(version -> version.resolve("bin"))
                            .filter(bin -> Files.exists(bin.resolve("initdb")))
                            .max(Comparator.naturalOrder());
                    assumeTrue(programs.isPresent(), "PostgreSQL's server is not installed");
                    running = new TestPostgres(programs.get());
                }
            }
            String name = "store" + ++running.databases;
            running.administer("CREATE DATABASE " + name + " OWNER writer");
            return new StoreSettings(running.url(name, "writer"), running.url(name, "reader"));
        } catch (IOException | SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }

    /** What a {@link Store} of that dialect is made with: a new database, or null for DuckDB. */
    public static StoreSettings settingsFor(Dialect dialect) {
        return dialect == Dialect.DUCKDB ? null : newDatabase();
    }

    /** Runs statements as the superuser, {@code admin}. */
    public static synchronized void asAdministrator(String sql) throws SQLException {
        running.administer(sql);
    }

    private void administer(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url("postgres", "admin"))) {
            Jdbc.run(connection, sql);
        }
    }

    private String url(String database, String role) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/" + database + "?user=" + role;
    }

    /** PostgreSQL will not run as root. */
    private void run(String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(
                IS_ROOT ? List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups") : List.of());
        command.add(programs.resolve(program).toString());
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(program + " failed: " + output);
        }
    }

    private void remove() {
        try {
            run("pg_ctl", "stop", "--pgdata=data", "--mode=immediate", "--wait");
            try (Stream<Path> paths = Files.walk(folder)) {
                for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(path);
                }
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
