package pumphouse.connectors.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;

/**
 * The position of a polled URL: the document that was last taken.
 *
 * @param url the digest of the URL that gave it, for which alone the validators hold
 * @param etag empty if it had none, as is {@code modified}
 */
record Seen(int version, String url, String document, String etag, String modified) {
    static final Seen NOTHING = new Seen(Seen.FORMAT_VERSION, "", "", "", "");

    private static final int FORMAT_VERSION = 1;
    private static final ObjectMapper JSON = new ObjectMapper();

    /** A time counts in seconds, so it tells versions apart only if its second was over when the answer was made. */
    static Seen of(URI url, Answer answer, byte[] document) {
        boolean settled = answer.time("Last-Modified")
                .flatMap(modified -> answer.time("Date").map(modified::isBefore))
                .orElse(false);
        return new Seen(
                FORMAT_VERSION,
                digest(url),
                digest(document),
                answer.header("ETag").orElse(""),
                settled ? answer.header("Last-Modified").orElseThrow() : "");
    }

    static Seen decode(byte[] position) throws IOException {
        JsonNode stored = JSON.readTree(position);
        if (stored.path("version").asInt() != FORMAT_VERSION) {
            throw new IOException("The position is stored in a format that this program cannot read");
        }
        return JSON.treeToValue(stored, Seen.class);
    }

    byte[] encode() throws IOException {
        return JSON.writeValueAsBytes(this);
    }

    /** The headers that ask for the document only if it has changed. */
    Map<String, String> conditions(URI polled) {
        Map<String, String> headers = new HashMap<>(Map.of("If-None-Match", etag, "If-Modified-Since", modified));
        headers.values().removeIf(String::isEmpty);
        return url.equals(digest(polled)) ? headers : Map.of();
    }

    private static String digest(URI url) {
        return digest(url.toString().getBytes(StandardCharsets.UTF_8));
    }

    private static String digest(byte[] bytes) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
        } catch (NoSuchAlgorithmException impossible) {
            throw new AssertionError(impossible);
        }
    }
}
