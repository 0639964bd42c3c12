package pumphouse.connectors;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.lambda.Preprocessing;
import pumphouse.formats.Layouts;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.Sink;
import pumphouse.sql.plan.Source;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.SqlException;

/** Checks the options of a plan's sources and sinks, without reaching any system. Faults are {@code SqlException}s. */
public final class ConnectorChecks {
    private static final List<String> TIME_OPTIONS = List.of("rowtime", "rowtime_unit", "lateness", "idle");

    private ConnectorChecks() {}

    /** With no surroundings, what depends on a variable or a path is left for the deploy to check. */
    public static void check(Plan plan, @Nullable Surroundings surroundings) {
        plan.sources().forEach(source -> check(source, surroundings));
        for (Sink sink : plan.sinks()) {
            Settings settings = new Settings(sink.options(), surroundings);
            checkEach(sink.options(), settings, Connectors.optionsOf(sink), Stream.of());
            asFarAsKnown(() -> {
                Cargo cargo = Cargo.of(sink, plan, settings);
                Connectors.of(sink).ifPresent(connector -> connector.check(settings, cargo));
            });
        }
    }

    public static void check(Source source, @Nullable Surroundings surroundings) {
        Options options = source.layout().options();
        Settings settings = new Settings(options, surroundings);
        checkEach(
                options,
                settings,
                Connectors.optionsOf(source),
                Stream.concat(Layouts.OPTION_NAMES.stream(), TIME_OPTIONS.stream()));
        asFarAsKnown(() -> Connectors.of(source).ifPresent(connector -> connector.check(settings, source)));
        asFarAsKnown(() -> Preprocessing.check(settings));
    }

    private static void checkEach(Options options, Settings settings, List<Option<?>> declared, Stream<String> others) {
        List<String> names =
                Stream.concat(declared.stream().map(Option::name), others).toList();
        options.values().forEach((name, value) -> {
            if (!name.equals("connector") && !names.contains(name)) {
                String connector = options.find("connector").map(Located::value).orElse(CommonOptions.STREAM_CONNECTOR);
                throw new SqlException(
                        ErrorCode.INVALID_OPTION,
                        value.span(),
                        "The connector %s has no option %s".formatted(connector, name),
                        Wording.closest(name, names)
                                .map(match -> "Did you mean " + match + "?")
                                .orElse("Its options are " + Wording.list(names, "and") + "."));
            }
        });
        declared.forEach(option -> asFarAsKnown(() -> checkOne(settings, option)));
        asFarAsKnown(() -> {
            var unused = settings.secrets(declared);
        });
    }

    private static void checkOne(Settings settings, Option<?> option) {
        if (option.required() || settings.states(option)) {
            Object value = settings.get(option);
            if (option.type().equals(OptionType.PATH)) {
                settings.checkPath((String) value, option);
            }
        }
    }

    private static void asFarAsKnown(Runnable check) {
        try {
            check.run();
        } catch (Settings.NotKnownHere leftForTheDeploy) {
            // Only the server has the application's variables and folders.
        }
    }
}
