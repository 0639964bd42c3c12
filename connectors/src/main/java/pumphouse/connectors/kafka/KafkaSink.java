package pumphouse.connectors.kafka;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import pumphouse.connectors.Batching;
import pumphouse.connectors.Cargo;
import pumphouse.connectors.CommonOptions;
import pumphouse.connectors.Destination;
import pumphouse.connectors.Option;
import pumphouse.connectors.OptionType;
import pumphouse.connectors.Settings;
import pumphouse.connectors.SinkConnector;

/** The sink {@code kafka}. */
public final class KafkaSink implements SinkConnector {
    static final Option<List<String>> KEY = Option.optional(
            "key",
            OptionType.LIST,
            "The columns whose values make a record's key. The default is the column `PARTITION_KEY`, or else the key of a"
                    + " table or view.");

    static final Option<String> COMPRESSION = Option.withDefault(
            "compression",
            OptionType.choice("none", "gzip", "snappy", "lz4", "zstd"),
            "none",
            "Of each batch of records.");

    static final Option<Duration> LINGER = Option.withDefault(
            "linger",
            OptionType.LENGTH,
            "100 milliseconds",
            "How long a row waits for others to share its transaction.");

    static final Option<Long> MAX_RECORD_SIZE = Option.optional(
            "max_record_size",
            OptionType.size("1 KB", "32 MB"),
            "Larger rows are refused. The default is the topic's `max.message.bytes`.");

    @Override
    public String name() {
        return "kafka";
    }

    @Override
    public List<Option<?>> options() {
        return Stream.concat(
                        KafkaOptions.ALL.stream(),
                        Stream.of(CommonOptions.RECORD_FORMAT, KEY, COMPRESSION, LINGER, MAX_RECORD_SIZE))
                .toList();
    }

    @Override
    public void check(Settings settings, Cargo cargo) {
        KafkaOptions.check(settings);
        settings.columns(KEY, cargo.schema());
    }

    @Override
    public Batching batching(Settings settings) {
        return new Batching(200_000, 24 << 20, settings.get(LINGER));
    }

    @Override
    public Destination open(Context context) throws IOException, InterruptedException {
        return TopicWriter.open(context);
    }
}
