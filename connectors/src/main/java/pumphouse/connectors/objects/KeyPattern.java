package pumphouse.connectors.objects;

import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import pumphouse.connectors.Parcel;

/** Names objects as Firehose does: {@code <prefix><name>-1-yyyy-MM-dd-HH-mm-ss-<uuid>}, in UTC. Immutable. */
public final class KeyPattern {
    private static final String BY_HOUR = "!{timestamp:yyyy/MM/dd/HH}/";
    private static final Pattern EXPRESSION = Pattern.compile("!\\{(?:timestamp:([^}]+)|firehose:random-string)}");
    private static final Pattern LEAVES_ITS_FOLDER = Pattern.compile("(?:^|[/\\\\])\\.\\.?[/\\\\]|\\p{Cc}");
    private static final DateTimeFormatter IN_NAME = formatter("yyyy-MM-dd-HH-mm-ss");
    private static final int RANDOM_STRING_LENGTH = 11;

    /** A key takes 1,024 bytes in S3, and the rest is left for the name. */
    private static final int LONGEST_PREFIX = 800;

    private static final int LONGEST_NAME = 128;

    static final KeyPattern USUAL = new KeyPattern("");

    private final String prefix;

    private KeyPattern(String prefix) {
        this.prefix = prefix.contains("!{timestamp:") ? prefix : prefix + BY_HOUR;
    }

    /** Empty if an expression is unknown or malformed, or if the prefix is too long or leads upwards. */
    public static Optional<KeyPattern> parse(String prefix) {
        if (EXPRESSION.matcher(prefix).replaceAll("").contains("!{")) {
            return Optional.empty();
        }
        KeyPattern pattern = new KeyPattern(prefix);
        try {
            String sample = pattern.prefixAt(Instant.EPOCH, "0".repeat(RANDOM_STRING_LENGTH));
            return LEAVES_ITS_FOLDER.matcher(sample).find()
                            || sample.getBytes(StandardCharsets.UTF_8).length > LONGEST_PREFIX
                    ? Optional.empty()
                    : Optional.of(pattern);
        } catch (IllegalArgumentException | DateTimeException malformed) {
            return Optional.empty();
        }
    }

    /** The UUID starts with the parcel's number, so that the objects of one second still sort in the order of their rows. */
    String keyOf(String sink, Parcel parcel) {
        Instant time = Instant.ofEpochMilli(parcel.logTime());
        String id = parcel.id();
        UUID unique = new UUID(
                parcel.number() << 16 | HexFormat.fromHexDigits(id, 0, 4), HexFormat.fromHexDigitsToLong(id, 16, 32));
        String name = sink.replaceAll("[^\\w.-]|^\\.", "_");
        return prefixAt(time, id.substring(0, RANDOM_STRING_LENGTH))
                + String.join(
                        "-",
                        name.substring(0, Math.min(name.length(), LONGEST_NAME)),
                        "1",
                        IN_NAME.format(time),
                        unique.toString());
    }

    private String prefixAt(Instant time, String random) {
        return EXPRESSION
                .matcher(prefix)
                .replaceAll(found -> Matcher.quoteReplacement(
                        found.group(1) == null
                                ? random
                                : formatter(found.group(1)).format(time)));
    }

    private static DateTimeFormatter formatter(String pattern) {
        return DateTimeFormatter.ofPattern(pattern, Locale.US).withZone(ZoneOffset.UTC);
    }
}
