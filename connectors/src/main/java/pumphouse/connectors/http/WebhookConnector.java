package pumphouse.connectors.http;

import java.net.URI;
import java.time.Duration;
import java.util.List;
import pumphouse.connectors.Batching;
import pumphouse.connectors.CommonOptions;
import pumphouse.connectors.Destination;
import pumphouse.connectors.Option;
import pumphouse.connectors.OptionType;
import pumphouse.connectors.Settings;
import pumphouse.connectors.SinkConnector;

/** The sink {@code webhook}: one POST for each row. */
public final class WebhookConnector implements SinkConnector {
    static final Option<URI> URL =
            Option.required("url", OptionType.URL, "Where rows are posted.").asSecret();

    /** A crash repeats at most one parcel. */
    private static final Batching BATCHING = new Batching(100, 1 << 20, Duration.ZERO);

    @Override
    public String name() {
        return "webhook";
    }

    @Override
    public List<Option<?>> options() {
        return List.of(URL, CommonOptions.RECORD_FORMAT, HttpOptions.HEADERS, HttpOptions.TIMEOUT);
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
        return new Webhook(context);
    }
}
