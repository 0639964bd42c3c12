package pumphouse.connectors.http;

import static java.util.Objects.requireNonNull;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.UnresolvedAddressException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import pumphouse.connectors.TryAgain;

/** A URL and the headers that go to it. Whatever goes wrong on the way there is a {@link TryAgain}. */
public final class Endpoint {
    /** One for all, since it cannot be closed. Over plain HTTP, the offer of version 2 upsets some servers. */
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private static final int MOST_REDIRECTS = 5;
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
    private static final int LONGEST_ANSWER_TO_POST = 16 << 10;

    private final HttpClient client;
    private final URI url;
    private final Map<String, String> stated = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Duration timeout;

    /** A user and password in the URL become basic authentication. */
    public Endpoint(URI url, List<Map.Entry<String, String>> headers, Duration timeout) {
        this(CLIENT, url, headers, timeout);
    }

    private Endpoint(HttpClient client, URI url, List<Map.Entry<String, String>> headers, Duration timeout) {
        this.client = client;
        this.url = url;
        this.timeout = timeout;
        headers.forEach(header -> stated.merge(header.getKey(), header.getValue(), (one, other) -> one + ", " + other));
        if (url.getUserInfo() != null) {
            byte[] credentials = url.getUserInfo().getBytes(StandardCharsets.UTF_8);
            stated.putIfAbsent("Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials));
        }
    }

    /** This endpoint, with the certificates of a PEM file in place of the system's. */
    public Endpoint trusting(Path certificates) throws IOException, GeneralSecurityException {
        KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
        trusted.load(null, null);
        try (InputStream pem = new FileInputStream(certificates.toFile())) {
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
                trusted.setCertificateEntry(String.valueOf(trusted.size()), certificate);
            }
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(trusted);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);
        HttpClient own = HttpClient.newBuilder()
                .version(CLIENT.version())
                .sslContext(tls)
                .build();
        return new Endpoint(own, url, List.copyOf(stated.entrySet()), timeout);
    }

    /** Calls a path below a URL that has no query. Follows no redirect. */
    public Answer send(String method, String path, Map<String, String> headers, byte[] body, int mostBytes)
            throws TryAgain, InterruptedException {
        URI target = URI.create(url.toString().replaceFirst("/$", "") + path);
        return exchange(
                request(target, headers)
                        .method(method, HttpRequest.BodyPublishers.ofByteArray(body))
                        .build(),
                mostBytes);
    }

    /** Follows redirects, but never from https to http. The stated headers go to the URL's own origin alone. */
    public Answer get(Map<String, String> headers, int mostBytes) throws TryAgain, InterruptedException {
        URI target = url;
        for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
            Answer answer = exchange(request(target, headers).GET().build(), mostBytes);
            Optional<String> location = answer.header("Location");
            if (!REDIRECTS.contains(answer.status()) || location.isEmpty()) {
                return answer;
            }
            target = redirected(target, location.get());
        }
        throw new TryAgain("The server redirects more than " + MOST_REDIRECTS + " times");
    }

    /** Follows no redirect, which would drop the body or take it to another server. */
    public Answer post(Map<String, String> headers, byte[] body) throws TryAgain, InterruptedException {
        return post(headers, body, LONGEST_ANSWER_TO_POST);
    }

    /** As above, for an answer that matters beyond its first words. */
    public Answer post(Map<String, String> headers, byte[] body, int mostBytes) throws TryAgain, InterruptedException {
        return exchange(
                request(url, headers)
                        .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                        .build(),
                mostBytes);
    }

    private HttpRequest.Builder request(URI target, Map<String, String> headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(target).header("User-Agent", "Pumphouse");
        headers.forEach(request::setHeader);
        if (target.getScheme().equalsIgnoreCase(url.getScheme())
                && target.getHost().equalsIgnoreCase(url.getHost())
                && target.getPort() == url.getPort()) {
            stated.forEach(request::setHeader);
        }
        return request;
    }

    private static URI redirected(URI from, String location) throws TryAgain {
        String allowed = from.getScheme().equalsIgnoreCase("https") ? "https" : "http or https";
        try {
            // URI.resolve would drop the last segment of the path before a bare query.
            URI to = from.resolve(location.startsWith("?") ? from.getRawPath() + location : location);
            if (to.getHost() != null
                    && List.of(allowed.split(" or ")).contains(to.getScheme().toLowerCase(Locale.ROOT))) {
                return to;
            }
        } catch (IllegalArgumentException malformed) {
            // Refused below, without quoting what may hold a token.
        }
        throw new TryAgain("The server redirects to something that is no " + allowed + " URL");
    }

    /** The client's own timeout ends with the headers, so it would wait for ever on a body that stalls. */
    private Answer exchange(HttpRequest request, int mostBytes) throws TryAgain, InterruptedException {
        CompletableFuture<HttpResponse<byte[]>> pending =
                client.sendAsync(request, head -> new BodyStart(mostBytes + 1));
        try {
            HttpResponse<byte[]> response = pending.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
            return new Answer(response.statusCode(), response.headers(), response.body());
        } catch (TimeoutException slow) {
            throw new TryAgain("The server gave no whole answer within " + timeout.toMillis() + " ms");
        } catch (ExecutionException failed) {
            throw explained(requireNonNull(failed.getCause()));
        } finally {
            pending.cancel(true);
        }
    }

    /** The client's failures to connect have no message. */
    private static TryAgain explained(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof UnresolvedAddressException) {
                return new TryAgain("The host's name is not known");
            }
        }
        if (failure instanceof ConnectException) {
            return new TryAgain("Cannot connect to the server");
        }
        TryAgain again = new TryAgain("The request failed");
        again.initCause(failure);
        return again;
    }
}
