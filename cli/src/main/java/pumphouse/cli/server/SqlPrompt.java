package pumphouse.cli.server;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.Parser;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Terminal.Signal;
import org.jline.terminal.TerminalBuilder;
import pumphouse.cli.Statements;
import pumphouse.cli.Terminal;

/** Statements typed at a prompt, with line editing, and a history that is kept between sessions. */
final class SqlPrompt {
    private static final String LIST_TABLES = "\\d";
    private static final Set<String> QUIT = Set.of("\\q", "quit", "exit");

    private SqlPrompt() {}

    static void run(Client client, QueryPrinter printer, Terminal terminal) throws IOException {
        int tables = tablesOf(client).size();
        terminal.tell("%s has %s tables and views. %s lists them, Ctrl-C stops a query and Ctrl-D leaves."
                .formatted(client.server(), tables, LIST_TABLES));
        try (var screen = TerminalBuilder.builder()
                .system(true)
                .provider("exec")
                .dumb(true)
                .build()) {
            LineReader reader = LineReaderBuilder.builder()
                    .terminal(screen)
                    .parser(wholeStatements())
                    .variable(LineReader.HISTORY_FILE, Path.of(System.getProperty("user.home"), ".pumphouse_history"))
                    .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P > ")
                    .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                    .option(LineReader.Option.INSERT_TAB, true)
                    .build();
            Thread prompting = Thread.currentThread();
            screen.handle(Signal.INT, signal -> {
                printer.cancel();
                prompting.interrupt();
            });
            for (String text = read(reader); !QUIT.contains(text); text = read(reader)) {
                answer(text, client, printer, terminal);
            }
        }
    }

    private static String read(LineReader reader) {
        try {
            return reader.readLine("pumphouse> ").strip();
        } catch (UserInterruptException abandoned) {
            return "";
        } catch (EndOfFileException left) {
            return "quit";
        }
    }

    private static void answer(String text, Client client, QueryPrinter printer, Terminal terminal) {
        try {
            if (text.startsWith(LIST_TABLES)) {
                for (JsonNode table : tablesOf(client)) {
                    terminal.print(table.path("name").asText() + " ("
                            + String.join(", ", table.path("columns").findValuesAsText("name")) + ")");
                }
                return;
            }
            for (String statement : new Statements().add(text)) {
                long rows = printer.print(statement);
                terminal.tell("(" + rows + (rows == 1 ? " row)" : " rows)"));
            }
        } catch (IOException failure) {
            terminal.tell(Thread.currentThread().isInterrupted() ? "Stopped." : "error: " + failure.getMessage());
        } finally {
            // Ctrl-C is meant for the query alone.
            Thread.interrupted();
        }
    }

    private static JsonNode tablesOf(Client client) throws IOException {
        return client.call("GET", "/api/tables", null).path("tables");
    }

    /** Enter goes on to another line until the statement has ended, so that it is edited and recalled as one. */
    private static Parser wholeStatements() {
        Parser words = new DefaultParser().escapeChars(null).quoteChars(new char[0]);
        return (text, cursor, context) -> {
            Statements statements = new Statements();
            statements.add(text);
            boolean isCommand = QUIT.contains(text.strip()) || text.strip().startsWith(LIST_TABLES);
            if (context == Parser.ParseContext.ACCEPT_LINE && !isCommand && statements.isUnderWay()) {
                throw new EOFError(-1, -1, "The statement has no semicolon yet");
            }
            return words.parse(text, cursor, context);
        };
    }
}
