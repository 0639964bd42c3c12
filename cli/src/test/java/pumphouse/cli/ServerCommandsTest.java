package pumphouse.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import pumphouse.api.server.Server;
import pumphouse.api.server.Settings;
import pumphouse.api.server.SettingsFile;
import pumphouse.log.StreamInfo;

class ServerCommandsTest extends WithServer {
    private static final Path JAVA_TOOLS = Path.of(System.getProperty("java.home"), "bin");
    private static final String SQL = """
            CREATE SOURCE visits (id INTEGER);
            CREATE REFERENCE TABLE places (id INTEGER, town VARCHAR) WITH (path = 'places.csv');
            CREATE STREAM towns (town VARCHAR);
            CREATE STREAM counted (visits BIGINT);
            CREATE PUMP naming AS INSERT INTO towns SELECT STREAM town FROM visits JOIN places ON visits.id = places.id;
            CREATE PUMP counting AS INSERT INTO counted SELECT STREAM COUNT(*) OVER (ROWS UNBOUNDED PRECEDING) FROM visits;
            """;

    private Path application;

    @BeforeEach
    void writeApplication() throws IOException {
        file("places.csv", "id,town\n1,Ghent\n");
        application = file("app.sql", SQL);
    }

    @Test
    void deployUploadsTablesAndTellsWhatWasKept() throws IOException {
        command("deploy", application)
                .exits(0)
                .prints("app was created", "  reads: visits", "  writes: app.TOWNS, app.COUNTED, app.error_stream");
        visit();
        assertThat(command("deploy", application).exits(0).out()).startsWith("app is unchanged");
        Path changed = file("changed.sql", SQL.replace("COUNT(*)", "10 * COUNT(*)"));
        command("deploy", changed, "--name", "app", "--dry-run")
                .exits(0)
                .prints("app would be updated", "  state kept: NAMING", "  state rebuilt: COUNTING");
        Path large = file("large.csv", "id,town\n1,Liège\n" + "2,Elsewhere\n".repeat(100_000));
        assertThat(command("deploy", changed, "--name", "app", "--reference", large)
                        .exits(0)
                        .out())
                .contains("warmed from: 2");
        visit();

        output("app.towns").prints("{\"TOWN\":\"Ghent\"}", "{\"TOWN\":\"Liège\"}");
        output("app.counted").prints("{\"VISITS\":1}", "{\"VISITS\":20}");
        command("deploy", file("wrong.sql", SQL.replace("STREAM town FROM", "STREAM twon FROM")))
                .exits(1)
                .tells("wrong.sql:5:", "UNKNOWN_COLUMN", "^^^^");
    }

    @Test
    void aTemplateCreatesItsStreams() throws IOException {
        command("deploy", file("stack.yaml", """
                Parameters:
                  Shards: {Type: Number}
                Resources:
                  In:
                    Type: AWS::Kinesis::Stream
                    Properties: {Name: ticks, ShardCount: !Ref Shards, RetentionPeriodHours: 48}
                  Archive:
                    Type: AWS::KinesisFirehose::DeliveryStream
                  Ticker:
                    Type: AWS::KinesisAnalytics::Application
                    Properties:
                      ApplicationCode: CREATE STREAM o (n INTEGER); CREATE PUMP p AS INSERT INTO o SELECT STREAM n FROM S_001;
                      Inputs:
                        - NamePrefix: S
                          KinesisStreamsInput: {ResourceARN: !GetAtt In.Arn}
                          InputSchema:
                            RecordFormat: {RecordFormatType: JSON}
                            RecordColumns: [{Name: n, SqlType: INTEGER, Mapping: $.n}]
                """), "--parameter", "Shards=3").exits(0);

        StreamInfo ticks = server.log().stream("ticks").orElseThrow();
        assertThat(ticks.openShards()).hasSize(3);
        assertThat(ticks.retention()).hasHours(48);
        assertThat(server.log().stream("Archive")).isPresent();
        commandWithInput("n,other\n7,x\n", "put", "ticks").exits(0);
        output("Ticker.O").prints("{\"N\":7}");
    }

    @Test
    void anApplicationIsStoppedMovedStartedAndDropped() {
        command("deploy", application).exits(0);
        command("stop", "app").exits(0);
        visit();
        assertThat(command("status").exits(0).out())
                .containsPattern("app +STOPPED")
                .containsPattern("visits +1 +168 h");
        command("seek", "app", "whenever").exits(2);
        command("seek", "app", "latest").exits(0);
        assertThat(command("start", "app", "--state-limit", "plenty").err()).contains("such as 500MB");
        command("start", "app", "--state-limit", "2 GB").exits(0);
        visit();

        output("app.counted").prints("{\"VISITS\":1}");
        assertThat(command("status", "app").exits(0).out()).containsPattern("COUNTING +1 +1 +0");
        command("replay", "app").exits(0).prints("app was given 0 rows again");
        command("drop", "app").exits(0);
        command("status", "app").exits(1).tells("There is no application called app");
    }

    @Test
    void aBackupOfARunningServerIsServedWithItsState() {
        command("deploy", application).exits(0);
        visit();
        Path copy = folder.resolve("copy");
        command("backup", copy).exits(0);
        command("backup", copy).exits(2).tells("not an empty folder");
        visit();

        server.close();
        command("status").exits(1).tells("No server is running at " + server.address());
        server = Server.start(copy, InstantSource.system());
        visit();
        output("app.counted").prints("{\"VISITS\":1}", "{\"VISITS\":2}");
    }

    @Test
    void tlsAndKeysComeFromTheConfiguration() throws Exception {
        Path certificate = writeCertificate();
        Path config = file("server.yaml", """
                tls: {certificate: cert.pem, key: key.pem}
                keys: [{name: viewer, role: read, secret: 0123456789abcdef}]
                """);
        server.close();
        server = Server.start(
                SettingsFile.read(config, Settings.of(folder.resolve("data"), 0), Map.of()), InstantSource.system());

        assertThat(server.address()).hasScheme("https");
        assertThat(command("status").err()).contains("TLS with", "--ca");
        command("status", "--ca", certificate).exits(1).tells("needs a key");
        command("status", "--ca", certificate, "--key", "0123456789abcdef").exits(0);
        command("stop", "app", "--ca", certificate, "--key", "0123456789abcdef")
                .exits(1)
                .tells("viewer lacks the role admin");
    }

    @Test
    void serveExplainsWhyItCannotStart() throws IOException {
        Path later = Files.createDirectory(folder.resolve("later"));
        Files.writeString(later.resolve("FORMAT"), "pumphouse data folder, format 99\n");

        Invocation.of("serve", "--port", 0, "--data", folder.resolve("data"))
                .exits(1)
                .tells("in use by another server");
        Invocation.of("serve", "--port", 0, "--data", later).exits(1).tells("format 99");
        Invocation.of("serve", "--port", server.address().getPort(), "--data", folder.resolve("new"))
                .exits(1)
                .tells("choose another with --port");
        Invocation.of("serve", "--config", file("bad.yaml", "port: high\n"))
                .exits(1)
                .tells("bad.yaml:1:7: port must be");
    }

    @Test
    void serveKeepsStateAcrossSigtermAndLeavesNoTemporaryFiles() throws Exception {
        Path temporary = Files.createDirectory(folder.resolve("temporary"));
        for (int round = 1; round <= 2; round++) {
            Process process = new ProcessBuilder(
                            JAVA_TOOLS.resolve("java").toString(),
                            "-XX:TieredStopAtLevel=1",
                            "-Djava.io.tmpdir=" + temporary,
                            "-cp",
                            System.getProperty("java.class.path"),
                            Main.class.getName(),
                            "serve",
                            application.toString(),
                            "--port",
                            "0",
                            "--data",
                            folder.resolve("served").toString())
                    .redirectErrorStream(true)
                    .start();
            try (BufferedReader lines = process.inputReader(StandardCharsets.UTF_8)) {
                assertThat(lines.readLine()).isEqualTo(round == 1 ? "app was created" : "app is unchanged");
                String address = lines.lines()
                        .filter(line -> line.contains("serving at"))
                        .findFirst()
                        .orElseThrow()
                        .replaceFirst(".* ", "");
                Invocation.withInput("{\"id\":1}", "put", "visits", "--server", address)
                        .exits(0);
                assertThat(Invocation.of("tail", "app.counted", "--from", "earliest", "-n", round, "--server", address)
                                .out())
                        .endsWith("{\"VISITS\":" + round + "}\n");
                // A query makes DuckDB unpack its library.
                Invocation.of("sql", "SELECT 1", "--server", address).exits(0);
                process.toHandle().destroy();
                assertThat(process.waitFor()).isZero();
                assertThat(lines.lines()).isEmpty();
            } finally {
                process.destroyForcibly();
            }
        }
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void storedRowsAreLostOnlyWithDiscard() throws IOException {
        String view = "CREATE SOURCE visits (id INTEGER); CREATE MATERIALIZED VIEW %s AS SELECT COUNT(*) FROM visits;";
        command("deploy", file("app.sql", view.formatted("first_total"))).exits(0);
        visit();
        file("app.sql", view.formatted("second_total"));

        assertThat(command("deploy", application).err()).contains("first_total would be removed", "--discard");
        assertThat(command("deploy", application, "--discard").exits(0).out()).contains("state rebuilt: second_total");
        assertThat(command("status", "app").out()).contains("tables, with a lag of 0.0 s: second_total");
        assertThat(command("drop", "app").err()).contains("second_total would be removed", "--discard");
        command("drop", "app", "--discard").exits(0).prints("app is dropped");
    }

    @Test
    void everyCommandHasHelpWithAnExample() {
        for (String name : List.of(
                "serve", "deploy", "status", "put", "tail", "start", "stop", "drop", "seek", "replay", "backup")) {
            assertThat(Invocation.of("--help").out()).contains("\n  " + name + " ");
            assertThat(Invocation.of(name, "--help").exits(0).out())
                    .containsPattern("(?s)Examples?:\n.*pumphouse " + name);
        }
    }

    private void visit() {
        commandWithInput("{\"id\":1}", "put", "visits").exits(0);
        server.applications().caughtUp("app").join();
    }

    private Path writeCertificate() throws IOException, InterruptedException, GeneralSecurityException {
        Path store = folder.resolve("store.p12");
        List<String> keytool =
                new ArrayList<>(List.of(JAVA_TOOLS.resolve("keytool").toString(), "-keystore", store.toString()));
        keytool.addAll(
                List.of("-genkeypair -alias own -keyalg RSA -dname CN=test -ext san=ip:127.0.0.1 -storepass password"
                        .split(" ")));
        assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
        KeyStore keys = KeyStore.getInstance(store.toFile(), "password".toCharArray());
        file(
                "key.pem",
                pem("PRIVATE KEY", keys.getKey("own", "password".toCharArray()).getEncoded()));
        return file("cert.pem", pem("CERTIFICATE", keys.getCertificate("own").getEncoded()));
    }

    private static String pem(String label, byte[] content) {
        return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
                .formatted(label, Base64.getMimeEncoder().encodeToString(content));
    }
}
