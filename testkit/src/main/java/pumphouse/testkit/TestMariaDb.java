package pumphouse.testkit;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Debian's MariaDB. */
public final class TestMariaDb implements TestDatabase {
    private static final String SERVER = "/usr/sbin/mariadbd";
    private static @Nullable TestMariaDb shared;

    private final ServerFolder folder = new ServerFolder("mariadb", true);
    private final int port = Ports.free();
    private final String settings;
    private @Nullable Process process;
    private int databases;

    private TestMariaDb() {
        settings = "--defaults-file="
                + folder.write(
                        "my.cnf", """
                        [mariadbd]
                        bind-address=127.0.0.1
                        port=%d
                        datadir=%s
                        socket=socket
                        skip-name-resolve
                        innodb-log-file-size=8M
                        innodb-flush-log-at-trx-commit=2
                        ssl-cert=%3$s
                        ssl-key=%3$s
                        """.formatted(port, folder.resolve("data"), folder.copy(TestCertificate.withKey())));
        folder.run("mariadb-install-db", settings, "--auth-root-authentication-method=normal", "--skip-test-db");
        start();
        administer("GRANT ALL ON *.* TO %s@'127.0.0.1' IDENTIFIED BY '%s'".formatted(USER, PASSWORD));
    }

    /** The server of this JVM, running. */
    public static synchronized TestMariaDb shared() {
        if (shared == null) {
            assumeTrue(Files.exists(Path.of(SERVER)), "MariaDB is not installed");
            shared = new TestMariaDb();
        }
        shared.start();
        return shared;
    }

    @Override
    public synchronized String newDatabase() {
        databases++;
        administer("CREATE DATABASE test" + databases);
        return url("test" + databases);
    }

    @Override
    public synchronized void start() {
        if (process == null) {
            process = folder.start(() -> administer("SELECT 1"), SERVER, settings);
        }
    }

    @Override
    public synchronized void stop() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
            process = null;
        }
    }

    private void administer(String sql) {
        TestDatabase.run(url(""), "root", "", sql);
    }

    private String url(String database) {
        return "jdbc:mariadb://127.0.0.1:" + port + "/" + database;
    }
}
