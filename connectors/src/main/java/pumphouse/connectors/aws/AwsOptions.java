package pumphouse.connectors.aws;

import java.net.URI;
import java.util.List;
import java.util.stream.Stream;
import pumphouse.connectors.Option;
import pumphouse.connectors.OptionType;
import pumphouse.connectors.Settings;

/** The options of every connector to AWS. It does not load the SDK. */
public final class AwsOptions {
    public static final Option<String> REGION = Option.optional(
            "region",
            OptionType.matching("a region such as eu-west-1", "[a-z0-9][a-z0-9-]{0,62}"),
            "The default is that of the ARN, or else `AWS_REGION` or the profile's.");

    public static final Option<URI> ENDPOINT =
            Option.optional("endpoint", OptionType.URL, "Where the service is, if not at AWS.");

    static final Option<String> ACCESS_KEY_ID = Option.optional(
                    "access_key_id", OptionType.TEXT, "Without it, the AWS SDK's default chain gives the credentials.")
            .asSecret();

    static final Option<String> SECRET_ACCESS_KEY = Option.optional(
                    "secret_access_key", OptionType.TEXT, "The secret of that key.")
            .asSecret();

    static final Option<String> SESSION_TOKEN = Option.optional(
                    "session_token", OptionType.TEXT, "The token of that key, if it is a temporary one.")
            .asSecret();

    public static final List<Option<?>> ALL =
            List.of(REGION, ENDPOINT, ACCESS_KEY_ID, SECRET_ACCESS_KEY, SESSION_TOKEN);

    private AwsOptions() {}

    /** A connector's own options, and then these. */
    public static List<Option<?>> after(Option<?>... own) {
        return Stream.concat(Stream.of(own), ALL.stream()).toList();
    }

    /** Refuses half a key, in whose place the machine's own credentials would be used without a word. */
    public static void check(Settings settings) {
        boolean whole = settings.states(ACCESS_KEY_ID) && settings.states(SECRET_ACCESS_KEY);
        for (Option<?> part : List.of(ACCESS_KEY_ID, SECRET_ACCESS_KEY, SESSION_TOKEN)) {
            if (settings.states(part) && !whole) {
                throw settings.invalid(
                        part,
                        "A key needs both access_key_id and secret_access_key",
                        "Give both, or neither to use the default credentials.");
            }
        }
        if (settings.states(ENDPOINT) && !whole && !settings.isOwn()) {
            throw settings.invalid(
                    ENDPOINT,
                    "An application that is deployed over the network cannot send the server's AWS credentials to an endpoint of its own",
                    "Give access_key_id and secret_access_key too.");
        }
    }
}
