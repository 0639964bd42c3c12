package pumphouse.connectors.kinesis;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import pumphouse.connectors.Batching;
import pumphouse.connectors.Cargo;
import pumphouse.connectors.CommonOptions;
import pumphouse.connectors.Destination;
import pumphouse.connectors.Option;
import pumphouse.connectors.OptionType;
import pumphouse.connectors.Settings;
import pumphouse.connectors.SinkConnector;
import pumphouse.connectors.aws.AwsOptions;

/** The sink {@code kinesis}. */
public final class KinesisSink implements SinkConnector {
    static final Option<String> STREAM = Option.required(
            "stream",
            OptionType.matching("a stream's name or ARN", "(arn:[\\w:-]+:stream/)?[\\w.-]{1,128}"),
            "The stream, which must exist.");

    @Override
    public String name() {
        return "kinesis";
    }

    @Override
    public List<Option<?>> options() {
        return AwsOptions.after(STREAM, CommonOptions.RECORD_FORMAT);
    }

    @Override
    public void check(Settings settings, Cargo cargo) {
        AwsOptions.check(settings);
    }

    /** One request's worth, which is then all that a crash can repeat. */
    @Override
    public Batching batching(Settings settings) {
        return new Batching(StreamDestination.MOST_RECORDS, 4 << 20, Duration.ZERO);
    }

    @Override
    public Destination open(Context context) throws IOException {
        return new StreamDestination(context.settings(), context.cargo());
    }
}
