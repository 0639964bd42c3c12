package pumphouse.connectors.kinesis;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import pumphouse.connectors.Option;
import pumphouse.connectors.OptionType;
import pumphouse.connectors.RecordSource;
import pumphouse.connectors.Settings;
import pumphouse.connectors.SourceConnector;
import pumphouse.connectors.aws.AwsOptions;
import pumphouse.sql.plan.Source;

/** The source {@code kinesis}. */
public final class KinesisSource implements SourceConnector {
    static final Option<Duration> EVERY = Option.withDefault(
            "every",
            OptionType.INTERVAL,
            "1 second",
            "How often each shard is asked, once it has been read to its end.");

    @Override
    public String name() {
        return "kinesis";
    }

    @Override
    public List<Option<?>> options() {
        return AwsOptions.after(KinesisSink.STREAM, EVERY);
    }

    @Override
    public void check(Settings settings, Source source) {
        AwsOptions.check(settings);
    }

    /** Not the endpoint, which may move: the position itself tells whether the stream there is the same one. */
    @Override
    public List<Option<?>> identity() {
        return List.of(KinesisSink.STREAM);
    }

    @Override
    public RecordSource open(Context context) throws IOException {
        return new ShardReader(context);
    }
}
