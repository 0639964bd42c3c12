package pumphouse.connectors.objects;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import pumphouse.connectors.Batching;
import pumphouse.connectors.Cargo;
import pumphouse.connectors.Destination;
import pumphouse.connectors.Option;
import pumphouse.connectors.OptionType;
import pumphouse.connectors.Parcel;
import pumphouse.connectors.Settings;
import pumphouse.connectors.SinkConnector;

/** A sink that writes objects. A parcel that is offered again gets the same key, so it is never stored twice. */
public abstract class ObjectSink implements SinkConnector {
    public static final Option<KeyPattern> PREFIX = Option.optional(
            "prefix",
            new OptionType<>("a Firehose prefix", KeyPattern::parse),
            "What each name starts with. It may hold `!{timestamp:PATTERN}` and `!{firehose:random-string}`, but no `..`."
                    + " With no timestamp in it, `yyyy/MM/dd/HH/` follows it.");

    static final Option<ObjectFormat> FORMAT = Option.withDefault(
            "format",
            OptionType.choice("json", "csv", "parquet", "bytes", "lines").map(ObjectFormat::named),
            "json",
            "JSON lines, CSV with a header, or Parquet. With `raw`, `bytes` joins the bare records, and `lines` ends each"
                    + " with a line feed.");

    static final Option<String> COMPRESSION = Option.withDefault(
            "compression", OptionType.choice("none", "gzip"), "none", "Not for Parquet, which compresses itself.");

    static final Option<Duration> BUFFER_INTERVAL = Option.withDefault(
            "buffer_interval", OptionType.LENGTH, "5 minutes", "How long an object's first row waits for others.");

    static final Option<Long> BUFFER_SIZE = Option.withDefault(
            "buffer_size",
            OptionType.size("1 KB", "128 MB"),
            "32 MB",
            "An object is written sooner once its rows take about this much, before compression.");

    /** The options that say where objects go. */
    protected abstract List<Option<?>> storeOptions();

    protected abstract ObjectStore openStore(Context context) throws IOException;

    @Override
    public final List<Option<?>> options() {
        return Stream.concat(
                        storeOptions().stream(), Stream.of(PREFIX, FORMAT, COMPRESSION, BUFFER_INTERVAL, BUFFER_SIZE))
                .toList();
    }

    @Override
    public void check(Settings settings, Cargo cargo) {
        ObjectFormat format = settings.get(FORMAT);
        if (format.isBare() && !cargo.raw()) {
            throw settings.invalid(
                    FORMAT, "This format is for a source's records, not for rows", "Use json, or add raw = true.");
        }
        if (format == ObjectFormat.PARQUET && isGzipped(settings)) {
            throw settings.invalid(COMPRESSION, "Parquet compresses itself", "Remove the option compression.");
        }
    }

    @Override
    public final Batching batching(Settings settings) {
        return new Batching(Integer.MAX_VALUE, settings.get(BUFFER_SIZE), settings.get(BUFFER_INTERVAL));
    }

    @Override
    public final Destination open(Context context) throws IOException {
        Settings settings = context.settings();
        KeyPattern keys = settings.find(PREFIX).orElse(KeyPattern.USUAL);
        ObjectFormat format = settings.get(FORMAT);
        boolean gzipped = isGzipped(settings);
        ObjectStore store = openStore(context);
        return new Destination() {
            @Override
            public void deliver(Parcel parcel) throws IOException {
                ByteArrayOutputStream content = new ByteArrayOutputStream();
                try (OutputStream out = gzipped ? new GZIPOutputStream(content) : content) {
                    format.write(context.cargo(), parcel, out);
                }
                store.putIfAbsent(
                        keys.keyOf(context.sink(), parcel) + format.extension() + (gzipped ? ".gz" : ""),
                        content.toByteArray());
            }

            @Override
            public void close() throws IOException {
                store.close();
            }
        };
    }

    private static boolean isGzipped(Settings settings) {
        return settings.get(COMPRESSION).equals("gzip");
    }
}
