package pumphouse.testkit;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** A certificate for 127.0.0.1 that signs itself, made once for each JVM. It serves servers and clients alike. */
public final class TestCertificate {
    private static final String PASSWORD = "throwaway";
    private static final ServerFolder FOLDER = new ServerFolder("certificate", false);
    private static final SSLContext SERVER;

    static {
        FOLDER.run(
                ServerFolder.ofJdk("keytool"),
                "-genkeypair",
                "-keystore",
                "store.p12",
                "-storepass",
                PASSWORD,
                "-alias",
                "test",
                "-keyalg",
                "EC",
                "-dname",
                "CN=127.0.0.1",
                "-ext",
                "san=ip:127.0.0.1");
        try {
            KeyStore store = KeyStore.getInstance(FOLDER.resolve("store.p12").toFile(), PASSWORD.toCharArray());
            String certificate = pem("CERTIFICATE", store.getCertificate("test").getEncoded());
            String key = pem(
                    "PRIVATE KEY", store.getKey("test", PASSWORD.toCharArray()).getEncoded());
            FOLDER.write("certificate.pem", certificate);
            FOLDER.write("key.pem", key + certificate);
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, PASSWORD.toCharArray());
            SERVER = SSLContext.getInstance("TLS");
            SERVER.init(keys.getKeyManagers(), null, null);
        } catch (IOException | GeneralSecurityException failure) {
            throw new IllegalStateException(failure);
        }
    }

    private TestCertificate() {}

    /** A PEM file of the certificate. */
    public static Path file() {
        return FOLDER.resolve("certificate.pem");
    }

    /** A PEM file of the private key and the certificate. */
    public static Path withKey() {
        return FOLDER.resolve("key.pem");
    }

    /** For a server in this JVM. */
    public static SSLContext server() {
        return SERVER;
    }

    private static String pem(String label, byte[] content) {
        return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
                .formatted(label, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content));
    }
}
