package pumphouse.runtime.script;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import pumphouse.runtime.application.Application;
import pumphouse.runtime.application.UsageException;
import pumphouse.runtime.files.Bindings;
import pumphouse.runtime.files.Input;
import pumphouse.runtime.files.Offers;
import pumphouse.sql.plan.Source;
import pumphouse.sql.text.Diagnostic;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;
import pumphouse.sql.text.SqlText;

/** One case of a script, with the SQL and directives that all the script's cases share. */
public final class ScriptCase {
    private final String name;
    private final Span heading;
    private final Path folder;
    private final List<Span> sql;
    private final List<Span> directiveTexts;

    ScriptCase(String name, Span heading, Path folder, List<Span> sql, List<Span> directiveTexts) {
        this.name = name;
        this.heading = heading;
        this.folder = folder;
        this.sql = sql;
        this.directiveTexts = directiveTexts;
    }

    /** The script's file, then the case's name if it has one. */
    public String title() {
        return heading.text().name() + (name.isEmpty() ? "" : ": " + name);
    }

    /**
     * Checks the case's expectations one record a step, then requires the same output in each of {@code otherWays}.
     *
     * @throws ScriptFailure if the case fails
     * @throws SqlException if the script, or SQL that should compile, is wrong
     */
    public void run(Collection<Way> otherWays) throws IOException {
        Directives directives = new Directives(directiveTexts);
        try {
            if (directives.refusal != null) {
                Application application = application(directives);
                directives.refusal.check(refusalOf(() -> compile(application, directives)));
            } else {
                run(application(directives), directives, otherWays);
            }
        } catch (UsageException e) {
            throw new ScriptFailure(heading, inScriptTerms(e.getMessage()));
        }
    }

    /** What the case puts through the engine, for another runner to try. A case that is refused has nothing. */
    public List<Recording> recordings() throws IOException {
        Directives directives = new Directives(directiveTexts);
        if (directives.refusal != null) {
            return List.of();
        }
        Application application = application(directives);
        List<Recording> recordings = new ArrayList<>();
        List<Source> expressions = directives.evaluations.stream()
                .flatMap(line -> new Evaluation(line).asSource(application.texts()).stream())
                .toList();
        if (!expressions.isEmpty()) {
            recordings.add(Recording.ofExpressions(title(), expressions));
        }
        if (directives.evaluations.isEmpty() || !directives.actions.isEmpty()) {
            Fixture fixture = new Fixture(compile(application, directives), directives, heading);
            recordings.add(Recording.of(title(), fixture, directives.actions));
        }
        return recordings;
    }

    /** The error that {@code compilation} throws, if any. */
    static List<Diagnostic> refusalOf(Runnable compilation) {
        try {
            compilation.run();
            return List.of();
        } catch (SqlException e) {
            return List.of(e.diagnostic());
        }
    }

    private void run(Application application, Directives directives, Collection<Way> otherWays) throws IOException {
        evaluate(directives.evaluations, application.texts());
        if (!directives.evaluations.isEmpty() && directives.actions.isEmpty() && directives.warnings.isEmpty()) {
            return;
        }
        Bindings bindings = compile(application, directives);
        directives.warnings.forEach(warning -> warning.check(bindings.plan().warnings()));
        Fixture fixture = new Fixture(bindings, directives, heading);
        Transcript checked = playAndCheck(fixture, directives.actions);
        for (Way way : otherWays) {
            Player player = new Player(fixture, way);
            directives.actions.stream()
                    .filter(action -> !(action instanceof Action.Expect || action instanceof Action.ExpectError))
                    .forEach(player::play);
            player.flush();
            checked.requireSame(player.transcript(), way, heading);
        }
    }

    private Transcript playAndCheck(Fixture fixture, List<Action> actions) {
        Player player = new Player(fixture, Way.ONE_RECORD_A_STEP);
        Expectations expectations = new Expectations(player.transcript());
        for (Action action : actions) {
            if (action instanceof Action.Expect rows) {
                expectations.check(rows);
            } else if (action instanceof Action.ExpectError error) {
                expectations.check(error.error());
            } else {
                expectations.beforeAction();
                player.play(action);
                player.flush();
            }
        }
        expectations.atEnd(heading);
        return player.transcript();
    }

    /** Reports every wrong line, since they are independent. */
    private void evaluate(List<Span> lines, List<SqlText> texts) {
        List<String> failures = new ArrayList<>();
        for (Span line : lines) {
            try {
                new Evaluation(line).check(texts);
            } catch (ScriptFailure | SqlException e) {
                failures.add(e.getMessage());
            }
        }
        if (!failures.isEmpty()) {
            throw new ScriptFailure(
                    heading,
                    "%s of %s expressions are wrong\n%s"
                            .formatted(failures.size(), lines.size(), String.join("\n", failures)));
        }
    }

    private Application application(Directives directives) throws IOException {
        Application named = directives.application == null
                ? new Application(name, folder, List.of(), List.of())
                : Application.choose(
                        Application.readAll(folder.resolve(directives.application.value()), directives.parameters),
                        Application::name,
                        directives.applicationName);
        List<SqlText> texts = new ArrayList<>(named.texts());
        if (sql.stream().anyMatch(piece -> !new Words(piece).atEnd())) {
            texts.add(ownSql());
        }
        return new Application(named.name(), named.folder(), texts, named.warnings());
    }

    /** The script with all but this case's SQL left blank, so that every line keeps its number. */
    private SqlText ownSql() {
        String script = heading.text().content();
        StringBuilder kept = new StringBuilder();
        int position = 0;
        for (Span piece : sql) {
            kept.append(script.substring(position, piece.start()).replaceAll("[^\\n]+", ""));
            kept.append(Words.textOf(piece));
            position = piece.end();
        }
        return new SqlText(heading.text().name(), kept.toString());
    }

    private static Bindings compile(Application application, Directives directives) {
        Offers samples = new Offers();
        directives
                .puts()
                .collect(Collectors.groupingBy(
                        put -> put.stream().value().toUpperCase(Locale.ROOT),
                        LinkedHashMap::new,
                        Collectors.flatMapping(
                                put -> put.records().stream().map(Located::value), Collectors.joining("\n"))))
                .forEach((stream, records) -> samples.add(stream, input("the records of " + stream, records)));
        Offers references = new Offers();
        directives.references.forEach(
                (table, rows) -> references.add(table.value(), input("!reference " + table.value(), rows)));
        return Bindings.compile(application, samples, references, Map.of());
    }

    private static Input input(String name, String content) {
        return Input.finished(name, () -> new ByteArrayInputStream(content.getBytes(StandardCharsets.UTF_8)));
    }

    private static String inScriptTerms(String message) {
        return message.replace("--application", "!application PATH NAME")
                .replaceAll("--reference (.*)=FILE", "!reference $1");
    }
}
