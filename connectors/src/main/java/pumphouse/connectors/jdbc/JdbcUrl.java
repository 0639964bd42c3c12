package pumphouse.connectors.jdbc;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import pumphouse.connectors.OptionType;

/**
 * A JDBC URL that does no more than name a database. The drivers have properties that load classes, read or write files
 * and open local sockets, so only the plain form and a few properties are taken.
 *
 * @param location the URL between its scheme and its properties
 */
record JdbcUrl(boolean isPostgres, String location, Map<String, String> properties) {
    private static final String HOST = "(?:[\\w.-]++|\\[[\\p{XDigit}:.]++])(?::\\d{1,5})?+";
    private static final Pattern FORM = Pattern.compile(
            "jdbc:(postgresql|mysql|mariadb):(//" + HOST + "(?:," + HOST + ")*+/[\\p{L}\\p{N}_$.%-]++)(?:\\?(.*))?");
    private static final Pattern LOOPBACK = Pattern.compile("//(localhost|127(\\.\\d{1,3}){3}|\\[::1])(:\\d+)?/.*");

    static final OptionType<JdbcUrl> TYPE = new OptionType<>(
            "jdbc:postgresql://, jdbc:mysql:// or jdbc:mariadb:// and then host:port/database", JdbcUrl::parse);

    private static Optional<JdbcUrl> parse(String text) {
        Matcher url = FORM.matcher(text.strip());
        if (!url.matches()) {
            return Optional.empty();
        }
        Map<String, String> properties = new TreeMap<>();
        for (String property : requireNonNullElse(url.group(3), "").split("&", -1)) {
            String[] parts = property.split("=", 2);
            if (!property.isEmpty()) {
                properties.put(parts[0], parts.length == 1 ? "" : parts[1]);
            }
        }
        return Optional.of(new JdbcUrl(url.group(1).equals("postgresql"), url.group(2), properties));
    }

    List<String> allowedProperties() {
        return isPostgres
                ? List.of("user", "password", "sslmode", "channelBinding", "currentSchema", "targetServerType")
                : List.of("user", "password", "sslMode", "allowPublicKeyRetrieval");
    }

    /** Whether nobody can come between this machine and the database. */
    boolean isLoopback() {
        return LOOPBACK.matcher(location).matches();
    }

    /** As the driver takes it. MariaDB's serves MySQL too. */
    String forDriver() {
        return (isPostgres ? "jdbc:postgresql:" : "jdbc:mariadb:")
                + location
                + properties.entrySet().stream()
                        .map(property -> property.getKey() + "=" + property.getValue())
                        .collect(Collectors.joining("&", "?", ""));
    }
}
