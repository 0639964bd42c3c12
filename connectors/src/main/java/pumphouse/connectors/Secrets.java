package pumphouse.connectors;

import static java.util.Objects.requireNonNull;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import pumphouse.sql.text.SqlException;

/** Takes secrets out of messages, such as those of a client library, which quote whatever they like. */
public final class Secrets {
    /** A shorter value would be found in words that have nothing to do with it. */
    private static final int SHORTEST = 4;

    /** A library may quote just a part of a URL or a header, and these are what divide the parts. */
    private static final Pattern DIVIDERS = Pattern.compile("[\\s/?&=:@;,#]+|\\\\n");

    /** A user and a password in base64, which a server may quote from the request's header. */
    private static final Pattern BASIC = Pattern.compile("(?<=Basic )(?=.\\S*[A-Z0-9=])[A-Za-z0-9+/]{8,}=*");

    /** A part of a value is taken for a secret from this length. Shorter ones are such as "https" and "Bearer". */
    private static final int SHORTEST_PART = 8;

    private static final Pattern PASSWORD = Pattern.compile("(?i)(?://[^/:@]*:|password=)([^@&;/]+)");

    /** For work that has none. */
    public static final Secrets NONE = new Secrets(Map.of());

    private final Map<String, String> standIns = new HashMap<>();
    private final Pattern any;

    /** Takes, for each secret, what to show in its place. */
    Secrets(Map<String, String> secrets) {
        secrets.forEach((secret, standIn) -> Stream.of(
                        Stream.of(secret, URLEncoder.encode(secret, StandardCharsets.UTF_8)),
                        PASSWORD.matcher(secret).results().map(found -> found.group(1)),
                        DIVIDERS.splitAsStream(secret).filter(part -> part.length() >= SHORTEST_PART))
                .flatMap(forms -> forms)
                .filter(form -> form.length() >= SHORTEST)
                .forEach(form -> standIns.put(form, standIn)));
        any = Pattern.compile(Stream.concat(
                        standIns.keySet().stream()
                                .sorted(Comparator.comparingInt(String::length).reversed())
                                .map(Pattern::quote),
                        Stream.of("(?!)"))
                .collect(Collectors.joining("|")));
    }

    public String hiddenIn(String message) {
        return any.matcher(BASIC.matcher(message).replaceAll("<password>"))
                .replaceAll(found -> Matcher.quoteReplacement(requireNonNull(standIns.get(found.group()))));
    }

    /** The messages of a failure and its causes on one line, with no secret. */
    public String describe(Throwable failure) {
        List<String> messages = new ArrayList<>();
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Throwable cause = failure; cause != null && seen.add(cause); cause = cause.getCause()) {
            boolean onlyWraps =
                    cause.getCause() != null && cause.getCause().toString().equals(cause.getMessage());
            String message = Objects.requireNonNullElse(
                    SqlException.messageWithoutSql(cause), cause.getClass().getSimpleName());
            if (!onlyWraps && messages.stream().noneMatch(earlier -> earlier.contains(message))) {
                messages.add(message);
            }
        }
        return hiddenIn(String.join(": ", messages)).replaceAll("[\\s\\p{Cc}]+", " ");
    }
}
