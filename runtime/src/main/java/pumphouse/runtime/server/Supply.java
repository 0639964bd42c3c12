package pumphouse.runtime.server;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.CommonOptions;
import pumphouse.connectors.ConnectorChecks;
import pumphouse.connectors.Connectors;
import pumphouse.connectors.Settings;
import pumphouse.connectors.StartPoint;
import pumphouse.log.Bookmark;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamLog;
import pumphouse.log.Transaction;
import pumphouse.rows.Schema;
import pumphouse.runtime.connect.DurableStreamSource;
import pumphouse.runtime.connect.Outset;
import pumphouse.runtime.connect.SourceDriver;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.RecordLayout;
import pumphouse.sql.plan.Source;

/**
 * What writes the hidden stream of a source that has a connector, or whose records are preprocessed.
 *
 * @param upstream the durable stream whose records are preprocessed; null for any other connector
 */
public record Supply(
        Source source,
        Settings settings,
        String stream,
        @Nullable String upstream) {
    /** Starts the name of every such stream. */
    static final String STREAMS = StreamInfo.HIDDEN + "source/";

    static String streamOf(String application, String source) {
        return STREAMS + application + "/" + source;
    }

    /** Empty for a source that reads a durable stream as it is. */
    static Optional<Supply> of(Source source, String stream, Host host) {
        Options options = source.layout().options();
        Settings settings = new Settings(options, host);
        if (Connectors.of(source).isPresent()) {
            return Optional.of(new Supply(source, settings, stream, null));
        }
        return options.find("preprocess")
                .map(given -> new Supply(source, settings, stream, StreamNames.of(options, host)));
    }

    /**
     * For a source whose columns are yet to be discovered. It fetches a sample into a stream that is then thrown away, so
     * that the source itself begins from its own start. The stream's name tells which records it is a sample of.
     */
    static Optional<Supply> ofSample(String name, Options options, Host host) {
        Source columnless = new Source(
                name, new Schema(List.of()), new RecordLayout(List.of(), options), List.of(), null, Set.of());
        ConnectorChecks.check(columnless, host);
        String identity = Stream.concat(
                        Stream.of(name, String.valueOf(host.folder())),
                        options.values().entrySet().stream()
                                .map(option -> option.getKey() + "="
                                        + option.getValue().value()))
                .collect(Collectors.joining("\0"));
        return of(columnless, STREAMS + "sample-" + Digests.sha256(identity.getBytes(StandardCharsets.UTF_8)), host);
    }

    /** Makes a source that preprocesses a durable stream go on after {@code bookmark}, once {@code opening} is committed. */
    void place(StreamLog log, String application, Bookmark bookmark, Transaction opening) {
        driver(log, application, null, null).place(opening, DurableStreamSource.positionAt(bookmark));
    }

    /** Where it first begins: where the deploy has asked, or else where its own option says. */
    StartPoint start(@Nullable StartPoint requested) {
        return requested != null ? requested : settings.get(CommonOptions.SOURCE_START);
    }

    SourceDriver driver(StreamLog log, String application, @Nullable StartPoint requested, @Nullable Outset outset) {
        return new SourceDriver(
                log,
                new SourceDriver.Job(
                        application,
                        upstream != null
                                ? new DurableStreamSource(log, upstream)
                                : Connectors.of(source).orElseThrow(),
                        settings,
                        source,
                        stream,
                        start(requested),
                        outset));
    }
}
