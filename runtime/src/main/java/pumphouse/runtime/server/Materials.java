package pumphouse.runtime.server;

import java.io.ByteArrayOutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import pumphouse.log.Bookmark;
import pumphouse.log.StreamLog;
import pumphouse.runtime.connect.Inbound;
import pumphouse.sql.Names;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.RecordField;

/**
 * What an application is compiled with besides its SQL: the files of its reference tables, and the samples from which its
 * sources' columns are discovered. It gathers those that it is not given, so that they can be stored with the SQL.
 */
public final class Materials extends Discoverer {
    private static final int SAMPLE_RECORDS = 200;
    private static final long SAMPLE_BYTES = 1 << 20;

    private final StreamLog log;
    private final Host host;
    private final Map<String, Deployment.File> given;
    private final Map<String, Deployment.File> storedSamples;
    private final Map<String, Deployment.File> references = new LinkedHashMap<>();
    private final Map<String, Deployment.File> samples = new LinkedHashMap<>();

    /** A source declares no columns, and its stream has no record yet. */
    public static final class NoSampleYet extends RuntimeException {
        private final String stream;

        private final transient @Nullable Supply supply;

        NoSampleYet(String stream, @Nullable Supply supply) {
            super("Waiting for a first record "
                    + (supply == null
                            ? "in the stream " + stream
                            : "of the source " + supply.source().name()) + ", to discover its columns");
            this.stream = stream;
            this.supply = supply;
        }

        /** What must run for a record to come. */
        Optional<Supply> supply() {
            return Optional.ofNullable(supply);
        }

        String stream() {
            return stream;
        }
    }

    Materials(StreamLog log, Host host, Map<String, Deployment.File> references, Map<String, Deployment.File> samples) {
        this.log = log;
        this.host = host;
        this.given = references;
        this.storedSamples = samples;
    }

    Host host() {
        return host;
    }

    /** The file of each table that has been asked for. */
    Map<String, Deployment.File> references() {
        return references;
    }

    Map<String, Deployment.File> samples() {
        return samples;
    }

    boolean wasGiven(String table) {
        return Names.match(table, given.keySet()).isPresent();
    }

    Optional<Deployment.File> reference(String table, Options options) {
        Optional<Deployment.File> file = Optional.ofNullable(references.get(table))
                .or(() -> Names.match(table, given.keySet()).map(given::get))
                .or(() -> options.find("path").map(host::read));
        file.ifPresent(found -> references.put(table, found));
        return file;
    }

    @Override
    public Optional<List<RecordField>> discoverReference(String name, Options options) {
        return reference(name, options).map(file -> discover(file, options));
    }

    @Override
    public Optional<List<RecordField>> discoverSource(String name, Options options) {
        Optional<Supply> supply = Supply.ofSample(name, options, host);
        String stream = supply.map(Supply::stream).orElseGet(() -> StreamNames.of(options, host));
        if (stream.equals(StatusStream.NAME)) {
            return Optional.of(StatusStream.fields(options.owner()));
        }
        // A connector's sample is kept under the source's name, so that its columns outlast a change of its options.
        String origin = supply.isPresent() ? Supply.STREAMS + name : stream;
        Deployment.File sample = Optional.ofNullable(storedSamples.get(name))
                .filter(stored -> stored.name().equals(origin))
                .or(() -> sample(log, stream).map(taken -> new Deployment.File(origin, taken.content())))
                .orElseThrow(() -> new NoSampleYet(stream, supply.orElse(null)));
        samples.put(name, sample);
        return Optional.of(discoverFromSample(sample, options));
    }

    /** Empty until the stream has a record to discover columns from. */
    public static Optional<Deployment.File> sample(StreamLog log, String streamName) {
        ByteArrayOutputStream lines = new ByteArrayOutputStream();
        log.stream(streamName).stream()
                .flatMap(stream ->
                        log.reader(stream, Bookmark.START).next(Bookmark.END, SAMPLE_RECORDS, SAMPLE_BYTES).stream())
                .filter(record -> !streamName.startsWith(Supply.STREAMS) || Inbound.isInput(record))
                .flatMap(record -> KplAggregates.unpack(record).stream())
                .filter(record -> record.data().length > 0)
                .forEach(record -> {
                    lines.writeBytes(record.data());
                    lines.write('\n');
                });
        return lines.size() == 0 ? Optional.empty() : Optional.of(new Deployment.File(streamName, lines.toByteArray()));
    }
}
