package pumphouse.runtime.files;

import java.io.Closeable;
import java.io.IOException;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.CommonOptions;
import pumphouse.connectors.Incoming;
import pumphouse.connectors.Option;
import pumphouse.connectors.Secrets;
import pumphouse.connectors.Settings;
import pumphouse.connectors.Surroundings;
import pumphouse.connectors.aws.AwsOptions;
import pumphouse.connectors.aws.StandIns;
import pumphouse.connectors.lambda.FunctionTarget;
import pumphouse.connectors.lambda.Preprocessing;
import pumphouse.connectors.lambda.Preprocessor;
import pumphouse.runtime.application.Application;
import pumphouse.sql.plan.Options;
import pumphouse.sql.text.Located;

/**
 * The functions that the sources of one run call.
 *
 * <p>An AWS definition is often run only to see what it gives, by someone who does not mean to reach AWS. So its Lambdas
 * are called only if something says where: a stand-in, or an endpoint.
 */
public final class Preprocessors {
    /** For records that have been preprocessed already. */
    public static final Preprocessors NONE = new Preprocessors("", null, StandIns.NONE);

    private static final int MOST_ATTEMPTS = 5;
    private static final long FIRST_PAUSE_MILLIS = 50;

    private final String application;
    private final @Nullable Surroundings surroundings;
    private final StandIns standIns;

    /** One source's function. With nobody there to mend it, it is given up after a few failures in a row. */
    public record Function(String source, Preprocessor preprocessor, Secrets secrets) implements Closeable {
        /** As {@link Preprocessor#finish}. */
        public List<Optional<Incoming>> apply(List<Incoming> records) throws IOException {
            preprocessor.add(records);
            for (int attempt = 1; ; attempt++) {
                try {
                    return preprocessor.finish();
                } catch (IOException failure) {
                    if (attempt == MOST_ATTEMPTS) {
                        throw new IOException(
                                "The records of " + source + " cannot be preprocessed. " + secrets.describe(failure));
                    }
                    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(FIRST_PAUSE_MILLIS << attempt));
                }
            }
        }

        @Override
        public void close() {
            preprocessor.close();
        }
    }

    private Preprocessors(String application, @Nullable Surroundings surroundings, StandIns standIns) {
        this.application = application;
        this.surroundings = surroundings;
        this.standIns = standIns;
    }

    /** For an application of the machine's own user. */
    public static Preprocessors of(Application application, StandIns standIns) {
        return new Preprocessors(
                application.name(), Surroundings.of(application.folder(), System.getenv(), standIns), standIns);
    }

    /** For a server, which calls every function as its connectors do. */
    public static Preprocessors callingAll(String application, Surroundings surroundings) {
        return new Preprocessors(
                application, surroundings, StandIns.NONE.withLambdas(Map.of(StandIns.EVERY, StandIns.ITSELF)));
    }

    /** Null if the source has no function, or one that is not to be called. */
    public @Nullable Function open(String source, Options options) throws IOException {
        if (surroundings == null
                || !Preprocessing.isAskedBy(options)
                || leftUncalled(options).isPresent()) {
            return null;
        }
        // A run starts no connector, so the variables of its options need not be set.
        Map<String, Located> own = new HashMap<>(options.values());
        own.keySet()
                .retainAll(Stream.concat(
                                Stream.of(Preprocessing.PREPROCESS, CommonOptions.STREAM),
                                Preprocessing.FURTHER_OPTIONS.stream())
                        .map(Option::name)
                        .toList());
        Settings settings = new Settings(new Options(own, options.owner()), surroundings);
        return new Function(
                source,
                new Preprocessor(settings, application, source, InstantSource.system()),
                settings.secrets(Preprocessing.FURTHER_OPTIONS));
    }

    /** The Lambda of a definition's source, if nothing says where to call it. */
    public Optional<String> leftUncalled(Options source) {
        boolean isOfDefinition = source.find("mapping")
                .filter(mapping -> mapping.value().equalsIgnoreCase("kda"))
                .isPresent();
        return source.find(Preprocessing.PREPROCESS.name())
                .filter(given -> surroundings != null
                        && isOfDefinition
                        && source.find(AwsOptions.ENDPOINT.name()).isEmpty())
                .flatMap(given -> new FunctionTarget(given.value().strip()).nameInAws())
                .filter(function -> !standIns.mentions(function));
    }
}
