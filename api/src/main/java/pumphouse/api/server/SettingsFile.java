package pumphouse.api.server;

import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import pumphouse.api.aws.Role;
import pumphouse.api.rest.Tiles;
import pumphouse.connectors.Option;
import pumphouse.connectors.aws.AwsOptions;
import pumphouse.connectors.aws.StandIns;
import pumphouse.connectors.lambda.FunctionTarget;
import pumphouse.definitions.document.Documents;
import pumphouse.log.kafka.KafkaSettings;
import pumphouse.runtime.cluster.ClusterSettings;
import pumphouse.runtime.server.Allowances;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;
import pumphouse.sql.text.SqlText;
import pumphouse.store.StoreSettings;

/**
 * Reads a configuration file. Paths in it are relative to the file.
 *
 * <p>An error gives the place and the setting, but never quotes a value or a line, since either may hold a secret.
 */
public final class SettingsFile {
    private SettingsFile() {}

    /**
     * {@code defaults}, with what the file says in their place.
     *
     * @throws StartException if the file is wrong
     */
    public static Settings read(Path file, Settings defaults, Map<String, String> environment) {
        SqlText text;
        try {
            text = Documents.read(file, new Span(new SqlText(file.toString(), ""), 0, 0));
        } catch (SqlException unreadable) {
            throw new StartException(unreadable.diagnostic().message() + ".");
        }
        try {
            return settings(new Setting(file, environment, "", Documents.parse(text)), defaults);
        } catch (SqlException malformed) {
            throw new StartException(malformed.diagnostic().span() + ": This is not valid YAML. "
                    + malformed.diagnostic().hint());
        }
    }

    private static Settings settings(Setting top, Settings defaults) {
        top.withOnly(
                "host",
                "port",
                "pg_port",
                "data",
                "keys",
                "tls",
                "allowed_hosts",
                "idle_timeout",
                "allow",
                "lambdas",
                "firehose",
                "store",
                "tiles",
                "cluster");
        if (top.find("cluster").isPresent() && top.find("store").isEmpty()) {
            throw top.child("cluster")
                    .wrong("needs the section store too, since a cluster keeps its tables in PostgreSQL");
        }
        return new Settings(
                top.find("data").map(Setting::path).orElse(defaults.data()),
                top.find("host")
                        .map(host -> host.matching("\\S+", "an address or a host name"))
                        .orElse(defaults.host()),
                top.find("port").map(Setting::port).orElse(defaults.port()),
                top.find("pg_port").map(Setting::port).orElse(defaults.pgPort()),
                keys(top.list("keys")),
                top.find("tls")
                        .map(tls -> new Settings.Tls(
                                tls.withOnly("certificate", "key")
                                        .get("certificate")
                                        .path(),
                                tls.get("key").path()))
                        .orElse(null),
                top.texts("allowed_hosts", "[\\w.-]+|\\[[0-9A-Fa-f:.]+]", "a host name, with no scheme or port"),
                top.find("allow")
                        .map(SettingsFile::allowances)
                        .orElse(defaults.allowances())
                        .with(new StandIns(
                                lambdas(top.child("lambdas")),
                                top.find("firehose").map(SettingsFile::buckets).orElse(null))),
                top.find("idle_timeout").map(Setting::length).orElse(defaults.idleTimeout()),
                defaults.mostBufferedBytes(),
                top.find("store").map(SettingsFile::store).orElse(defaults.store()),
                top.find("tiles").map(SettingsFile::tiles).orElse(defaults.tiles()),
                top.find("cluster").map(SettingsFile::cluster).orElse(defaults.cluster()));
    }

    private static ClusterSettings cluster(Setting cluster) {
        Setting kafka = cluster.withOnly("name", "kafka", "flink").get("kafka").withOnly("servers", "properties");
        Setting flink = cluster.get("flink").withOnly("url", "checkpoints", "parallelism", "settings", "runner");
        Map<String, String> properties = new HashMap<>(kafka.child("properties").pairs());
        properties.put(
                "bootstrap.servers",
                kafka.get("servers")
                        .matching("[^\\s,]+:\\d+(, ?[^\\s,]+:\\d+)*", "HOST:PORT, or several with commas between"));
        return new ClusterSettings(
                new KafkaSettings(
                        properties,
                        cluster.find("name")
                                .map(name -> name.matching("[A-Za-z0-9]{1,32}", "up to 32 letters and digits"))
                                .orElse(KafkaSettings.DEFAULT_PREFIX)),
                URI.create(flink.get("url")
                        .matching(
                                "http://[A-Za-z0-9]+([.-]+[A-Za-z0-9]+)*:\\d{1,5}/?",
                                "a JobManager's address, such as http://flink:8081")),
                URI.create(flink.get("checkpoints")
                        .matching(
                                "file:///[\\w./-]+|(?!file:)[a-z][a-z0-9]*://[\\w.:@-]+(/[\\w./-]*)?",
                                "a URI such as file:///shared/checkpoints or s3://bucket/checkpoints")),
                flink.find("parallelism")
                        .map(tasks -> tasks.number(1, ClusterSettings.MOST_PARALLELISM))
                        .orElse(1),
                flink.child("settings").pairs(),
                flink.find("runner").map(Setting::path).orElseGet(ClusterSettings::defaultRunner));
    }

    private static Tiles tiles(Setting tiles) {
        return new Tiles(
                tiles.withOnly("url", "attribution")
                        .get("url")
                        .matching(Tiles.URL, "a URL with {z}, {x} and {y}, in quotes"),
                tiles.find("attribution")
                        .map(text -> text.matching(".*", "one line of text"))
                        .orElse(""));
    }

    private static StoreSettings store(Setting store) {
        Function<Setting, String> url = setting ->
                setting.matching("jdbc:postgresql:\\S+", "a URL such as jdbc:postgresql://HOST/DATABASE?user=NAME");
        String writer = url.apply(store.withOnly("url", "reader_url").get("url"));
        return new StoreSettings(writer, store.find("reader_url").map(url).orElse(writer));
    }

    private static Allowances allowances(Setting allow) {
        allow.withOnly("folders", "variables");
        return new Allowances(
                allow.list("folders").stream().map(Setting::path).toList(),
                allow.texts("variables", "\\w+", "the name of a variable"));
    }

    private static Map<String, String> lambdas(Setting lambdas) {
        return lambdas.entries().keySet().stream()
                .collect(Collectors.toMap(
                        name -> name,
                        name -> lambdas.child(name).of(FunctionTarget.TYPE).strip()));
    }

    private static StandIns.Buckets buckets(Setting firehose) {
        if (firehose.find("folder").isPresent()) {
            return new StandIns.Buckets(
                    firehose.withOnly("folder").get("folder").path(), Map.of());
        }
        firehose.withOnly(
                Stream.concat(Stream.of("folder"), AwsOptions.ALL.stream().map(Option::name))
                        .toArray(String[]::new));
        Map<String, String> options = new HashMap<>();
        AwsOptions.ALL.forEach(option ->
                firehose.find(option.name()).ifPresent(given -> options.put(option.name(), given.of(option.type()))));
        if (!options.containsKey("region") && !options.containsKey("endpoint")) {
            throw firehose.wrong("needs a folder, a region or an endpoint");
        }
        return new StandIns.Buckets(null, options);
    }

    private static List<Key> keys(List<Setting> entries) {
        List<Key> keys = new ArrayList<>();
        for (Setting entry : entries) {
            Key key = key(entry.withOnly("name", "secret", "role", "streams", "origins"));
            if (keys.stream()
                    .anyMatch(other ->
                            other.name().equals(key.name()) || other.secret().equals(key.secret()))) {
                throw entry.wrong("has the name or the secret of an earlier key");
            }
            keys.add(key);
        }
        return keys;
    }

    private static Key key(Setting entry) {
        Role role = Role.valueOf(entry.get("role")
                .matching("write|read|admin", "write, read or admin")
                .toUpperCase(Locale.ROOT));
        for (String limit : List.of("streams", "origins")) {
            if (entry.entries().containsKey(limit)
                    && (role != Role.WRITE || entry.list(limit).isEmpty())) {
                throw entry.child(limit)
                        .wrong(role != Role.WRITE ? "is only for a key with the role write" : "must not be empty");
            }
        }
        return new Key(
                entry.get("name")
                        .matching("[\\w.-]{1,128}", "up to 128 letters, digits, dots, hyphens and underscores"),
                entry.get("secret").matching("\\p{Graph}{16,}", "at least 16 ASCII characters, with no blanks"),
                role,
                entry.texts("streams", "[\\w.-]{1,128}", "the name of a stream"),
                entry.texts(
                        "origins",
                        "https?://[a-z0-9.-]+(:\\d+)?",
                        "an origin in lower case, such as https://shop.example.com, with no path"));
    }
}
