package pumphouse.cli.server;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import pumphouse.cli.ExitStatus;
import pumphouse.cli.Statements;
import pumphouse.cli.Terminal;
import pumphouse.formats.RowWriter;

/** {@code pumphouse sql}. */
@Command(
        name = "sql",
        header = "Query a server's tables and views.",
        customSynopsis = "pumphouse sql [QUERY] [OPTION...]",
        description = "%nWith no query, it opens a prompt, or reads statements from standard input and stops at the"
                + " first that fails. Statements end with a semicolon.%n",
        sortOptions = false,
        footer = """

                Examples:
                  pumphouse sql
                  pumphouse sql 'SELECT * FROM temperature LIMIT 10'
                  pumphouse sql --format csv < report.sql > report.csv""")
final class SqlCommand extends ClientCommand {
    @Parameters(arity = "0..1", paramLabel = "QUERY", description = "SQL that only reads, in the store's own dialect.")
    @Nullable
    String query;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "table, jsonl or csv. Default: table on a terminal, else jsonl.")
    RowWriter.@Nullable Format format;

    @Override
    int run(Client client, Terminal terminal) throws IOException {
        RowWriter.Format customary = terminal.outIsScreen() ? RowWriter.Format.TABLE : RowWriter.Format.JSONL;
        QueryPrinter printer = new QueryPrinter(client, format == null ? customary : format, terminal.out());
        if (query == null && terminal.isInteractive()) {
            SqlPrompt.run(client, printer, terminal);
            return ExitStatus.DONE;
        }
        Statements statements = new Statements();
        try (BufferedReader lines = new BufferedReader(
                query != null
                        ? new StringReader(query)
                        : new InputStreamReader(terminal.in().opener().open(), StandardCharsets.UTF_8))) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                for (String statement : statements.add(line)) {
                    printer.print(statement);
                }
            }
        }
        if (statements.isUnderWay()) {
            printer.print(statements.takeRest());
        }
        return ExitStatus.DONE;
    }
}
