package pumphouse.connectors.http;

import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import pumphouse.connectors.Option;
import pumphouse.connectors.OptionType;
import pumphouse.connectors.RecordSource;
import pumphouse.connectors.SourceConnector;
import pumphouse.sql.plan.Source;

/** The source {@code http}: a URL that is polled. */
public final class HttpConnector implements SourceConnector {
    static final Option<URI> URL =
            Option.required("url", OptionType.URL, "The document.").asSecret();

    static final Option<Duration> EVERY = Option.withDefault(
            "every", OptionType.INTERVAL, Source.DEFAULT_POLL, "From the start of one poll to the start of the next.");

    static final Option<Long> MAX_SIZE = Option.withDefault(
            "max_size",
            OptionType.size("1 KB", "16 MB"),
            "16 MB",
            "The largest document to take, once it is unpacked.");

    @Override
    public String name() {
        return "http";
    }

    @Override
    public List<Option<?>> options() {
        return List.of(URL, EVERY, HttpOptions.HEADERS, HttpOptions.TIMEOUT, MAX_SIZE);
    }

    /** A changed URL may only hold a new key, so the document that was last taken still counts. */
    @Override
    public List<Option<?>> identity() {
        return List.of();
    }

    @Override
    public RecordSource open(Context context) throws IOException {
        return new Poller(context);
    }
}
