package pumphouse.store;

/**
 * A PostgreSQL database to keep tables in.
 *
 * @param url a JDBC URL, whose role may create schemas and tables
 * @param readerUrl the same database under the role that runs queries, which is granted SELECT and nothing else
 */
public record StoreSettings(String url, String readerUrl) {
    private static final String PREFIX = "jdbc:postgresql:";

    public StoreSettings {
        if (!url.startsWith(PREFIX) || !readerUrl.startsWith(PREFIX)) {
            throw new IllegalArgumentException("A store's URL must begin with " + PREFIX);
        }
    }

    /** The URLs may hold passwords. */
    @Override
    public String toString() {
        return "PostgreSQL";
    }
}
