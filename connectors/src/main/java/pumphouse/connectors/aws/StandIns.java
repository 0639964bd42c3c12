package pumphouse.connectors.aws;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the machine's own user has put in the place of AWS.
 *
 * @param lambdas for a function's name, or for {@link #EVERY}: a URL, a command, {@code none} or {@link #ITSELF}
 * @param firehose where delivery streams write their buckets; null if they deliver nothing
 */
public record StandIns(
        Map<String, String> lambdas, @Nullable Buckets firehose) {
    public static final StandIns NONE = new StandIns(Map.of(), null);
    public static final String EVERY = "*";

    /** Says that a function has no stand-in. */
    public static final String ITSELF = "aws";

    /**
     * Buckets as the folders in {@code folder}, or else in S3.
     *
     * @param options those of {@link AwsOptions}, by name
     */
    public record Buckets(@Nullable Path folder, Map<String, String> options) {
        public Buckets {
            options = Map.copyOf(options);
        }

        /** Leaves the options' values out, as they hold secrets. */
        @Override
        public String toString() {
            return "Buckets[" + folder + ", " + options.keySet() + "]";
        }
    }

    public StandIns {
        lambdas = Map.copyOf(lambdas);
    }

    /** Whether anything has been said of the function, if only that it is to be called itself. */
    public boolean mentions(String function) {
        return lambdas.containsKey(function) || lambdas.containsKey(EVERY);
    }

    public Optional<String> forFunction(String function) {
        return Optional.ofNullable(lambdas.getOrDefault(function, lambdas.get(EVERY)))
                .filter(standIn -> !standIn.equals(ITSELF));
    }

    /** These, with {@code more} added or in their place. */
    public StandIns withLambdas(Map<String, String> more) {
        Map<String, String> all = new HashMap<>(lambdas);
        all.putAll(more);
        return new StandIns(all, firehose);
    }
}
