package pumphouse.runtime.script;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.runtime.files.RunSettings;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.Span;

/** What the directives of one case say: how it is set up, what it does, and what it expects of the compiler. */
final class Directives {
    private static final int MAX_SHARDS = 9999;
    private static final Pattern COUNT = Pattern.compile("[1-9]\\d{0,3}\\b");
    private static final Pattern SHARD = Pattern.compile("shard=(\\d{1,4})(?!\\S)");
    private static final Pattern KEY = Pattern.compile("key=(\\S+)");
    private static final Pattern PARAMETER = Pattern.compile("([^=\\s]+)=(.*)");

    @Nullable
    Located application;

    @Nullable
    String applicationName;

    @Nullable
    ExpectedDiagnostic refusal;

    final Map<String, String> parameters = new LinkedHashMap<>();
    final Map<Located, String> references = new LinkedHashMap<>();
    final Map<Located, Integer> shardCounts = new LinkedHashMap<>();
    final List<ExpectedDiagnostic> warnings = new ArrayList<>();
    final List<Span> evaluations = new ArrayList<>();
    final List<Action> actions = new ArrayList<>();

    private long clock = RunSettings.DEFAULT_START;
    private boolean ended;

    /** Reads directives, each without its {@code !} and with its indented lines. */
    Directives(List<Span> directives) {
        for (Span directive : directives) {
            Words words = new Words(directive);
            read(words);
            words.requireEnd();
        }
    }

    Stream<Action.Put> puts() {
        return actions.stream().filter(Action.Put.class::isInstance).map(Action.Put.class::cast);
    }

    private void read(Words words) {
        String name = words.word("a directive");
        Span place = words.last();
        switch (name) {
            case "application" -> {
                application = words.name("a path");
                applicationName = words.atEnd() ? null : words.name("a name").value();
            }
            case "parameter" -> {
                MatchResult given = words.skip(PARAMETER).orElseThrow(() -> words.expected("NAME=VALUE"));
                parameters.put(given.group(1), given.group(2));
            }
            case "reference" ->
                references.put(
                        words.name("a table's name"), joined(lines(words)).value());
            case "shards" ->
                shardCounts.put(
                        words.name("a source's name"),
                        Integer.valueOf(words.skip(COUNT)
                                .orElseThrow(() -> words.expected("a count from 1 to " + MAX_SHARDS))
                                .group()));
            case "at" -> {
                moveClock(words, false);
                if (!words.atEnd()) {
                    read(words);
                }
            }
            case "outage" -> moveClock(words, true);
            case "put" -> act(place, put(words, false));
            case "record" -> act(place, put(words, true));
            case "restart" -> act(place, new Action.Restart());
            case "end" -> {
                act(place, new Action.End());
                ended = true;
            }
            case "expect" -> actions.add(expect(words));
            case "error" -> actions.add(new Action.ExpectError(ExpectedError.read(words)));
            case "refused" -> refusal = ExpectedDiagnostic.read(words);
            case "warning" -> warnings.add(ExpectedDiagnostic.read(words));
            case "eval" ->
                lines(words).stream()
                        .map(Located::span)
                        .filter(line -> !new Words(line).atEnd())
                        .forEach(evaluations::add);
            default -> throw Words.invalid(place, "There is no directive called " + name);
        }
    }

    private void act(Span place, Action action) {
        if (ended) {
            throw Words.invalid(place, "Only expectations may follow !end");
        }
        actions.add(action);
    }

    private void moveClock(Words words, boolean outage) {
        long time = ScriptTime.read(words, clock);
        if (time < clock) {
            throw Words.invalid(words.last(), "The clock cannot go back from " + ScriptTime.format(clock));
        }
        if (time > clock) {
            act(words.last(), new Action.Clock(time, outage));
            clock = time;
        }
    }

    private static Action put(Words words, boolean oneRecord) {
        Located stream = words.name("a stream's name");
        Optional<MatchResult> key = words.skip(KEY);
        int shard =
                words.skip(SHARD).map(found -> Integer.valueOf(found.group(1))).orElse(0);
        String partitionKey =
                key.or(() -> words.skip(KEY)).map(found -> found.group(1)).orElse(null);
        List<Located> records = lines(words);
        return new Action.Put(stream, shard, partitionKey, oneRecord ? List.of(joined(records)) : records);
    }

    private Action expect(Words words) {
        Located stream = words.name("a stream's name");
        List<ExpectedRow> rows = new ArrayList<>();
        if (!words.skip("nothing")) {
            do {
                rows.add(ExpectedRow.read(words, clock));
                words.skip(',');
            } while (!words.atEnd());
        }
        return new Action.Expect(stream, rows);
    }

    /** The rest of this line, and the lines below less their common indentation. With neither, one empty line. */
    private static List<Located> lines(Words words) {
        Span first = words.restOfLine();
        List<Span> below = words.linesBelow();
        int indent = below.stream()
                .map(Words::textOf)
                .mapToInt(line -> line.length() - line.stripLeading().length())
                .min()
                .orElse(0);
        List<Span> lines = new ArrayList<>();
        if (first.end() > first.start() || below.isEmpty()) {
            lines.add(first);
        }
        below.forEach(line -> lines.add(new Span(line.text(), line.start() + indent, line.end())));
        return lines.stream().map(line -> new Located(Words.textOf(line), line)).toList();
    }

    private static Located joined(List<Located> lines) {
        return new Located(
                lines.stream().map(Located::value).collect(Collectors.joining("\n")),
                lines.get(0).span());
    }
}
