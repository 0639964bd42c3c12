package pumphouse.connectors.slack;

import java.net.URI;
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

/** The sink {@code slack}. */
public final class SlackConnector implements SinkConnector {
    static final Option<URI> URL = Option.required(
                    "url", OptionType.URL, "The incoming webhook of a Slack app, which also names the channel.")
            .asSecret();

    /** The wait gathers a burst. Parcels are small because a crash repeats one. */
    private static final Batching BATCHING = new Batching(500, 64 << 10, Duration.ofMillis(500));

    @Override
    public String name() {
        return "slack";
    }

    @Override
    public List<Option<?>> options() {
        return List.of(URL);
    }

    @Override
    public void check(Settings settings, Cargo cargo) {
        if (cargo.raw()) {
            throw settings.invalid(CommonOptions.RAW, "Slack takes rows, not raw records", "Remove the option.");
        }
    }

    @Override
    public Batching batching(Settings settings) {
        return BATCHING;
    }

    @Override
    public boolean notifies() {
        return true;
    }

    @Override
    public Destination open(Context context) {
        return new SlackChannel(context);
    }
}
