package pumphouse.api.aws;

import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * What an {@code Authorization} header claims, by AWS Signature Version 4.
 *
 * @param scope the day, region, service and terminator, with slashes between them
 */
record Signature(String keyId, String scope, String region, String signedHeaders, String value) {
    private static final String ALGORITHM = "AWS4-HMAC-SHA256";
    private static final Duration MOST_SKEW = Duration.ofMinutes(15);
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final Pattern HEADER = Pattern.compile(ALGORITHM
            + " +Credential=([^/,]*)/(\\d{8}/([\\w-]{1,64})/[\\w-]+/aws4_request)"
            + ", *SignedHeaders=([^ ,]+), *Signature=(\\p{XDigit}+)");

    /** Without the target among the signed headers, a signed read could be sent again as a deletion. */
    private static final List<String> ALWAYS_SIGNED = List.of("host", "x-amz-target");

    /** Empty if the header is absent or is not such a signature. */
    static Optional<Signature> of(HttpServerRequest request) {
        Matcher parts = HEADER.matcher(Objects.requireNonNullElse(request.getHeader("Authorization"), ""));
        return parts.matches()
                ? Optional.of(
                        new Signature(parts.group(1), parts.group(2), parts.group(3), parts.group(4), parts.group(5)))
                : Optional.empty();
    }

    /** The id of the key that signed this very request, lately. */
    static String authenticate(HttpServerRequest request, byte[] body, Access access, Instant now) {
        if (request.getHeader("Authorization") == null) {
            throw new AwsException("MissingAuthenticationTokenException", "Missing Authentication Token");
        }
        Signature signature = of(request)
                .orElseThrow(() -> incomplete("Authorization header requires the algorithm " + ALGORITHM
                        + " and the parameters 'Credential', 'SignedHeaders' and 'Signature'."));
        String secret = access.secretOf(signature.keyId)
                .orElseThrow(() -> new AwsException(
                        "UnrecognizedClientException", "The security token included in the request is invalid."));
        signature.verify(request, body, secret, signature.recentTime(request, now));
        return signature.keyId;
    }

    private String recentTime(HttpServerRequest request, Instant now) {
        String text = Objects.requireNonNullElse(request.getHeader("X-Amz-Date"), "");
        Instant time;
        try {
            time = TIME.parse(text, Instant::from);
        } catch (DateTimeParseException malformed) {
            throw incomplete("Authorization header requires an 'X-Amz-Date' header such as " + TIME.format(now) + ".");
        }
        if (Duration.between(time, now).abs().compareTo(MOST_SKEW) > 0) {
            throw invalid("Signature " + (time.isBefore(now) ? "expired" : "not yet current") + ": " + text
                    + " is more than " + MOST_SKEW.toMinutes() + " minutes from " + TIME.format(now) + ".");
        }
        if (!scope.regionMatches(0, text, 0, 8)) {
            throw invalid("Date in Credential scope does not match the 'X-Amz-Date' header.");
        }
        return text;
    }

    private void verify(HttpServerRequest request, byte[] body, String secret, String time) {
        try {
            // The body's own digest is used, whatever X-Amz-Content-SHA256 says, so an unsigned payload never passes.
            String canonical = String.join(
                    "\n",
                    request.method().name(),
                    encode(request.path()).replace("%2F", "/"),
                    canonicalQuery(request.query()),
                    canonicalHeaders(request),
                    signedHeaders,
                    digest(body));
            byte[] key = bytes("AWS4" + secret);
            for (String part : scope.split("/", -1)) {
                key = sign(key, part);
            }
            byte[] expected = sign(key, String.join("\n", ALGORITHM, time, scope, digest(bytes(canonical))));
            if (!MessageDigest.isEqual(bytes(HexFormat.of().formatHex(expected)), bytes(value))) {
                throw invalid("The request signature we calculated does not match the signature you provided."
                        + " Check your secret access key and signing method.");
            }
        } catch (IllegalArgumentException badEscape) {
            throw invalid("The request's query is malformed.");
        } catch (GeneralSecurityException everyJavaHasThem) {
            throw new IllegalStateException(everyJavaHasThem);
        }
    }

    private String canonicalHeaders(HttpServerRequest request) {
        List<String> names = List.of(signedHeaders.split(";", -1));
        if (!names.containsAll(ALWAYS_SIGNED)) {
            throw incomplete("'SignedHeaders' must include " + String.join(" and ", ALWAYS_SIGNED) + ".");
        }
        StringBuilder lines = new StringBuilder();
        for (String name : names) {
            String joined = name.equals("host")
                    ? host(request)
                    : request.headers().getAll(name).stream()
                            .map(text -> text.strip().replaceAll(" +", " "))
                            .collect(Collectors.joining(","));
            lines.append(name).append(':').append(joined).append('\n');
        }
        return lines.toString();
    }

    /** HTTP/2 carries it as {@code :authority}. */
    private static String host(HttpServerRequest request) {
        String header = request.getHeader("Host");
        HostAndPort authority = request.authority();
        if (header != null || authority == null) {
            return Objects.requireNonNullElse(header, "");
        }
        // Signers leave out the scheme's own port, which HTTP/2 clients still send.
        boolean implied = authority.port() < 0 || authority.port() == ("https".equals(request.scheme()) ? 443 : 80);
        return implied ? authority.host() : authority.host() + ":" + authority.port();
    }

    private static String canonicalQuery(@Nullable String query) {
        if (query == null || query.isEmpty()) {
            return "";
        }
        return Stream.of(query.split("&", -1))
                .map(pair -> pair.split("=", 2))
                .map(pair -> Map.entry(recode(pair[0]), pair.length == 1 ? "" : recode(pair[1])))
                .sorted(Map.Entry.<String, String>comparingByKey().thenComparing(Map.Entry.comparingByValue()))
                .map(pair -> pair.getKey() + "=" + pair.getValue())
                .collect(Collectors.joining("&"));
    }

    private static String recode(String text) {
        return encode(URLDecoder.decode(text, StandardCharsets.UTF_8));
    }

    /** As RFC 3986 does, from which forms differ in three characters. */
    private static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8)
                .replace("+", "%20")
                .replace("*", "%2A")
                .replace("%7E", "~");
    }

    private static String digest(byte[] data) throws GeneralSecurityException {
        return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(data));
    }

    private static byte[] sign(byte[] key, String text) throws GeneralSecurityException {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key, "HmacSHA256"));
        return mac.doFinal(bytes(text));
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    static AwsException incomplete(String message) {
        return new AwsException("IncompleteSignatureException", message);
    }

    static AwsException invalid(String message) {
        return new AwsException("InvalidSignatureException", message);
    }
}
