package pumphouse.connectors;

import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import pumphouse.sql.Lengths;
import pumphouse.sql.syntax.Wording;

/**
 * What an option's text may be.
 *
 * @param description completes "must be ...", and fills the manual's column
 * @param reader gives empty for text that is not of this type
 */
public record OptionType<T>(String description, Function<String, Optional<T>> reader) {
    public static final OptionType<String> TEXT =
            new OptionType<>("text", text -> Optional.of(text).filter(given -> !given.isBlank()));

    /** Read it with {@link Settings#path}. A deploy checks that the application may use it. */
    public static final OptionType<String> PATH = matching("a path", "[^\\x00]+");

    public static final OptionType<Boolean> FLAG = choice("true", "false").map(Boolean::valueOf);

    public static final OptionType<Duration> LENGTH =
            new OptionType<>("a length of time", text -> Lengths.parse(text).map(Duration::ofMillis));

    public static final OptionType<Duration> INTERVAL =
            LENGTH.where("a length of time above zero", length -> !length.isZero());

    public static final OptionType<URI> URL = new OptionType<>("an http or https URL", OptionType::url);

    /** Items between commas. */
    public static final OptionType<List<String>> LIST = new OptionType<>(
            "a list with commas",
            text -> Optional.of(
                            Stream.of(text.split(",", -1)).map(String::strip).toList())
                    .filter(items -> !items.contains("")));

    private static final Pattern SIZE = Pattern.compile("(\\d{1,9}) ?(B|KB|MB|GB)", Pattern.CASE_INSENSITIVE);
    private static final List<String> SIZE_UNITS = List.of("B", "KB", "MB", "GB");

    /** Case is ignored, and the value is as it is spelled here. */
    public static OptionType<String> choice(String... allowed) {
        return new OptionType<>(
                Wording.list(List.of(allowed), "or"),
                text -> Stream.of(allowed)
                        .filter(text.strip()::equalsIgnoreCase)
                        .findFirst());
    }

    public static OptionType<String> matching(String description, String regex) {
        return TEXT.where(description, text -> text.matches(regex));
    }

    /** A number of bytes, written as {@code 64 MB}. A KB is 1,024 of them. */
    public static OptionType<Long> size(String least, String most) {
        long lowest = bytes(least).orElseThrow();
        long highest = bytes(most).orElseThrow();
        return new OptionType<>(
                "a size from " + least + " to " + most,
                text -> bytes(text).filter(size -> lowest <= size && size <= highest));
    }

    public <U> OptionType<U> map(Function<T, U> conversion) {
        return new OptionType<>(description, text -> reader.apply(text).map(conversion));
    }

    public OptionType<T> where(String narrower, Predicate<T> condition) {
        return new OptionType<>(narrower, text -> reader.apply(text).filter(condition));
    }

    /** Reads a size, such as {@code 64 MB}. */
    public static Optional<Long> bytes(String text) {
        return Optional.of(SIZE.matcher(text.strip()))
                .filter(Matcher::matches)
                .map(size -> Long.parseLong(size.group(1))
                        << (10 * SIZE_UNITS.indexOf(size.group(2).toUpperCase(Locale.ROOT))));
    }

    private static Optional<URI> url(String text) {
        try {
            return Optional.of(new URI(text.strip()))
                    .filter(url -> url.getHost() != null
                            && String.valueOf(url.getScheme()).matches("(?i)https?"));
        } catch (URISyntaxException malformed) {
            return Optional.empty();
        }
    }
}
