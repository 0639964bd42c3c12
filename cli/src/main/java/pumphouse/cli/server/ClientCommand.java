package pumphouse.cli.server;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import pumphouse.api.server.Settings;
import pumphouse.cli.ExitStatus;
import pumphouse.cli.Subcommand;
import pumphouse.cli.Terminal;
import pumphouse.runtime.application.UsageException;

/** A command that talks to a server. */
abstract class ClientCommand extends Subcommand {
    private static final String DEFAULT_SERVER = "http://127.0.0.1:" + Settings.DEFAULT_PORT;
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
    private static final Map<String, String> HINTS = Map.of(
            "NO_SUCH_STREAM",
            "'pumphouse status' lists the streams, which deploying creates. Tables are read with 'pumphouse sql'.",
            "NO_SUCH_APPLICATION",
            "'pumphouse status' lists the applications.");

    @Option(
            names = "--server",
            order = 100,
            paramLabel = "URL",
            description = "Default: PUMPHOUSE_SERVER, or else " + DEFAULT_SERVER + ".")
    @Nullable
    String server = System.getenv("PUMPHOUSE_SERVER");

    @Option(
            names = "--key",
            order = 101,
            paramLabel = "SECRET",
            description = "A key's secret. Default: PUMPHOUSE_KEY, which other users cannot see.")
    @Nullable
    String key = System.getenv("PUMPHOUSE_KEY");

    @Option(
            names = "--ca",
            order = 102,
            paramLabel = "FILE",
            description = "The certificates to trust, in PEM. Default: PUMPHOUSE_CA, or else Java's.")
    @Nullable
    String authorities = System.getenv("PUMPHOUSE_CA");

    /** Does the work, and returns an {@link ExitStatus}. */
    abstract int run(Client client, Terminal terminal) throws IOException;

    @Override
    protected final int run(Terminal terminal) throws IOException {
        if (key != null && !key.matches("\\p{Graph}+")) {
            throw new UsageException("A key's secret is ASCII characters, with no blanks.");
        }
        URI address = address(server == null ? DEFAULT_SERVER : server);
        HttpClient.Builder http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(CONNECT_TIMEOUT);
        if (authorities != null) {
            http.sslContext(trusting(Path.of(authorities)));
        }
        try {
            return run(new Client(http.build(), address, key), terminal);
        } catch (Client.Refusal refusal) {
            String hint = HINTS.get(refusal.error.path("code").asText());
            if (hint != null) {
                throw new IOException(refusal.getMessage() + " " + hint, refusal);
            }
            if (!refusal.error.has("rendered")) {
                throw refusal;
            }
            terminal.tell(refusal.error.path("rendered").asText());
            return ExitStatus.FAILED;
        }
    }

    private static URI address(String text) {
        String expected = "--server must be a URL such as " + DEFAULT_SERVER + ".";
        try {
            URI address = new URI((text.contains("://") ? text : "http://" + text).replaceFirst("/$", ""));
            if (address.getHost() == null
                    || address.getPort() > 65_535
                    || !List.of("http", "https").contains(address.getScheme())) {
                throw new UsageException(expected);
            }
            return address;
        } catch (URISyntaxException malformed) {
            throw new UsageException(expected);
        }
    }

    private static SSLContext trusting(Path file) throws IOException {
        try (InputStream pem = Files.newInputStream(file)) {
            KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
            trusted.load(null, null);
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
                trusted.setCertificateEntry(Integer.toString(trusted.size()), certificate);
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(trusted);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException malformed) {
            throw new IOException(file + " does not hold certificates in PEM.", malformed);
        }
    }
}
