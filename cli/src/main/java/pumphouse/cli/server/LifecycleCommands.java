package pumphouse.cli.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import pumphouse.cli.ExitStatus;
import pumphouse.cli.Terminal;
import pumphouse.connectors.StartPoint;
import pumphouse.runtime.application.UsageException;
import pumphouse.sql.syntax.Wording;

/** The commands that make one call about one deployed application. */
final class LifecycleCommands {
    private LifecycleCommands() {}

    /** What they share. */
    abstract static class OnApplication extends ClientCommand {
        @Parameters(index = "0", paramLabel = "NAME", description = "The application, as 'pumphouse status' lists it.")
        String name = "";

        /** Makes the call, and returns what to say after the application's name. */
        abstract String act(Client client, String path) throws IOException;

        @Override
        final int run(Client client, Terminal terminal) throws IOException {
            terminal.print(name + " " + act(client, Client.applicationPath(name)));
            return ExitStatus.DONE;
        }
    }

    /** {@code pumphouse start}. */
    @Command(
            name = "start",
            header = "Start a stopped or paused application, from where it had come.",
            customSynopsis = "pumphouse start NAME [OPTION...]",
            sortOptions = false,
            footer = "%nExample:%n  pumphouse start taxi --state-limit 2GB")
    static final class Start extends OnApplication {
        @Option(
                names = "--state-limit",
                paramLabel = "SIZE",
                description =
                        "How much memory its state may take from now on (default: a quarter of the server's heap).")
        @Nullable
        String stateLimit;

        @Override
        String act(Client client, String path) throws IOException {
            String query = stateLimit == null ? "" : "?state_limit=" + Client.encode(stateLimit);
            JsonNode problem =
                    client.call("POST", path + "/start" + query, null).path("problem");
            return "is started" + (problem.isTextual() ? ", but: " + problem.asText() : "");
        }
    }

    /** {@code pumphouse stop}. */
    @Command(
            name = "stop",
            header = "Stop an application. It keeps its state, and the log keeps its input.",
            customSynopsis = "pumphouse stop NAME [OPTION...]",
            sortOptions = false,
            footer = "%nExample:%n  pumphouse stop taxi")
    static final class Stop extends OnApplication {
        @Override
        String act(Client client, String path) throws IOException {
            client.call("POST", path + "/stop", null);
            return "is stopped";
        }
    }

    /** {@code pumphouse drop}. */
    @Command(
            name = "drop",
            header = "Remove an application, its state and its tables. Its streams stay.",
            customSynopsis = "pumphouse drop NAME [OPTION...]",
            sortOptions = false,
            footer = "%nExample:%n  pumphouse drop taxi")
    static final class Drop extends OnApplication {
        @Option(names = "--discard", description = "Go ahead even if stored or undelivered rows would be lost.")
        boolean discard;

        @Override
        String act(Client client, String path) throws IOException {
            client.call("DELETE", path + "?discard=" + discard, null);
            return "is dropped";
        }
    }

    /** {@code pumphouse seek}. */
    @Command(
            name = "seek",
            header = "Skip or rewind a sink, or move an application in its input.",
            customSynopsis = "pumphouse seek NAME WHEN [OPTION...]",
            description =
                    "%nGoing forward skips records and keeps its state. Going back starts it afresh from there, so it emits"
                            + " its results again. With --sink, only that sink moves, to the rows that were emitted from then on.%n",
            sortOptions = false,
            footer = """

                    Examples:
                      pumphouse seek taxi latest --sink to_search
                      pumphouse seek taxi '2024-03-01 10:00:00'""")
    static final class Seek extends OnApplication {
        @Parameters(index = "1", paramLabel = "WHEN", description = StartPoint.FORMS + ".")
        String when = "";

        @Option(names = "--sink", paramLabel = "SINK", description = "The sink to move, in place of the application.")
        @Nullable
        String sink;

        @Override
        String act(Client client, String path) throws IOException {
            if (StartPoint.parse(when).isEmpty()) {
                throw new UsageException("WHEN must be " + StartPoint.FORMS + ".");
            }
            ObjectNode body = Client.JSON.createObjectNode().put("to", when);
            client.call("POST", path + "/seek", sink == null ? body : body.put("sink", sink));
            return (sink == null ? "goes on from " : "delivers to " + sink + " from ") + when;
        }
    }

    /** {@code pumphouse replay}. */
    @Command(
            name = "replay",
            header = "Put the rows of an application's error_stream back in, after a fix.",
            customSynopsis = "pumphouse replay NAME [OPTION...]",
            sortOptions = false,
            footer = "%nExample:%n  pumphouse deploy taxi.sql && pumphouse replay taxi")
    static final class Replay extends OnApplication {
        @Override
        String act(Client client, String path) throws IOException {
            JsonNode report = client.call("POST", path + "/errors/replay", null);
            Map<String, Integer> reasons = new TreeMap<>();
            report.path("skipped").forEach(reason -> reasons.merge(reason.asText(), 1, Integer::sum));
            StringBuilder text = new StringBuilder(
                    "was given " + Wording.count(report.path("replayed").asInt(), "row") + " again");
            reasons.forEach((reason, count) ->
                    text.append("\n  skipped ").append(count).append(": ").append(reason));
            return text.toString();
        }
    }
}
