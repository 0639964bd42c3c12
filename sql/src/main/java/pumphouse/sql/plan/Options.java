package pumphouse.sql.plan;

import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/**
 * The {@code WITH (...)} list of a statement. Each module reads, and checks, the options that are its own.
 *
 * @param values by lower-case name; a number or boolean is held as its text
 * @param owner the name in the statement, to blame for an option that is missing
 */
public record Options(Map<String, Located> values, Span owner) {
    public Options {
        values = Collections.unmodifiableMap(new LinkedHashMap<>(values));
    }

    public Optional<Located> find(String name) {
        return Optional.ofNullable(values.get(name));
    }

    /** These options with one added or replaced. */
    public Options with(String name, Located value) {
        Map<String, Located> changed = new LinkedHashMap<>(values);
        changed.put(name, value);
        return new Options(changed, owner);
    }

    /** The value in lower case, which must be one of {@code allowed}. */
    public Optional<String> choice(String name, String... allowed) {
        return find(name).map(option -> {
            String value = option.value().toLowerCase(Locale.ROOT);
            if (!Arrays.asList(allowed).contains(value)) {
                throw new SqlException(
                        ErrorCode.INVALID_OPTION,
                        option.span(),
                        "Option %s cannot be '%s'".formatted(name, option.value()),
                        "Use one of: " + String.join(", ", allowed) + ".");
            }
            return value;
        });
    }

    public Optional<Boolean> flag(String name) {
        return choice(name, "true", "false").map(Boolean::parseBoolean);
    }
}
