package pumphouse.api.rest;

/**
 * Where the console's map gets its background.
 *
 * @param url with {@code {z}}, {@code {x}} and {@code {y}}; it matches {@link #URL}
 */
public record Tiles(String url, String attribution) {
    /** Nothing in the origin can end a source of the content security policy. */
    public static final String URL = "(?=.*\\{z})(?=.*\\{x})(?=.*\\{y})https?://(\\{s}\\.)?[A-Za-z0-9.-]+(:\\d+)?/\\S*";

    /** As a source of the content security policy. */
    String origin() {
        return url.substring(0, url.indexOf('/', "https://".length())).replace("{s}", "*");
    }
}
