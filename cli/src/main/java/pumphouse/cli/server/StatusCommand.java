package pumphouse.cli.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import pumphouse.cli.ExitStatus;
import pumphouse.cli.Terminal;

/** {@code pumphouse status}. */
@Command(
        name = "status",
        header = "Show a server's applications and streams, or one application's pumps.",
        customSynopsis = "pumphouse status [NAME] [OPTION...]",
        sortOptions = false,
        footer = """

                Examples:
                  pumphouse status
                  pumphouse status taxi --json""")
final class StatusCommand extends ClientCommand {
    @Parameters(paramLabel = "NAME", arity = "0..1", description = "An application.")
    @Nullable
    String name;

    @Option(names = "--json", description = "Print the server's answer as JSON.")
    boolean json;

    @Override
    int run(Client client, Terminal terminal) throws IOException {
        if (name != null) {
            JsonNode status = client.call("GET", Client.applicationPath(name), null);
            terminal.print(json ? status.toPrettyString() : Reports.ofApplication(status));
            return ExitStatus.DONE;
        }
        JsonNode applications = client.call("GET", "/api/applications", null).path("applications");
        JsonNode streams = client.call("GET", "/api/streams", null).path("streams");
        if (json) {
            ObjectNode both = Client.JSON.createObjectNode().set("applications", applications);
            terminal.print(both.set("streams", streams).toPrettyString());
        } else {
            terminal.print(
                    applications.isEmpty() ? "No application is deployed." : Reports.ofApplications(applications));
            terminal.print(streams.isEmpty() ? "There is no stream." : "\n" + Reports.ofStreams(streams));
        }
        return ExitStatus.DONE;
    }
}
