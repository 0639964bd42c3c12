package pumphouse.api.analytics;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import pumphouse.api.aws.AwsException;
import pumphouse.api.aws.Members;
import pumphouse.connectors.Incoming;
import pumphouse.connectors.Settings;
import pumphouse.connectors.Surroundings;
import pumphouse.connectors.aws.StandIns;
import pumphouse.connectors.lambda.FunctionTarget;
import pumphouse.connectors.lambda.Preprocessing;
import pumphouse.connectors.lambda.Preprocessor;
import pumphouse.formats.Decoded;
import pumphouse.formats.Discovery;
import pumphouse.formats.InputException;
import pumphouse.formats.InputReader;
import pumphouse.log.Bookmark;
import pumphouse.log.LogRecord;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamLog;
import pumphouse.rows.Column;
import pumphouse.rows.Field;
import pumphouse.rows.SqlType;
import pumphouse.runtime.server.KplAggregates;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.RecordField;
import pumphouse.sql.plan.RecordLayout;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlText;

/** Answers DiscoverInputSchema, from records that a stream already has or from the start of a file. */
record SchemaDiscovery(StreamLog log, Buckets buckets, StandIns standIns) {
    private static final int SAMPLE_RECORDS = 200;
    private static final int SAMPLE_BYTES = 1 << 20;
    private static final int MOST_COLUMNS = 1000;

    Members of(JsonNode request) {
        if (request.has("ResourceARN") == request.has("S3Configuration")) {
            throw AwsException.invalidArgument("Give either a ResourceARN or an S3Configuration");
        }
        List<byte[]> raw = request.has("ResourceARN")
                ? fromStream(Resources.stream(request.path("ResourceARN").asText()), Position.in(request))
                : fromFile(buckets.fileOf(request.path("S3Configuration")));
        JsonNode function = request.at("/InputProcessingConfiguration/InputLambdaProcessor/ResourceARN");
        List<byte[]> records = function.isMissingNode() ? raw : preprocessed(raw, function.asText());
        List<String> processed = function.isMissingNode() ? null : shown(records);
        String sample = records.stream()
                .map(record -> new String(record, StandardCharsets.UTF_8))
                .map(record -> record.endsWith("\n") ? record : record + "\n")
                .collect(Collectors.joining());
        try {
            return describe(sample).with("RawInputRecords", shown(raw)).with("ProcessedInputRecords", processed);
        } catch (InputException unreadable) {
            AwsException refusal = undetected(String.valueOf(unreadable.getMessage()), raw);
            throw processed == null ? refusal : refusal.with("ProcessedInputRecords", processed);
        }
    }

    /** Only a Lambda's own name is passed on, since other text would be taken for a command. */
    private List<byte[]> preprocessed(List<byte[]> raw, String arn) {
        if (new FunctionTarget(arn).nameInAws().isEmpty()) {
            throw AwsException.invalidArgument(arn + " is not the ARN of a function");
        }
        Span nowhere = new Span(new SqlText("The request", ""), 0, 0);
        Settings settings = new Settings(
                new Options(Map.of(Preprocessing.PREPROCESS.name(), new Located(arn, nowhere)), nowhere),
                Surroundings.of(Path.of(""), Map.of(), standIns));
        try (Preprocessor function =
                new Preprocessor(settings, "discovery", "sample", () -> Instant.ofEpochMilli(log.now()))) {
            function.add(raw.stream().map(record -> Incoming.of(0, "", record)).toList());
            return function.finish().stream()
                    .flatMap(Optional::stream)
                    .filter(record -> record.use() == Incoming.Use.PROCESSED)
                    .map(Incoming::data)
                    .toList();
        } catch (IOException failure) {
            throw undetected(settings.secrets(List.of()).describe(failure), raw);
        }
    }

    private static AwsException undetected(String why, List<byte[]> raw) {
        return new AwsException("UnableToDetectSchemaException", why).with("RawInputRecords", shown(raw));
    }

    private static List<String> shown(List<byte[]> records) {
        return records.stream()
                .limit(SAMPLE_RECORDS)
                .map(record -> new String(record, StandardCharsets.UTF_8))
                .toList();
    }

    /** From TRIM_HORIZON, the oldest records. Otherwise recent ones, looking ever further back until there are some. */
    private List<byte[]> fromStream(String name, Position position) {
        StreamInfo stream =
                log.stream(name).orElseThrow(() -> AwsException.invalidArgument("There is no stream called " + name));
        long now = log.now();
        long back =
                position == Position.TRIM_HORIZON ? now : Duration.ofMinutes(1).toMillis();
        List<LogRecord> records = readFrom(stream, now - back);
        while (records.isEmpty() && back < now) {
            back *= 16;
            records = readFrom(stream, now - back);
        }
        return records.stream()
                .flatMap(record -> KplAggregates.unpack(record).stream())
                .map(LogRecord::data)
                .toList();
    }

    private List<LogRecord> readFrom(StreamInfo stream, long time) {
        return log.reader(stream, log.bookmarkBefore(stream, time)).next(Bookmark.END, SAMPLE_RECORDS, SAMPLE_BYTES);
    }

    /** Its lines, each with its end. One that the size of the sample cuts is left out. */
    private static List<byte[]> fromFile(Path file) {
        byte[] bytes = Buckets.read(file, SAMPLE_BYTES);
        List<String> lines = List.of(new String(bytes, StandardCharsets.UTF_8).split("(?<=\n)", 0));
        return lines.stream()
                .limit(lines.size() - (bytes.length == SAMPLE_BYTES && lines.size() > 1 ? 1 : 0))
                .map(line -> line.getBytes(StandardCharsets.UTF_8))
                .toList();
    }

    private static Members describe(String sample) {
        String name = "The sample";
        if (sample.isBlank()) {
            throw new InputException(name, "there is no record to discover columns from");
        }
        byte[] bytes = sample.getBytes(StandardCharsets.UTF_8);
        Discovery found = discover(name, bytes);
        String format = found.options().find("format").orElseThrow().value();
        if (!Set.of("json", "csv", "tsv").contains(format) || found.fields().size() > MOST_COLUMNS) {
            throw new InputException(name, "it is neither JSON nor CSV of up to " + MOST_COLUMNS + " columns");
        }
        boolean json = format.equals("json");
        List<List<@Nullable String>> rows = rowsAsText(name, bytes, found);
        List<Members> columns = IntStream.range(0, found.fields().size())
                .mapToObj(index -> column(
                        found.fields().get(index),
                        json,
                        rows.stream()
                                .map(row -> row.get(index))
                                .filter(Objects::nonNull)
                                .toList()))
                .toList();
        Members schema = Members.of("RecordFormat", json ? jsonFormat() : csvFormat(found.options(), format, sample))
                .with("RecordEncoding", "UTF-8")
                .with("RecordColumns", columns);
        return Members.of("InputSchema", schema)
                .with("ParsedInputRecords", rows.subList(0, Math.min(rows.size(), SAMPLE_RECORDS)));
    }

    /** KDA's mapping guesses no delimiter, so a first look without it finds that. */
    private static Discovery discover(String name, byte[] sample) {
        Span nowhere = new Span(new SqlText(name, ""), 0, 0);
        Map<String, Located> options =
                new HashMap<>(Discovery.of(name, new ByteArrayInputStream(sample), new Options(Map.of(), nowhere))
                        .options()
                        .values());
        options.keySet().retainAll(Set.of("format", "delimiter"));
        options.put("mapping", new Located("kda", nowhere));
        return Discovery.of(name, new ByteArrayInputStream(sample), new Options(options, nowhere));
    }

    private static List<List<@Nullable String>> rowsAsText(String name, byte[] sample, Discovery found) {
        List<RecordField> fields = found.fields().stream()
                .map(field -> new RecordField(
                        new Field(field.field().name(), SqlType.VARCHAR), field.spelling(), field.path(), true))
                .toList();
        Set<Integer> all = IntStream.range(0, fields.size()).boxed().collect(Collectors.toSet());
        List<List<@Nullable String>> rows = new ArrayList<>();
        try (InputReader reader = InputReader.open(
                name, new ByteArrayInputStream(sample), new RecordLayout(fields, found.options()), all, 1)) {
            for (Decoded run = reader.next(); run != null; run = reader.next()) {
                for (int row = 0; row < run.rows().size(); row++) {
                    List<@Nullable String> values = new ArrayList<>();
                    for (Column column : run.rows().columns()) {
                        values.add((String) column.get(row));
                    }
                    rows.add(values);
                }
            }
        }
        return rows;
    }

    private static Members column(RecordField field, boolean json, List<String> values) {
        Located path = field.path();
        String mapping =
                path == null ? "$." + field.field().name() : path.value().replace("[*]", "[0:]");
        return Members.of("Name", field.field().name())
                .with("Mapping", json ? mapping : null)
                .with("SqlType", NarrowTypes.of(field.field().type(), values));
    }

    private static Members jsonFormat() {
        return format("JSON", Members.of("RecordRowPath", "$"));
    }

    private static Members csvFormat(Options options, String format, String sample) {
        String delimiter = options.find("delimiter")
                .map(option -> option.value().replace("\\t", "\t"))
                .orElse(format.equals("tsv") ? "\t" : ",");
        return format(
                "CSV",
                Members.of("RecordRowDelimiter", sample.contains("\r\n") ? "\r\n" : "\n")
                        .with("RecordColumnDelimiter", delimiter));
    }

    private static Members format(String type, Members parameters) {
        return Members.of("RecordFormatType", type)
                .with("MappingParameters", Members.of(type + "MappingParameters", parameters));
    }
}
