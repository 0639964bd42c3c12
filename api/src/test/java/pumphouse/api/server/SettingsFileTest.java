package pumphouse.api.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pumphouse.api.aws.Role;
import pumphouse.api.rest.Tiles;
import pumphouse.log.kafka.KafkaSettings;
import pumphouse.runtime.cluster.ClusterSettings;
import pumphouse.runtime.server.Allowances;
import pumphouse.store.StoreSettings;

class SettingsFileTest {
    private static final String SECRET = "0123456789abcdef";

    @TempDir
    Path folder;

    @Test
    void readsEverySettingWithPathsBesideTheFile() throws IOException {
        Settings settings = read("""
                host: localhost
                port: 8443
                pg_port: 5432
                data: state
                store: {url: "jdbc:postgresql:tables", reader_url: "jdbc:postgresql:tables?user=reader"}
                idle_timeout: 30 seconds
                tiles: {url: "https://{s}.tiles.example/{z}/{x}/{y}.png", attribution: Example}
                cluster:
                  name: prod
                  kafka: {servers: "a:9092,b:9092", properties: {ssl.key.password: "${WEB}"}}
                  flink:
                    url: http://flink:8081
                    checkpoints: s3://bucket/checkpoints
                    parallelism: 4
                    settings: {execution.checkpointing.interval: 5s}
                    runner: bin/submit
                allowed_hosts: [pump.example]
                tls: {certificate: cert.pem, key: key.pem}
                allow: {folders: [tables], variables: [REGION]}
                keys:
                  - name: web
                    secret: ${WEB}
                    role: write
                    streams: [clicks]
                    origins: [https://shop.example]
                """);

        assertThat(settings)
                .isEqualTo(new Settings(
                        folder.resolve("state"),
                        "localhost",
                        8443,
                        5432,
                        List.of(new Key("web", SECRET, Role.WRITE, Set.of("clicks"), Set.of("https://shop.example"))),
                        new Settings.Tls(folder.resolve("cert.pem"), folder.resolve("key.pem")),
                        Set.of("pump.example"),
                        new Allowances(List.of(folder.resolve("tables")), Set.of("REGION")),
                        Duration.ofSeconds(30),
                        settings.mostBufferedBytes(),
                        new StoreSettings("jdbc:postgresql:tables", "jdbc:postgresql:tables?user=reader"),
                        new Tiles("https://{s}.tiles.example/{z}/{x}/{y}.png", "Example"),
                        new ClusterSettings(
                                new KafkaSettings(
                                        Map.of("bootstrap.servers", "a:9092,b:9092", "ssl.key.password", SECRET),
                                        "prod"),
                                URI.create("http://flink:8081"),
                                URI.create("s3://bucket/checkpoints"),
                                4,
                                Map.of("execution.checkpointing.interval", "5s"),
                                folder.resolve("bin/submit"))));
        assertThat(settings.cluster().toString()).doesNotContain(SECRET);
        assertThat(read("# nothing\n")).isEqualTo(Settings.of(folder, 1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            prot: 1                                                               | 1:7: There is no setting prot. Did you mean port?
            port: 70000                                                           | 1:7: port must be a number from 0 to 65535.
            data: ${NOWHERE}                                                      | 1:7: data needs the environment variable NOWHERE
            idle_timeout: soon                                                    | 1:15: idle_timeout must be a length of time
            tls: {key: k}                                                         | 1:6: tls.certificate is missing.
            store: {url: db}                                                      | store.url must be a URL such as jdbc:postgresql:
            cluster: {kafka: {servers: "a:1"}}                                    | cluster needs the section store too
            allowed_hosts: a                                                      | 1:16: allowed_hosts must be a list
            keys: [{name: a, secret: 0123456789abcdef, role: boss}]               | 1:50: keys[0].role must be write, read or admin.
            keys: [{name: a, secret: 0123456789, role: read}]                     | 1:26: keys[0].secret must be at least 16
            keys: [{name: a, secret: 0123456789abcdef, role: read, streams: [s]}] | keys[0].streams is only for a key with the role write
            keys: [{name: a, secret: 0123456789abcdef, role: write, streams: []}] | keys[0].streams must not be empty
            keys: [{name: a, secret 0123456789abcdef}]                            | There is no setting of that name
            keys: [{secret: 0123456789abcdef                                      | This is not valid YAML
            """)
    void anErrorHasAPlaceAndNeverShowsASecret(String content, String message) {
        assertThatThrownBy(() -> read(content))
                .isInstanceOf(StartException.class)
                .hasMessageStartingWith(folder.resolve("server.yaml") + ":1:")
                .hasMessageContaining(message)
                .hasMessageNotContaining("0123456789");
    }

    @Test
    void theSettingsOfTheComposeFilesAreRead() {
        Map<String, String> secrets =
                Map.of("PUMPHOUSE_KEY", "0123456789abcdef", "STORE_PASSWORD", "a", "READER_PASSWORD", "b");
        Path deploy = Path.of(System.getProperty("pumphouse.root"), "deploy");

        assertThat(SettingsFile.read(deploy.resolve("one-machine/pumphouse.yaml"), Settings.of(folder, 0), secrets)
                        .keys())
                .hasSize(1);
        assertThat(SettingsFile.read(deploy.resolve("cluster/pumphouse.yaml"), Settings.of(folder, 0), secrets)
                        .cluster())
                .hasToString("Kafka at kafka:9092, Flink at http://jobmanager:8081");
    }

    private Settings read(String content) throws IOException {
        return SettingsFile.read(
                Files.writeString(folder.resolve("server.yaml"), content),
                Settings.of(folder, 1),
                Map.of("WEB", SECRET));
    }
}
