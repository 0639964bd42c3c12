package pumphouse.api.server;

import io.netty.util.NetUtil;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import java.net.InetAddress;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import pumphouse.api.aws.Role;
import pumphouse.api.rest.Caller;
import pumphouse.api.rest.RestException;

/**
 * Decides who may ask. A refusal is a {@link RestException}.
 *
 * <p>Any web page can make its visitor's browser call a server on loopback: directly, which shows in {@code Origin}, or
 * under the page's own name, rebound to this address, which shows in {@code Host}.
 */
final class Gate {
    private static final String BEARER = "Bearer ";

    private final Keys keys;
    private final Set<String> hosts = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final boolean loopbackOnly;

    Gate(Settings settings, boolean loopbackOnly) {
        keys = new Keys(settings.keys());
        hosts.addAll(settings.allowedHosts());
        hosts.addAll(List.of("localhost", settings.host()));
        this.loopbackOnly = loopbackOnly;
    }

    /** Checks {@code Host} and {@code Origin}, and returns the keys that the request may use. */
    Keys admit(HttpServerRequest request) {
        HostAndPort authority = request.authority();
        if (authority == null || !isOwn(authority.host())) {
            throw new RestException(
                    403, "FOREIGN_HOST", "Host", "The server does not answer to this name. List it in allowed_hosts");
        }
        String origin = request.getHeader("Origin");
        String own = authority.host() + (authority.port() < 0 ? "" : ":" + authority.port());
        if (origin == null || origin.equalsIgnoreCase("http://" + own) || origin.equalsIgnoreCase("https://" + own)) {
            return keys;
        }
        Keys usable = keys.usableFrom(origin);
        if (usable.all().isEmpty()) {
            throw new RestException(
                    403,
                    "FOREIGN_ORIGIN",
                    "Origin",
                    "Pages of this origin may not call the server. List it in the origins of a write key");
        }
        request.response()
                .putHeader("Access-Control-Allow-Origin", origin)
                .putHeader("Access-Control-Expose-Headers", "*")
                .putHeader("Vary", "Origin");
        return usable;
    }

    /** Answers an admitted request if it is a browser's question ahead of the real one, and returns whether it was. */
    static boolean answerPreflight(HttpServerRequest request) {
        if (!request.method().equals(HttpMethod.OPTIONS)
                || request.getHeader("Access-Control-Request-Method") == null) {
            return false;
        }
        request.response()
                .setStatusCode(204)
                .putHeader("Access-Control-Allow-Methods", "PUT, POST")
                .putHeader("Access-Control-Allow-Headers", "Authorization, *")
                .putHeader("Access-Control-Max-Age", "3600")
                .end();
        return true;
    }

    /** Checks a bearer token. {@code stream} is the one that the request names, if any. */
    static void authorize(HttpServerRequest request, Keys usable, Role role, @Nullable String stream) {
        if (!usable.requiresKey()) {
            return;
        }
        String secret = secretOf(request)
                .orElseThrow(() -> new RestException(
                        401,
                        "NO_KEY",
                        "Authorization",
                        "The server needs a key's secret, as Authorization: Bearer SECRET"));
        Key key = usable.withSecret(secret)
                .orElseThrow(() -> new RestException(
                        401, "WRONG_KEY", "Authorization", "The key is unknown, or may not be used from this origin"));
        if (!key.allows(role, stream)) {
            String needed = key.role() == role
                    ? "may not write this stream"
                    : "lacks the role " + role.name().toLowerCase(Locale.ROOT);
            throw new RestException(403, "FORBIDDEN", "Authorization", "The key " + key.name() + " " + needed);
        }
    }

    static Caller identify(HttpServerRequest request, Keys usable) {
        return secretOf(request)
                .flatMap(usable::withSecret)
                .map(key -> new Caller(true, key.name(), key.role()))
                .orElse(new Caller(usable.requiresKey(), null, usable.requiresKey() ? null : Role.ADMIN));
    }

    private static Optional<String> secretOf(HttpServerRequest request) {
        return Optional.ofNullable(request.getHeader("Authorization"))
                .filter(header -> header.regionMatches(true, 0, BEARER, 0, BEARER.length()))
                .map(header -> header.substring(BEARER.length()).strip());
    }

    /** Only a name can be rebound, so a server on the network answers at any address: it may be behind a translation. */
    private boolean isOwn(String host) {
        if (hosts.contains(host)) {
            return true;
        }
        InetAddress address = NetUtil.createInetAddressFromIpAddressString(host);
        return address != null && (!loopbackOnly || address.isLoopbackAddress());
    }
}
