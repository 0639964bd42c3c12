package pumphouse.connectors.http;

import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import pumphouse.connectors.Option;
import pumphouse.connectors.OptionType;
import pumphouse.connectors.Settings;

/** The options of every connector that calls a URL of the user's own. */
final class HttpOptions {
    private static final Pattern HEADER = Pattern.compile("([^:\\s]+)\\s*:\\s*(\\p{Print}*)");

    static final Option<List<Map.Entry<String, String>>> HEADERS = Option.optional(
                    "headers",
                    new OptionType<>("lines of the form Name: value", HttpOptions::headers),
                    "Sent with each request. A line end or `\\n` divides them. HTTP's own, such as `Host`, cannot be set.")
            .asSecret();

    static final Option<Duration> TIMEOUT = Option.withDefault(
            "timeout",
            OptionType.INTERVAL,
            "30 seconds",
            "For one request, from connecting to the answer's last byte.");

    private HttpOptions() {}

    static Endpoint endpoint(Settings settings, Option<URI> url) {
        return new Endpoint(settings.get(url), settings.find(HEADERS).orElse(List.of()), settings.get(TIMEOUT));
    }

    private static Optional<List<Map.Entry<String, String>>> headers(String text) {
        List<Map.Entry<String, String>> headers = new ArrayList<>();
        for (String line : text.replace("\\n", "\n")
                .lines()
                .filter(each -> !each.isBlank())
                .toList()) {
            Matcher header = HEADER.matcher(line.strip());
            if (!header.matches() || !isAllowed(header.group(1))) {
                return Optional.empty();
            }
            headers.add(Map.entry(header.group(1), header.group(2)));
        }
        return Optional.of(headers);
    }

    private static boolean isAllowed(String name) {
        try {
            HttpRequest.newBuilder().header(name, "");
            return true;
        } catch (IllegalArgumentException malformedOrRestricted) {
            return false;
        }
    }
}
