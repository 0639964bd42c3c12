package pumphouse.connectors;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import pumphouse.connectors.lambda.Preprocessing;

/** The manual's tables of options are made from the code. Run with -Dmanual.update=true to write them again. */
class OptionTablesTest {
    private static final Path MANUAL = Path.of(System.getProperty("pumphouse.root"), "docs", "connectors");
    private static final Pattern TABLE = Pattern.compile("(?m)^<!-- options of (.+) -->\n(?:\\|.*\n)*");

    @Test
    void theManualHasEveryConnectorsOptionsAsTheyAre() throws IOException {
        Map<String, List<Option<?>>> tables = new HashMap<>(Map.of(
                "every source",
                CommonOptions.OF_SOURCES,
                "every sink",
                CommonOptions.OF_SINKS,
                "preprocess",
                Preprocessing.FURTHER_OPTIONS,
                "source stream",
                CommonOptions.OF_STREAM_SOURCES,
                "sink stream",
                CommonOptions.OF_STREAM_SINKS));
        Connectors.SOURCES.forEach(source -> tables.put("source " + source.name(), source.options()));
        Connectors.SINKS.forEach(sink -> tables.put("sink " + sink.name(), sink.options()));
        Set<String> found = new HashSet<>();
        try (Stream<Path> pages = Files.list(MANUAL)) {
            for (Path page : pages.toList()) {
                String current = TABLE.matcher(Files.readString(page)).replaceAll(table -> {
                    found.add(table.group(1));
                    return Matcher.quoteReplacement(
                            table(table.group(1), tables.getOrDefault(table.group(1), List.of())));
                });
                if (Boolean.getBoolean("manual.update")) {
                    Files.writeString(page, current);
                }
                assertThat(page).content(StandardCharsets.UTF_8).isEqualTo(current);
            }
        }
        assertThat(found).containsExactlyInAnyOrderElementsOf(tables.keySet());
    }

    private static String table(String owner, List<Option<?>> options) {
        return "<!-- options of " + owner + " -->\n| Option | Value | Default | Meaning |\n|---|---|---|---|\n"
                + options.stream()
                        .map(option -> "| `%s` | %s | %s | %s |\n"
                                .formatted(
                                        option.name(), option.type().description(), fallback(option), option.meaning()))
                        .collect(Collectors.joining());
    }

    private static String fallback(Option<?> option) {
        if (option.required()) {
            return "required";
        }
        return option.fallback() == null ? "" : "`" + option.fallback() + "`";
    }
}
