package pumphouse.testkit;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Debian's PostgreSQL. Three roles need no password: the superuser {@code admin}, {@code writer}, which owns each new
 * database, and {@code reader}.
 */
public final class TestPostgres implements TestDatabase {
    private static final Path INSTALLED = Path.of("/usr/lib/postgresql");
    private static @Nullable TestPostgres shared;

    private final ServerFolder folder = new ServerFolder("postgres", true);
    private final int port = Ports.free();
    private final Path programs;
    private boolean running;
    private int databases;

    private TestPostgres(Path programs) {
        this.programs = programs;
        folder.run(
                programs.resolve("initdb").toString(),
                "--username=admin",
                "--encoding=UTF8",
                "--no-locale",
                "--no-sync",
                "data");
        folder.write(
                "data/pg_hba.conf",
                "host all %s 127.0.0.1/32 scram-sha-256\nhost all all 127.0.0.1/32 trust\n".formatted(USER));
        folder.write("data/postgresql.conf", """
                listen_addresses = '127.0.0.1'
                port = %d
                unix_socket_directories = ''
                fsync = off
                ssl = on
                ssl_cert_file = '%2$s'
                ssl_key_file = '%2$s'
                """.formatted(port, folder.copy(TestCertificate.withKey())));
        folder.beforeRemoval(this::stop);
        start();
        administer(
                "CREATE ROLE writer LOGIN; CREATE ROLE reader LOGIN; CREATE ROLE %s LOGIN PASSWORD '%s' IN ROLE writer"
                        .formatted(USER, PASSWORD));
    }

    /** The server of this JVM, running. */
    public static synchronized TestPostgres shared() {
        if (shared == null) {
            shared = new TestPostgres(programs());
        }
        shared.start();
        return shared;
    }

    @Override
    public synchronized String newDatabase() {
        databases++;
        administer("CREATE DATABASE test" + databases + " OWNER writer");
        return url("test" + databases);
    }

    @Override
    public synchronized void start() {
        if (!running) {
            folder.run(programs.resolve("pg_ctl").toString(), "start", "--pgdata=data", "--log=log", "--wait");
            running = true;
        }
    }

    @Override
    public synchronized void stop() {
        if (running) {
            folder.run(programs.resolve("pg_ctl").toString(), "stop", "--pgdata=data", "--mode=immediate", "--wait");
            running = false;
        }
    }

    /** Runs statements as the superuser. */
    public void administer(String sql) {
        TestDatabase.run(url("postgres"), "admin", "", sql);
    }

    private String url(String database) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/" + database;
    }

    private static Path programs() {
        assumeTrue(Files.isDirectory(INSTALLED), "PostgreSQL is not installed");
        try (Stream<Path> versions = Files.list(INSTALLED)) {
            Optional<Path> programs = versions.map(version -> version.resolve("bin"))
                    .filter(bin -> Files.exists(bin.resolve("initdb")))
                    .max(Comparator.naturalOrder());
            assumeTrue(programs.isPresent(), "PostgreSQL's server is not installed");
            return programs.get();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
