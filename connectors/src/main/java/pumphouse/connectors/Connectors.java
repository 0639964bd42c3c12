package pumphouse.connectors;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import pumphouse.connectors.dynamodb.DynamoDbSink;
import pumphouse.connectors.elasticsearch.ElasticsearchSink;
import pumphouse.connectors.file.FileSink;
import pumphouse.connectors.folder.FolderConnector;
import pumphouse.connectors.http.HttpConnector;
import pumphouse.connectors.http.WebhookConnector;
import pumphouse.connectors.jdbc.JdbcSink;
import pumphouse.connectors.kafka.KafkaSink;
import pumphouse.connectors.kafka.KafkaSource;
import pumphouse.connectors.kinesis.KinesisSink;
import pumphouse.connectors.kinesis.KinesisSource;
import pumphouse.connectors.lambda.LambdaSink;
import pumphouse.connectors.lambda.Preprocessing;
import pumphouse.connectors.s3.S3Sink;
import pumphouse.connectors.slack.SlackConnector;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.Sink;
import pumphouse.sql.plan.Source;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.SqlException;

/** Every connector, by name. */
public final class Connectors {
    public static final List<SourceConnector> SOURCES =
            List.of(new FolderConnector(), new HttpConnector(), new KafkaSource(), new KinesisSource());

    public static final List<SinkConnector> SINKS = List.of(
            new FileSink(),
            new S3Sink(),
            new KafkaSink(),
            new KinesisSink(),
            new JdbcSink(),
            new ElasticsearchSink(),
            new DynamoDbSink(),
            new LambdaSink(),
            new WebhookConnector(),
            new SlackConnector());

    private Connectors() {}

    /** Empty for the connector {@code stream}. */
    public static Optional<SourceConnector> of(Source source) {
        return ofSource(source.layout().options());
    }

    /** Empty for the connector {@code stream}. */
    public static Optional<SourceConnector> ofSource(Options options) {
        return named(options, SOURCES, "source");
    }

    /** Empty for the connector {@code stream}. */
    public static Optional<SinkConnector> of(Sink sink) {
        return named(sink.options(), SINKS, "sink");
    }

    /** Every option of a source but those of its format and its time. */
    public static List<Option<?>> optionsOf(Source source) {
        List<Option<?>> all = both(
                of(source).map(Connector::options).orElse(CommonOptions.OF_STREAM_SOURCES), CommonOptions.OF_SOURCES);
        return Preprocessing.isAskedBy(source.layout().options()) ? both(all, Preprocessing.FURTHER_OPTIONS) : all;
    }

    public static List<Option<?>> optionsOf(Sink sink) {
        return both(of(sink).map(Connector::options).orElse(CommonOptions.OF_STREAM_SINKS), CommonOptions.OF_SINKS);
    }

    private static List<Option<?>> both(List<Option<?>> own, List<Option<?>> common) {
        return Stream.concat(own.stream(), common.stream()).distinct().toList();
    }

    private static <C extends Connector> Optional<C> named(Options options, List<C> connectors, String kind) {
        return options.find("connector")
                .filter(option -> !option.value().equalsIgnoreCase(CommonOptions.STREAM_CONNECTOR))
                .map(option -> connectors.stream()
                        .filter(connector -> connector.name().equalsIgnoreCase(option.value()))
                        .findFirst()
                        .orElseThrow(() -> unknown(option, connectors, kind)));
    }

    private static SqlException unknown(Located option, List<? extends Connector> connectors, String kind) {
        List<String> names = Stream.concat(
                        Stream.of(CommonOptions.STREAM_CONNECTOR),
                        connectors.stream().map(Connector::name))
                .toList();
        return new SqlException(
                ErrorCode.INVALID_OPTION,
                option.span(),
                "A %s has no connector %s".formatted(kind, Wording.excerpt(option.span())),
                Wording.closest(option.value(), names)
                        .map(name -> "Did you mean '" + name + "'?")
                        .orElse("Use " + Wording.list(names, "or") + "."));
    }
}
