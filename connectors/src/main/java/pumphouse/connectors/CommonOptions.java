package pumphouse.connectors;

import java.util.List;
import pumphouse.connectors.lambda.Preprocessing;

/** The options that the runtime reads, whatever the connector, and those of the connector {@code stream}. */
public final class CommonOptions {
    /** The default connector. The runtime itself reads and writes durable streams. */
    public static final String STREAM_CONNECTOR = "stream";

    private static final OptionType<StartPoint> START_POINT = new OptionType<>(StartPoint.FORMS, StartPoint::parse);

    public static final Option<StartPoint> SOURCE_START =
            Option.withDefault("start", START_POINT, "earliest", "Where to begin, the first time that it is deployed.");

    public static final Option<StartPoint> SINK_START = Option.optional(
            "start",
            START_POINT,
            "Skips what arose from records that were logged before this. The default is `latest` for `slack` and"
                    + " `webhook`, and otherwise `earliest`.");

    public static final Option<String> NAMES = Option.withDefault(
            "names",
            OptionType.choice("typed", "folded"),
            "typed",
            "Whether columns keep the spelling that was typed, or unquoted ones are in upper case, as in KDA.");

    public static final Option<Boolean> RAW = Option.withDefault(
            "raw", OptionType.FLAG, "false", "Takes the records of a source untouched, in place of its rows.");

    public static final Option<String> STREAM = Option.optional(
            "stream",
            OptionType.matching("up to 128 letters, digits, dots, hyphens and underscores", "[A-Za-z0-9_.-]{1,128}"),
            "The durable stream. The default is the statement's own name.");

    public static final Option<ShardShare> SHARD_SHARE = Option.withDefault(
            "shard_share",
            new OptionType<>("a share such as 2/3", ShardShare::parse),
            "1/1",
            "With `2/3`, the source is the second of three that divide the stream's shards.");

    /** For any sink that writes each row as a record. */
    public static final Option<String> RECORD_FORMAT =
            Option.withDefault("format", OptionType.choice("json", "csv"), "json", "How a row is written as a record.");

    static final List<Option<?>> OF_SOURCES = List.of(SOURCE_START, Preprocessing.PREPROCESS);
    static final List<Option<?>> OF_SINKS = List.of(SINK_START, NAMES, RAW);
    static final List<Option<?>> OF_STREAM_SOURCES = List.of(STREAM, SHARD_SHARE);
    static final List<Option<?>> OF_STREAM_SINKS = List.of(STREAM, RECORD_FORMAT);

    private CommonOptions() {}
}
