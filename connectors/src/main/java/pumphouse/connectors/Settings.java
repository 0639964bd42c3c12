package pumphouse.connectors;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Schema;
import pumphouse.sql.Names;
import pumphouse.sql.plan.Options;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.SqlException;

/**
 * The options of one source or sink, with each {@code ${NAME}} taken from the environment. Messages quote an option as it
 * was written, so that a variable's value is never shown. Immutable.
 */
public final class Settings {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)}");

    private final Options options;
    private final @Nullable Surroundings surroundings;

    /** Ends the checks of one statement at an option whose variable only the server has. */
    static final class NotKnownHere extends RuntimeException {}

    /** Without surroundings, the settings can only be checked. */
    public Settings(Options options, @Nullable Surroundings surroundings) {
        this.options = options;
        this.surroundings = surroundings;
    }

    /** The value of an option that is required or has a default. */
    public <T> T get(Option<T> option) {
        return find(option)
                .orElseThrow(() -> invalid(
                        option,
                        "Option " + option.name() + " is missing",
                        "Add it: " + option.meaning().replace("`", "")));
    }

    public <T> Optional<T> find(Option<T> option) {
        return options.find(option.name())
                .map(this::expand)
                .or(() -> Optional.ofNullable(option.fallback()))
                .map(text -> option.type()
                        .reader()
                        .apply(text)
                        .orElseThrow(() -> invalid(
                                option,
                                "Option %s must be %s"
                                        .formatted(option.name(), option.type().description()),
                                option.meaning().replace("`", ""))));
    }

    /** Whether the statement itself has the option. */
    public boolean states(Option<?> option) {
        return options.find(option.name()).isPresent();
    }

    /** Refuses an option that is stated without another. */
    public void checkNeeds(Option<?> option, Option<?> other) {
        if (states(option) && !states(other)) {
            throw invalid(
                    option,
                    "Option " + option.name() + " needs the option " + other.name(),
                    "Add that, or remove this.");
        }
    }

    /** The file or folder that an option names, if the application may use it. */
    public Path path(Option<String> option) {
        return surroundings().path(get(option), written(option));
    }

    /** Throws unless the application may use a path that an option has led to. */
    public void checkPath(String path, Option<?> option) {
        var unused = surroundings().path(path, written(option));
    }

    /** As {@link Surroundings#isOwn}. */
    public boolean isOwn() {
        return surroundings().isOwn();
    }

    /** The folder in which to run the command that an option gives, if the application may run one. */
    public Path folderForCommand(Option<?> option) {
        return surroundings().folderForCommand(written(option));
    }

    /** See {@link Surroundings#standIn}. */
    public Optional<String> standIn(String function) {
        return surroundings().standIn(function);
    }

    /** The indexes of the columns that an option lists; none if it is absent. */
    public List<Integer> columns(Option<List<String>> option, Schema schema) {
        return find(option).orElse(List.of()).stream()
                .map(name -> Names.match(name, schema.names())
                        .map(schema.names()::indexOf)
                        .orElseThrow(() -> invalid(
                                option,
                                "Option " + option.name() + " names a column that the rows do not have",
                                Wording.suggest(name, schema.names(), "columns"))))
                .toList();
    }

    /** An error at the option, or at the statement's name if it does not have it. */
    public SqlException invalid(Option<?> option, String message, String hint) {
        return new SqlException(ErrorCode.INVALID_OPTION, written(option).span(), message, hint);
    }

    /** The option as it stands in the SQL, with its variables' names; empty if it is absent. */
    public Located written(Option<?> option) {
        return options.find(option.name()).orElse(new Located("", options.owner()));
    }

    /** What to keep out of messages: the value of every variable, and of those of {@code declared} that are secret. */
    public Secrets secrets(List<Option<?>> declared) {
        Map<String, String> standIns = new HashMap<>();
        declared.stream()
                .filter(Option::secret)
                .forEach(option -> options.find(option.name())
                        .ifPresent(given -> standIns.put(expand(given), "<" + option.name() + ">")));
        options.values()
                .values()
                .forEach(given -> VARIABLE.matcher(given.value())
                        .results()
                        .forEach(found -> standIns.put(surroundings().variable(found.group(1), given), found.group())));
        return new Secrets(standIns);
    }

    /** An option's text, with its variables replaced. */
    public String expand(Located option) {
        return VARIABLE.matcher(option.value()).find() ? expand(option, surroundings()) : option.value();
    }

    public static String expand(Located option, Surroundings surroundings) {
        return VARIABLE.matcher(option.value())
                .replaceAll(found -> Matcher.quoteReplacement(surroundings.variable(found.group(1), option)));
    }

    private Surroundings surroundings() {
        if (surroundings == null) {
            throw new NotKnownHere();
        }
        return surroundings;
    }
}
