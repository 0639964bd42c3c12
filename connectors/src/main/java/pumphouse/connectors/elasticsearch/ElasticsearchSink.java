package pumphouse.connectors.elasticsearch;

import java.io.IOException;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import pumphouse.connectors.Batching;
import pumphouse.connectors.Cargo;
import pumphouse.connectors.Destination;
import pumphouse.connectors.Option;
import pumphouse.connectors.OptionType;
import pumphouse.connectors.Settings;
import pumphouse.connectors.SinkConnector;

/** The sink {@code elasticsearch}. */
public final class ElasticsearchSink implements SinkConnector {
    static final Option<URI> URL = Option.required(
                    "url",
                    OptionType.URL.where(
                            "an http or https URL with no query",
                            url -> url.getRawQuery() == null && url.getRawFragment() == null),
                    "A node, or a proxy before the cluster.")
            .asSecret();

    static final Option<String> INDEX = Option.required(
            "index",
            OptionType.matching(
                    "an index's name, in lower case", "(?![-_+]|\\.\\.?$)[^\\p{Lu}\\p{Cc}\\\\/*?\"<>| ,#:]{1,255}"),
            "An index or an alias. It is created if it is absent.");

    static final Option<List<String>> KEY = Option.optional(
            "key",
            OptionType.LIST,
            "The columns whose values make a document's id, so that a row replaces an earlier one. The default is the key of"
                    + " a table or view; with none, each row is a document.");

    static final Option<String> USER = Option.optional("user", OptionType.TEXT, "For basic authentication.");

    static final Option<String> PASSWORD = Option.optional("password", OptionType.TEXT, "That user's password.")
            .asSecret();

    static final Option<String> API_KEY = Option.optional(
                    "api_key", OptionType.matching("an encoded API key", "[A-Za-z0-9+/=_-]+"), "In place of a user.")
            .asSecret();

    static final Option<String> CA_FILE =
            Option.optional("ca_file", OptionType.PATH, "Certificates to trust in place of the system's, in PEM.");

    static final Option<Duration> TIMEOUT = Option.withDefault(
            "timeout", OptionType.INTERVAL, "90 seconds", "For one request, to the answer's last byte.");

    @Override
    public String name() {
        return "elasticsearch";
    }

    @Override
    public List<Option<?>> options() {
        return List.of(URL, INDEX, KEY, USER, PASSWORD, API_KEY, CA_FILE, TIMEOUT);
    }

    @Override
    public void check(Settings settings, Cargo cargo) {
        settings.columns(KEY, cargo.schema());
        settings.checkNeeds(USER, PASSWORD);
        settings.checkNeeds(PASSWORD, USER);
        if (settings.states(USER) && settings.states(API_KEY)) {
            throw settings.invalid(API_KEY, "There is both a user and an API key", "Remove one of them.");
        }
    }

    @Override
    public Batching batching(Settings settings) {
        return new Batching(5000, 4 << 20, Duration.ofMillis(200));
    }

    @Override
    public Destination open(Context context) throws IOException, GeneralSecurityException {
        return new BulkWriter(new Index(context), context.cargo().keyedBy(context.settings(), KEY));
    }
}
