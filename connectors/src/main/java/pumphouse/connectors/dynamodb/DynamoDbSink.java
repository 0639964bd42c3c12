package pumphouse.connectors.dynamodb;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import pumphouse.connectors.Batching;
import pumphouse.connectors.Cargo;
import pumphouse.connectors.Destination;
import pumphouse.connectors.Option;
import pumphouse.connectors.OptionType;
import pumphouse.connectors.Settings;
import pumphouse.connectors.SinkConnector;
import pumphouse.connectors.aws.AwsOptions;

/** The sink {@code dynamodb}. */
public final class DynamoDbSink implements SinkConnector {
    static final Option<String> TABLE = Option.required(
            "table",
            OptionType.matching("a table's name or ARN", "(arn:[\\w:-]+:table/)?[\\w.-]{3,255}"),
            "The table, which must exist. The rows need a column for each attribute of its key.");

    @Override
    public String name() {
        return "dynamodb";
    }

    @Override
    public List<Option<?>> options() {
        return AwsOptions.after(TABLE);
    }

    @Override
    public void check(Settings settings, Cargo cargo) {
        AwsOptions.check(settings);
    }

    /** Only the last row of a key in a parcel is written, so a large one saves requests when the sink is behind. */
    @Override
    public Batching batching(Settings settings) {
        return new Batching(10_000, 8 << 20, Duration.ZERO);
    }

    @Override
    public Destination open(Context context) throws IOException {
        return new TableDestination(context.settings(), context.cargo().schema());
    }
}
