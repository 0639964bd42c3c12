package pumphouse.connectors.kafka;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import pumphouse.connectors.Option;
import pumphouse.connectors.OptionType;
import pumphouse.connectors.Settings;

/**
 * How to reach a topic. The client's own properties cannot be set: some of them name classes to load, files to read or
 * URLs to fetch.
 */
final class KafkaOptions {
    static final Option<List<String>> BROKERS = Option.required(
            "brokers",
            OptionType.LIST.where(
                    "host:port, or several with commas",
                    all -> all.stream().allMatch(broker -> broker.matches("([\\w.-]+|\\[[\\p{XDigit}:.]+]):\\d{1,5}"))),
            "Brokers that tell of the others.");

    static final Option<String> TOPIC = Option.required(
            "topic",
            OptionType.matching("up to 249 letters, digits, dots, hyphens and underscores", "[\\w.-]{1,249}"),
            "The topic, which must exist.");

    static final Option<String> USER = Option.optional("user", OptionType.TEXT, "Signs in with SASL.");

    static final Option<String> PASSWORD = Option.optional("password", OptionType.TEXT, "That user's password.")
            .asSecret();

    static final Option<String> SASL = Option.withDefault(
            "sasl", OptionType.choice("PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"), "PLAIN", "How the user signs in.");

    static final Option<Boolean> TLS =
            Option.optional("tls", OptionType.FLAG, "On by default if there is a `user`, a `ca_file` or a `key_file`.");

    static final Option<String> CA_FILE =
            Option.optional("ca_file", OptionType.PATH, "Certificates to trust in place of the system's, in PEM.");

    static final Option<String> KEY_FILE = Option.optional(
            "key_file",
            OptionType.PATH,
            "The client's private key (PKCS #8, not encrypted) and then its certificates, in PEM.");

    static final Option<Duration> TIMEOUT = Option.withDefault(
            "timeout",
            OptionType.INTERVAL.where(
                    "from 1 second to 5 minutes", time -> time.toSeconds() >= 1 && time.toMillis() <= 300_000),
            "30 seconds",
            "How long to wait for Kafka before the status shows a failure.");

    static final List<Option<?>> ALL = List.of(BROKERS, TOPIC, USER, PASSWORD, SASL, TLS, CA_FILE, KEY_FILE, TIMEOUT);

    private KafkaOptions() {}

    static void check(Settings settings) {
        settings.checkNeeds(USER, PASSWORD);
        settings.checkNeeds(PASSWORD, USER);
        settings.checkNeeds(SASL, USER);
        if ((settings.states(CA_FILE) || settings.states(KEY_FILE)) && !usesTls(settings)) {
            throw settings.invalid(TLS, "Certificates are of no use without TLS", "Remove this option, or them.");
        }
    }

    /** The properties that every kind of client takes. */
    static Map<String, Object> clientProperties(Settings settings) {
        int timeout = (int) settings.get(TIMEOUT).toMillis();
        Map<String, Object> properties = new HashMap<>(Map.of(
                "bootstrap.servers",
                settings.get(BROKERS),
                "client.id",
                "pumphouse",
                "request.timeout.ms",
                timeout,
                "default.api.timeout.ms",
                timeout,
                "metric.reporters",
                List.of(),
                "enable.metrics.push",
                false));
        if (settings.states(USER)) {
            properties.put("security.protocol", usesTls(settings) ? "SASL_SSL" : "SASL_PLAINTEXT");
            properties.put("sasl.mechanism", settings.get(SASL));
            properties.put("sasl.jaas.config", login(settings));
        } else if (usesTls(settings)) {
            properties.put("security.protocol", "SSL");
        }
        Map.of("ssl.truststore", CA_FILE, "ssl.keystore", KEY_FILE).forEach((store, file) -> {
            if (settings.states(file)) {
                properties.put(store + ".type", "PEM");
                properties.put(store + ".location", settings.path(file).toString());
            }
        });
        return properties;
    }

    private static boolean usesTls(Settings settings) {
        return settings.find(TLS).orElse(Stream.of(USER, CA_FILE, KEY_FILE).anyMatch(settings::states));
    }

    private static String login(Settings settings) {
        return "org.apache.kafka.common.security.%s required username=%s password=%s;"
                .formatted(
                        settings.get(SASL).equals("PLAIN") ? "plain.PlainLoginModule" : "scram.ScramLoginModule",
                        quoted(settings.get(USER)),
                        quoted(settings.get(PASSWORD)));
    }

    /** As the StreamTokenizer of Kafka's JAAS parser reads a string. Unescaped, the text could name another module. */
    private static String quoted(String text) {
        return '"'
                + text.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                + '"';
    }
}
