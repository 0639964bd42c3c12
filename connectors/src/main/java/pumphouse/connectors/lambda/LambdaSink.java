package pumphouse.connectors.lambda;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import pumphouse.connectors.Batching;
import pumphouse.connectors.Cargo;
import pumphouse.connectors.CommonOptions;
import pumphouse.connectors.Destination;
import pumphouse.connectors.Option;
import pumphouse.connectors.Settings;
import pumphouse.connectors.SinkConnector;
import pumphouse.connectors.aws.AwsOptions;

/** The sink {@code lambda}. */
public final class LambdaSink implements SinkConnector {
    static final Option<FunctionTarget> FUNCTION =
            Option.required("function", FunctionTarget.TYPE, "What is called with the rows.");

    private static final Duration PATIENCE = Duration.ofMinutes(5);

    @Override
    public String name() {
        return "lambda";
    }

    @Override
    public List<Option<?>> options() {
        return AwsOptions.after(FUNCTION, CommonOptions.RECORD_FORMAT);
    }

    @Override
    public void check(Settings settings, Cargo cargo) {
        FunctionTarget.check(settings, FUNCTION);
    }

    /** KDA called about once a second. */
    @Override
    public Batching batching(Settings settings) {
        return new Batching(5000, 2 << 20, Duration.ofSeconds(1));
    }

    @Override
    public Destination open(Context context) throws IOException {
        return new FunctionDestination(
                context,
                FunctionTarget.open(context.settings(), FUNCTION, PATIENCE)
                        .orElseThrow(
                                () -> new IOException(
                                        "The function's stand-in is none, which is for preprocessing: rows cannot be delivered to it")));
    }
}
