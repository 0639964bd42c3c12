package pumphouse.sql.plan;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.sql.text.Diagnostic;

/**
 * A whole application. Sources, reference tables and streams share one space of names, which match exactly here.
 *
 * @param streams declared streams, alerts and the feeds of tables, each after all the streams that its pumps read
 */
public record Plan(
        List<Source> sources,
        List<ReferenceTable> references,
        List<StreamDefinition> streams,
        List<Table> tables,
        List<Sink> sinks,
        List<Diagnostic> warnings) {
    /** What KDA's applications call their output by custom, and where a query that stands alone puts its rows. */
    public static final String DESTINATION = "DESTINATION_SQL_STREAM";

    public static final String ERROR_STREAM = "error_stream";

    /** KDA cut MESSAGE and DATA_ROW to a length; here a row is kept whole. */
    public static final Schema ERROR_SCHEMA = Schema.of(
            new Field("ERROR_TIME", SqlType.TIMESTAMP),
            new Field("ERROR_LEVEL", SqlType.varchar(10)),
            new Field("ERROR_NAME", SqlType.varchar(32)),
            new Field("MESSAGE", SqlType.VARCHAR),
            new Field("DATA_ROWTIME", SqlType.TIMESTAMP),
            new Field("DATA_ROW", SqlType.VARCHAR),
            new Field("PUMP_NAME", SqlType.varchar(128)));

    public Plan {
        sources = List.copyOf(sources);
        references = List.copyOf(references);
        streams = List.copyOf(streams);
        tables = List.copyOf(tables);
        sinks = List.copyOf(sinks);
        warnings = List.copyOf(warnings);
    }

    /** The table or view of which {@code stream} is the feed. */
    public Optional<Table> tableFedBy(String stream) {
        return tables.stream().filter(table -> table.feed().equals(stream)).findFirst();
    }

    /** The schema of everything that can be read as a stream, by name: sources, streams and {@code error_stream}. */
    public Map<String, Schema> streamSchemas() {
        Map<String, Schema> schemas = new LinkedHashMap<>();
        sources.forEach(source -> schemas.put(source.name(), source.schema()));
        streams.forEach(stream -> schemas.put(stream.name(), stream.schema()));
        schemas.put(ERROR_STREAM, ERROR_SCHEMA);
        return schemas;
    }
}
