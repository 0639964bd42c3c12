package pumphouse.api.server;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import pumphouse.connectors.OptionType;
import pumphouse.definitions.document.Node;
import pumphouse.sql.Lengths;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.SqlException;

/**
 * A value in a configuration file, with a name such as {@code keys[0].role}. An error gives its place and its name, but never quotes it.
 *
 * @param file paths are relative to it
 * @param environment for each {@code ${NAME}}
 */
record Setting(Path file, Map<String, String> environment, String name, Node node) {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)}");
    private static final int MOST_PORT = 65_535;

    Setting withOnly(String... names) {
        List<String> known = List.of(names);
        entries().forEach((given, value) -> {
            if (!known.contains(given)) {
                String hint = Wording.closest(given, known)
                        .map(match -> "Did you mean " + match + "?")
                        .orElse("Those here are " + Wording.list(known, "and") + ".");
                // What does not look like a setting's name may be a secret that lost its colon.
                String shown = given.matches("[\\w-]{1,15}|[a-z_]+") ? " " + given : " of that name";
                throw new StartException(value.span() + ": There is no setting" + shown + ". " + hint);
            }
        });
        return this;
    }

    Map<String, Node> entries() {
        if (node instanceof Node.Absent) {
            return Map.of();
        }
        if (node instanceof Node.Mapping mapping) {
            return mapping.entries();
        }
        throw wrong("must be lines of the form name: value");
    }

    Setting child(String key) {
        return new Setting(
                file,
                environment,
                name.isEmpty() ? key : name + "." + key,
                entries().getOrDefault(key, new Node.Absent(node.span())));
    }

    Optional<Setting> find(String key) {
        return entries().containsKey(key) ? Optional.of(child(key)) : Optional.empty();
    }

    Setting get(String key) {
        return find(key).orElseThrow(() -> child(key).wrong("is missing"));
    }

    List<Setting> list(String key) {
        Setting list = child(key);
        if (list.node instanceof Node.Sequence sequence) {
            return IntStream.range(0, sequence.items().size())
                    .mapToObj(index -> new Setting(
                            file,
                            environment,
                            list.name + "[" + index + "]",
                            sequence.items().get(index)))
                    .toList();
        }
        if (list.node instanceof Node.Absent) {
            return List.of();
        }
        throw list.wrong("must be a list, as in [a, b]");
    }

    Set<String> texts(String key, String pattern, String expected) {
        return list(key).stream().map(item -> item.matching(pattern, expected)).collect(Collectors.toSet());
    }

    String matching(String pattern, String expected) {
        if (node instanceof Node.Scalar scalar) {
            String text = VARIABLE.matcher(scalar.text())
                    .replaceAll(variable -> Matcher.quoteReplacement(variable(variable.group(1))));
            if (text.matches(pattern)) {
                return text;
            }
        }
        throw wrong("must be " + expected);
    }

    /** The text, which must be of that type. */
    String of(OptionType<?> type) {
        String text = matching("(?s).*", type.description());
        if (type.reader().apply(text).isEmpty()) {
            throw wrong("must be " + type.description());
        }
        return text;
    }

    Path path() {
        return file.resolveSibling(matching("[^\\x00]+", "a path"));
    }

    /** Another program's settings, whose names are not checked here. */
    Map<String, String> pairs() {
        return entries().keySet().stream()
                .collect(Collectors.toMap(key -> key, key -> child(key).matching("(?s).*", "text")));
    }

    int port() {
        return number(0, MOST_PORT);
    }

    int number(int least, int most) {
        String expected = "a number from " + least + " to " + most;
        int number = Integer.parseInt(matching("\\d{1,5}", expected));
        if (number < least || number > most) {
            throw wrong("must be " + expected);
        }
        return number;
    }

    Duration length() {
        String expected = "a length of time, such as 5 minutes";
        try {
            return Duration.ofMillis(Lengths.millis(new Located(matching("[1-9].*", expected), node.span())));
        } catch (SqlException malformed) {
            throw wrong("must be " + expected);
        }
    }

    StartException wrong(String what) {
        return new StartException(node.span() + ": " + (name.isEmpty() ? "The file" : name) + " " + what + ".");
    }

    private String variable(String variable) {
        return Optional.ofNullable(environment.get(variable))
                .orElseThrow(() -> wrong("needs the environment variable " + variable + ", which is not set"));
    }
}
