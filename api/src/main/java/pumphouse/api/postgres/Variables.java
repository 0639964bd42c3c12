package pumphouse.api.postgres;

import static java.util.Objects.requireNonNull;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import pumphouse.runtime.warehouse.Warehouse;

/**
 * The settings of one session. None reaches the store. A setting whose other values would make the server's answers
 * untrue accepts only the value that it has.
 */
final class Variables {
    static final String ISOLATION = "transaction_isolation";
    static final String TIME_ZONE = "TimeZone";

    private static final String TIMEOUT = "statement_timeout";
    private static final int MOST_VARIABLES = 200;
    private static final int MOST_LENGTH = 1000;
    private static final Pattern LENGTH = Pattern.compile("(\\d{1,9}) *(ms|s|min|h|d)?");
    private static final Map<String, Long> UNIT_MILLIS =
            Map.of("ms", 1L, "s", 1000L, "min", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
    private static final Pattern OFFSET = Pattern.compile("(?i)(GMT|UTC)?([-+]?)(\\d{1,2})(?::(\\d\\d))?");

    /** The client hears of every change to these. */
    private static final List<String> REPORTED = List.of(
            "server_version",
            "server_encoding",
            "client_encoding",
            "application_name",
            "is_superuser",
            "session_authorization",
            "DateStyle",
            "IntervalStyle",
            TIME_ZONE,
            "integer_datetimes",
            "standard_conforming_strings");

    private static final Map<String, Definition> DEFINITIONS = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** {@code aliases} matches the ways to ask for {@code initial}, and is null if the setting is free. */
    private record Definition(
            String name, String initial, @Nullable String aliases) {}

    static {
        fixed("server_version", "15.0 (Pumphouse)", "");
        fixed("server_version_num", "150000", "");
        fixed("server_encoding", "UTF8", "");
        fixed("client_encoding", "UTF8", "'?(utf-?8|unicode|sql_ascii)'?");
        fixed("is_superuser", "off", "");
        fixed("session_authorization", PostgresPort.NAME, "");
        fixed("role", "none", PostgresPort.NAME);
        fixed("DateStyle", "ISO, MDY", "iso(, *(mdy|dmy|ymd))?");
        fixed("IntervalStyle", "postgres", "");
        fixed("bytea_output", "hex", "");
        fixed("integer_datetimes", "on", "");
        fixed("standard_conforming_strings", "on", "true");
        fixed("max_identifier_length", "63", "");
        fixed("max_index_keys", "32", "");
        fixed("lc_collate", "C", "");
        fixed(ISOLATION, "read committed", "read uncommitted");
        fixed("default_transaction_isolation", "read committed", "read uncommitted");
        free(TIME_ZONE, "UTC");
        free(TIMEOUT, "0");
        free("application_name", "");
        free("search_path", "public");
        free("extra_float_digits", "1");
        free("client_min_messages", "notice");
        free("lock_timeout", "0");
        free("idle_in_transaction_session_timeout", "0");
        free("transaction_read_only", "off");
        free("default_transaction_read_only", "off");
        free("row_security", "on");
        free("jit", "off");
        free("query_group", "default");
        Warehouse.SETTINGS.forEach(name -> free(name, "off"));
    }

    private final Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, String> initial = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, String> reported = new HashMap<>();

    /** {@code asked} are those of the start-up message, where {@code options} holds more, as {@code -c name=value}. */
    Variables(Map<String, String> asked, int processId) {
        DEFINITIONS.values().forEach(definition -> values.put(definition.name(), definition.initial()));
        values.put("pumphouse.process_id", Integer.toString(processId));
        asked.forEach((name, value) -> {
            if (name.equals("options")) {
                Pattern.compile("(?:-c *|--)([\\w.]+)=((?:\\\\.|\\S)*+)")
                        .matcher(value)
                        .results()
                        .forEach(option -> set(option.group(1), option.group(2).replaceAll("\\\\(.)", "$1")));
            } else {
                set(name, value);
            }
        });
        initial.putAll(values);
    }

    private static void fixed(String name, String value, String aliases) {
        DEFINITIONS.put(name, new Definition(name, value, aliases));
    }

    private static void free(String name, String value) {
        DEFINITIONS.put(name, new Definition(name, value, null));
    }

    /** The name as PostgreSQL spells it. */
    static String spelling(String name) {
        Definition definition = DEFINITIONS.get(name);
        return definition == null ? name : definition.name();
    }

    String get(String name) {
        String value = values.get(name);
        if (value == null) {
            throw unknown(name);
        }
        return value;
    }

    /** A name with a dot is the client's own. */
    void set(String name, String value) {
        Definition definition = DEFINITIONS.get(name);
        if (definition == null && !name.contains(".")) {
            throw unknown(name);
        }
        if (name.length() + value.length() > MOST_LENGTH
                || (values.size() >= MOST_VARIABLES && !values.containsKey(name))) {
            throw new PgException(
                    PgException.LIMIT,
                    "A connection may have " + MOST_VARIABLES + " settings, of " + MOST_LENGTH + " characters each");
        }
        if (definition != null && definition.aliases() != null) {
            if (!value.equalsIgnoreCase(definition.initial()) && !value.matches("(?i)" + definition.aliases())) {
                throw new PgException(
                        PgException.NOT_SUPPORTED, definition.name() + " can only be '" + definition.initial() + "'");
            }
            return;
        }
        if (name.equalsIgnoreCase(TIME_ZONE)) {
            zoneOf(value);
        } else if (name.equalsIgnoreCase(TIMEOUT)) {
            lengthOf(value);
        }
        values.put(name, value);
    }

    void reset(String name) {
        set(name, initial.getOrDefault(name, ""));
    }

    void resetAll() {
        restore(initial);
    }

    /** A copy, with the names in lower case. */
    SortedMap<String, String> all() {
        SortedMap<String, String> all = new TreeMap<>();
        values.forEach((name, value) -> all.put(name.toLowerCase(Locale.ROOT), value));
        return all;
    }

    void restore(Map<String, String> earlier) {
        values.clear();
        values.putAll(earlier);
    }

    ZoneId zone() {
        return zoneOf(get(TIME_ZONE));
    }

    Duration timeout() {
        return lengthOf(get(TIMEOUT));
    }

    /** Sends a ParameterStatus for each that has changed. */
    void report(Wire wire) {
        for (String name : REPORTED) {
            String value = get(name);
            if (!value.equals(reported.put(name, value))) {
                wire.begin('S').string(name).string(value).end();
            }
        }
    }

    /** A bare number counts hours to the east. Any other offset is POSIX's, and counts to the west. */
    private static ZoneId zoneOf(String name) {
        Matcher offset = OFFSET.matcher(name);
        try {
            if (!offset.matches()) {
                return ZoneId.of(name.equalsIgnoreCase("utc") ? "UTC" : name);
            }
            boolean isPosix = offset.group(1) != null || offset.group(4) != null;
            int sign = offset.group(2).equals("-") == isPosix ? 1 : -1;
            return ZoneOffset.ofHoursMinutes(
                    sign * Integer.parseInt(offset.group(3)),
                    sign * Integer.parseInt(Objects.requireNonNullElse(offset.group(4), "0")));
        } catch (DateTimeException unknown) {
            throw new PgException(PgException.BAD_SETTING, "There is no time zone called " + name);
        }
    }

    private static Duration lengthOf(String text) {
        Matcher length = LENGTH.matcher(text);
        if (!length.matches()) {
            throw new PgException(PgException.BAD_SETTING, TIMEOUT + " must be a length of time, such as '30s'");
        }
        String unit = Objects.requireNonNullElse(length.group(2), "ms");
        return Duration.ofMillis(Long.parseLong(length.group(1)) * requireNonNull(UNIT_MILLIS.get(unit)));
    }

    private static PgException unknown(String name) {
        return new PgException(PgException.UNKNOWN_SETTING, "There is no setting called " + name);
    }
}
