package pumphouse.runtime.script;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import pumphouse.engine.Setup;
import pumphouse.formats.Decoded;
import pumphouse.rows.Batch;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.runtime.files.Bindings;
import pumphouse.runtime.files.ReferenceRows;
import pumphouse.runtime.files.RunSettings;
import pumphouse.sql.Names;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.RecordField;
import pumphouse.sql.plan.RecordLayout;
import pumphouse.sql.plan.Source;
import pumphouse.sql.plan.StreamDefinition;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/**
 * A case's application, compiled and with its reference tables loaded. A declared stream that the script puts rows into
 * has become a source of JSON records.
 */
final class Fixture {
    private final Plan plan;
    private final Set<String> declaredStreams = new HashSet<>();
    private final Map<String, Batch> references = new HashMap<>();
    private final Map<String, Integer> shardCounts = new HashMap<>();

    Fixture(Bindings bindings, Directives directives, Span heading) throws IOException {
        plan = withStreamsAsSources(bindings.plan(), directives);
        for (Map.Entry<String, ReferenceRows> table : bindings.loadReferences().entrySet()) {
            List<Decoded.BadRecord> bad = table.getValue().badRecords();
            if (!bad.isEmpty()) {
                throw new ScriptFailure(
                        heading,
                        "a reference table has a bad row: " + bad.get(0).message());
            }
            references.put(table.getKey(), table.getValue().rows());
        }
        directives.shardCounts.forEach(
                (name, count) -> shardCounts.put(source(name).name(), count));
    }

    Plan plan() {
        return plan;
    }

    Setup setup(int partitions) {
        return new Setup(RunSettings.DEFAULT_START, references, shardCounts, Set.of(), Set.of(), partitions);
    }

    /** The records of {@code put}, as they would lie in the log at {@code time}. */
    List<LoggedRecord> log(Action.Put put, long time) {
        Source source = source(put.stream());
        if (put.shard() >= shardCounts.getOrDefault(source.name(), 1)) {
            throw Words.invalid(
                    put.stream().span(), "There is no shard %s: declare the count with !shards".formatted(put.shard()));
        }
        List<LoggedRecord> logged = new ArrayList<>();
        for (Located record : put.records()) {
            boolean rows =
                    declaredStreams.contains(source.name()) && record.value().startsWith("(");
            for (String text : rows ? rowsAsJson(source.schema(), record.span(), time) : List.of(record.value())) {
                logged.add(new LoggedRecord(source, time, put.shard(), put.key(), new Located(text, record.span())));
            }
        }
        return logged;
    }

    private Source source(Located name) {
        List<String> names = plan.sources().stream().map(Source::name).toList();
        return Names.match(name.value(), names)
                .map(found -> plan.sources().get(names.indexOf(found)))
                .orElseThrow(() -> new SqlException(
                        ErrorCode.UNKNOWN_STREAM,
                        name.span(),
                        "There is no source called " + name.value(),
                        "Records go into a source, or into a declared stream that no pump writes."));
    }

    private Plan withStreamsAsSources(Plan compiled, Directives directives) {
        Set<String> names = compiled.streamSchemas().keySet();
        Map<String, Span> written = new HashMap<>();
        directives
                .puts()
                .map(Action.Put::stream)
                .forEach(name ->
                        Names.match(name.value(), names).ifPresent(found -> written.putIfAbsent(found, name.span())));
        List<Source> sources = new ArrayList<>(compiled.sources());
        List<StreamDefinition> streams = new ArrayList<>();
        for (StreamDefinition stream : compiled.streams()) {
            Span put = written.get(stream.name());
            if (put != null && stream.pumps().isEmpty()) {
                sources.add(asSource(stream, put));
                declaredStreams.add(stream.name());
            } else {
                streams.add(stream);
            }
        }
        return new Plan(
                sources, compiled.references(), streams, compiled.tables(), compiled.sinks(), compiled.warnings());
    }

    private static Source asSource(StreamDefinition stream, Span place) {
        List<RecordField> fields = new ArrayList<>();
        List<Expression> columns = new ArrayList<>();
        for (Field field : stream.schema().fields()) {
            columns.add(new Expression.ColumnRef(fields.size(), field.type()));
            fields.add(new RecordField(field, new Located(field.name(), place), null, false));
        }
        RecordLayout layout = new RecordLayout(fields, new Options(Map.of(), place));
        return new Source(stream.name(), stream.schema(), layout, columns, null, layout.allFields());
    }

    private static List<String> rowsAsJson(Schema schema, Span text, long clock) {
        List<String> records = new ArrayList<>();
        Words words = new Words(text);
        do {
            List<Value> values = Value.readRow(words, clock);
            if (values.size() != schema.size()) {
                throw Words.invalid(words.last(), "Expected one value for each of " + schema.names());
            }
            records.add(IntStream.range(0, values.size())
                    .mapToObj(index -> member(schema.field(index), values.get(index)))
                    .collect(Collectors.joining(", ", "{", "}")));
            words.skip(',');
        } while (!words.atEnd());
        return records;
    }

    private static String member(Field field, Value value) {
        boolean text = value.form() == Value.Form.TEXT;
        return quote(field.name()) + ": "
                + (text ? quote(value.textAs(field.type().kind())) : value.text());
    }

    private static String quote(String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }
}
