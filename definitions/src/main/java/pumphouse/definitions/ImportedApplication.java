package pumphouse.definitions;

import java.util.List;
import java.util.stream.Stream;
import pumphouse.sql.text.Diagnostic;
import pumphouse.sql.text.SqlText;

/**
 * An application from an AWS definition, as Pumphouse SQL.
 *
 * @param texts what to compile: the sources and reference tables, the application's own code, then the sinks. Each ends
 *     its last statement and its last line. Code that was written in a template is laid out as it lies there, so that
 *     errors give the template's lines and columns
 * @param sql the same statements as one tidy file
 * @param streams those that its template creates
 */
public record ImportedApplication(
        String name, List<SqlText> texts, String sql, List<Diagnostic> warnings, List<DeclaredStream> streams) {
    public ImportedApplication {
        texts = List.copyOf(texts);
        warnings = List.copyOf(warnings);
        streams = List.copyOf(streams);
    }

    ImportedApplication withWarnings(List<Diagnostic> more) {
        return new ImportedApplication(
                name,
                texts,
                sql,
                Stream.concat(warnings.stream(), more.stream()).toList(),
                streams);
    }

    ImportedApplication withStreams(List<DeclaredStream> declared) {
        return new ImportedApplication(name, texts, sql, warnings, declared);
    }
}
