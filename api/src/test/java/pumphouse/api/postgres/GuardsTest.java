package pumphouse.api.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static pumphouse.api.postgres.WithShop.assertFails;
import static pumphouse.api.postgres.WithShop.query;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pumphouse.api.server.Server;
import pumphouse.api.server.Settings;
import pumphouse.api.server.SettingsFile;
import pumphouse.log.Transaction;
import pumphouse.runtime.warehouse.Warehouse;
import pumphouse.store.Store;
import pumphouse.store.query.Queries;

/** Who gets in, and what a client that misbehaves is told. */
class GuardsTest {
    private static final Duration LONG = Duration.ofMinutes(1);
    private static final Duration SHORT = Duration.ofMillis(100);

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    @TempDir
    Path folder;

    @AfterEach
    void closeAll() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    @Test
    void onlyAKeyThatMayReadIsAPassword() throws SQLException {
        int port = start(Settings.of(folder, 0).withKeys(Shop.KEYS))
                .postgresAddress()
                .getPort();
        String url = "jdbc:postgresql://127.0.0.1:" + port;

        assertFails("28P01", () -> Shop.connect(port, "not-the-secret-of-any-key", ""));
        assertFails("28000", () -> Shop.connect(port, Shop.WRITER, ""));
        assertFails("28000", () -> DriverManager.getConnection(url + "/pumphouse", "postgres", Shop.ADMIN));
        assertFails("3D000", () -> DriverManager.getConnection(url + "/postgres", "pumphouse", Shop.ADMIN));
        Connection admin = kept(Shop.connect(port, Shop.ADMIN, ""));
        assertThat(admin.createStatement().execute("CREATE EXTERNAL SCHEMA kds FROM KINESIS IAM_ROLE default"))
                .isFalse();
    }

    @Test
    void withACertificateOnlyTlsIsSpoken() throws IOException, SQLException {
        String make = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test"
                + " -addext subjectAltName=IP:127.0.0.1";
        Process openssl = new ProcessBuilder(make.split(" ", -1))
                .directory(folder.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        assertThat(openssl.onExit().join().exitValue()).isZero();
        Path file = Files.writeString(folder.resolve("server.yaml"), "tls: {certificate: cert.pem, key: key.pem}");
        Settings settings = SettingsFile.read(file, Settings.of(folder.resolve("data"), 0), Map.of());
        int port = start(settings.withKeys(Shop.KEYS)).postgresAddress().getPort();

        assertFails("28000", () -> Shop.connect(port, Shop.READER, "sslmode=disable"));
        Connection secure =
                kept(Shop.connect(port, Shop.READER, "sslmode=verify-full&sslrootcert=" + folder.resolve("cert.pem")));
        assertThat(query(secure, "SHOW server_encoding")).containsExactly("UTF8");
    }

    @Test
    void aStatementThatCannotReadWhatIsStoredFailsAndTheSessionGoesOn() throws SQLException {
        Server server = start(Settings.of(folder, 0));
        Connection client = kept(Shop.connect(server.postgresAddress().getPort(), "", "sslmode=disable"));
        server.log()
                .commit(new Transaction().put("warehouse/schema/damaged", new byte[] {'{'}))
                .join();

        assertFails(
                "XX000",
                () -> client.createStatement().execute("CREATE EXTERNAL SCHEMA kds FROM KINESIS IAM_ROLE default"));
        assertThat(query(client, "SHOW server_encoding")).containsExactly("UTF8");
    }

    @Test
    void aPortInUseIsNamed() {
        int port =
                start(Settings.of(folder.resolve("one"), 0)).postgresAddress().getPort();
        Path other = folder.resolve("other");

        assertThatThrownBy(() -> start(Settings.of(other, 0).withPlace(other, "127.0.0.1", 0, port)))
                .hasMessageContaining("127.0.0.1:" + port)
                .hasMessageContaining("--pg-port");
    }

    @Test
    void aFullServerSaysSo() throws IOException, SQLException {
        int port = open(2, LONG, LONG);
        kept(Shop.connect(port, "", "sslmode=disable"));
        kept(Shop.connect(port, "", "sslmode=disable"));

        assertFails("53300", () -> Shop.connect(port, "", "sslmode=disable"));
    }

    @Test
    void aClientThatDoesNotAuthenticateIsDropped() throws IOException {
        assertThat(kept(new Raw(open(2, SHORT, LONG))).replies()).isEmpty();
    }

    @Test
    void aClientThatStopsReadingHoldsBackItsQueryAndIsDropped() throws IOException {
        int port = open(1, LONG, SHORT);
        Raw stalled = kept(new Raw(port)).start();
        stalled.send('Q', "SELECT repeat('x', 1000) FROM range(100000000000)");

        String admission;
        do {
            try (Raw next = new Raw(port)) {
                admission = next.opening(3 << 16, "user", "pumphouse", "").replies();
            }
        } while (!admission.endsWith("Z"));
        assertThat(stalled.replies()).startsWith("T D").doesNotContain("C");
    }

    @Test
    void oversizedAndForeignMessagesEndTheConnection() throws IOException {
        int port = open(5, LONG, LONG);

        assertThat(kept(new Raw(port))
                        .write("GET / HTTP/1.1\r\n".getBytes(StandardCharsets.US_ASCII))
                        .replies())
                .isEqualTo("54000");
        assertThat(kept(new Raw(port)).opening(2 << 16, "").replies()).isEqualTo("0A000");
        assertThat(kept(new Raw(port))
                        .start()
                        .write(new byte[] {'Q', 127, 0, 0, 0})
                        .replies())
                .isEqualTo("54000");
        assertThat(kept(new Raw(port)).start().send('?').replies()).isEqualTo("08P01");
        assertThat(kept(new Raw(port))
                        .opening(3 << 16 | 2, "user", "pumphouse", "")
                        .replies())
                .startsWith("v R K S")
                .endsWith("Z");
    }

    @Test
    void theExtendedProtocolSuspendsPortalsAndRecoversAtSync() throws IOException {
        Raw client = kept(new Raw(open(1, LONG, LONG))).start();
        short none = 0;
        client.send('P', "three", "SELECT * FROM range(3)", none).send('B', "", "three", none, none, none);
        assertThat(client.send('E', "", 2).send('E', "", 2).send('S').replies()).isEqualTo("1 2 D D s D C Z");

        assertThat(client.send('E', "", 0).send('Q', "SELECT 1").send('S').replies())
                .isEqualTo("34000 Z");
        assertThat(client.send('P', "three", "SELECT 1", none).send('S').replies())
                .isEqualTo("42P05 Z");
        assertThat(client.send('P', "", "SELECT 1; SELECT 2", none).send('S').replies())
                .isEqualTo("42601 Z");
        assertThat(client.send('B', "", "three", none, (short) 9).send('S').replies())
                .isEqualTo("08P01 Z");
        assertThat(client.send('B', "").send('S').replies()).isEqualTo("08P01 Z");
        assertThat(client.send('Q', "SELECT 'open").replies()).isEqualTo("42601 Z");
        assertThat(client.send('Q', new byte[] {-1, 0}).replies()).isEqualTo("22021 Z");
        client.send('P', "", "SELECT $1", (short) 1, 23);
        assertThat(client.send('B', "", "", (short) 1, (short) 1, (short) 1, 1, new byte[1], none)
                        .send('S')
                        .replies())
                .isEqualTo("1 22P03 Z");
        client.send('D', "Sthree").send('C', "Sthree").send('D', "Sthree");
        assertThat(client.send('S').replies()).isEqualTo("t T 3 26000 Z");
    }

    private Server start(Settings settings) {
        return kept(Server.start(settings, InstantSource.system()));
    }

    /** A port with no keys, and limits of its own. */
    private int open(int connections, Duration timeToAuthenticate, Duration patience) throws IOException {
        Server server = start(Settings.of(folder.resolve("data"), 0));
        return kept(new PostgresPort(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                        new PostgresPort.Rules(Map.of(), null, connections, timeToAuthenticate, patience),
                        kept(new Queries(kept(new Store(folder.resolve("store"), null)))),
                        new Warehouse(server.log(), server.applications())))
                .port();
    }

    private <T extends AutoCloseable> T kept(T resource) {
        opened.push(resource);
        return resource;
    }
}
