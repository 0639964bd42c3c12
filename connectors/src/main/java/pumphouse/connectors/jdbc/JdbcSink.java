package pumphouse.connectors.jdbc;

import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import pumphouse.connectors.Batching;
import pumphouse.connectors.Cargo;
import pumphouse.connectors.Destination;
import pumphouse.connectors.Option;
import pumphouse.connectors.OptionType;
import pumphouse.connectors.Settings;
import pumphouse.connectors.SinkConnector;
import pumphouse.sql.syntax.Wording;

/** The sink {@code jdbc}. */
public final class JdbcSink implements SinkConnector {
    static final Option<JdbcUrl> URL = Option.required("url", JdbcUrl.TYPE, "The database, which must exist.")
            .asSecret();

    static final Option<List<String>> TABLE = Option.required(
            "table",
            OptionType.matching("a name, or schema.name", "[^.\\p{Cc}]+(\\.[^.\\p{Cc}]+)?")
                    .map(name -> List.of(name.split("\\.", -1))),
            "Spelled as in the database, without quotes. It is created if it is absent.");

    static final Option<String> USER = Option.optional("user", OptionType.TEXT, "Who signs in.");

    static final Option<String> PASSWORD = Option.optional("password", OptionType.TEXT, "That user's password.")
            .asSecret();

    static final Option<List<String>> KEY = Option.optional(
            "key",
            OptionType.LIST,
            "The columns by which a row replaces an earlier one. The default is the key of a table or view; with none, rows"
                    + " are added.");

    static final Option<String> CA_FILE =
            Option.optional("ca_file", OptionType.PATH, "Certificates to trust in place of the system's, in PEM.");

    static final Option<Duration> TIMEOUT = Option.withDefault(
            "timeout",
            OptionType.INTERVAL.where(
                    "from 2 seconds to 1 hour", time -> time.toSeconds() >= 2 && time.toSeconds() <= 3600),
            "1 minute",
            "How long to wait for the database's answer. A lock is awaited half as long.");

    /** PostgreSQL would cut a longer name short, and two might then be one. */
    private static final int LONGEST_NAME = 63;

    @Override
    public String name() {
        return "jdbc";
    }

    @Override
    public List<Option<?>> options() {
        return List.of(URL, TABLE, USER, PASSWORD, KEY, CA_FILE, TIMEOUT);
    }

    @Override
    public void check(Settings settings, Cargo cargo) {
        settings.columns(KEY, cargo.schema());
        JdbcUrl url = settings.get(URL);
        if (!url.allowedProperties().containsAll(url.properties().keySet())) {
            throw settings.invalid(
                    URL,
                    "The URL has a property that is not allowed",
                    "It may have " + Wording.list(url.allowedProperties(), "and") + ".");
        }
        for (String name : Stream.concat(settings.get(TABLE).stream(), cargo.schema().names().stream())
                .toList()) {
            if (url.isPostgres() && name.getBytes(StandardCharsets.UTF_8).length > LONGEST_NAME) {
                throw settings.invalid(
                        TABLE,
                        "The name of the table or of a column is longer than PostgreSQL's " + LONGEST_NAME + " bytes",
                        "Shorten it.");
            }
        }
    }

    @Override
    public Batching batching(Settings settings) {
        return new Batching(5000, 2 << 20, Duration.ZERO);
    }

    @Override
    public Destination open(Context context) throws SQLException {
        return TableWriter.open(context);
    }
}
