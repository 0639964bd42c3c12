package pumphouse.cli.server;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import pumphouse.cli.ExitStatus;
import pumphouse.cli.Terminal;
import pumphouse.connectors.StartPoint;
import pumphouse.runtime.application.UsageException;

/** {@code pumphouse tail}. */
@Command(
        name = "tail",
        header = "Print a stream's records as they arrive.",
        customSynopsis = "pumphouse tail STREAM [OPTION...]",
        description = "%nIf the connection breaks, it goes on from where it was. Control characters are replaced.%n",
        sortOptions = false,
        footer = """

                Examples:
                  pumphouse tail fares
                  pumphouse tail taxi.error_stream --no-follow
                  pumphouse tail results --from '2024-03-01 10:00' --limit 100""")
final class TailCommand extends ClientCommand {
    @Parameters(paramLabel = "STREAM", description = "A durable stream, or an application's output as APP.STREAM.")
    String stream = "";

    @Option(
            names = "--from",
            paramLabel = "WHEN",
            description = "earliest, latest or a time. Default: latest, or with --no-follow earliest.")
    @Nullable
    String from;

    @Option(names = "--no-follow", description = "Stop after the records that are there now.")
    boolean noFollow;

    @Option(
            names = {"-n", "--limit"},
            paramLabel = "N",
            description = "Stop after N records.")
    long limit = Long.MAX_VALUE;

    private @Nullable String lastId;
    private long printed;

    @Override
    int run(Client client, Terminal terminal) throws IOException {
        if (limit < 1 || (from != null && StartPoint.parse(from).isEmpty())) {
            throw new UsageException(
                    limit < 1 ? "--limit must be at least 1." : "--from must be " + StartPoint.FORMS + ".");
        }
        InputStream events = connect(client);
        while (!print(events, terminal)) {
            if (lastId == null) {
                throw new IOException("What answers at " + client.server() + " sent no events.");
            }
            events = Client.persist(() -> connect(client), terminal::tell);
        }
        return ExitStatus.DONE;
    }

    private InputStream connect(Client client) throws IOException {
        String query = "?follow=" + !noFollow + (from == null ? "" : "&from=" + Client.encode(from));
        HttpRequest.Builder request = client.request("GET", Client.streamPath(stream) + "/tail" + query, null);
        return client.open(lastId == null ? request : request.header("Last-Event-ID", lastId));
    }

    /** Returns true if the tail is over, and false if the connection broke. An event counts only once it is whole. */
    private boolean print(InputStream events, Terminal terminal) {
        Map<String, String> event = new HashMap<>();
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(events, StandardCharsets.UTF_8))) {
            List<String> data = new ArrayList<>();
            for (String line; (line = lines.readLine()) != null; ) {
                String[] field = line.split(": ?", 2);
                if (field[0].equals("data") && field.length == 2) {
                    data.add(field[1]);
                } else if (field.length == 2) {
                    event.put(field[0], field[1]);
                } else if (line.isEmpty()) {
                    lastId = event.getOrDefault("id", lastId);
                    if (!data.isEmpty()
                            && show(event.getOrDefault("event", "message"), String.join("\n", data), terminal)) {
                        return true;
                    }
                    event.clear();
                    data.clear();
                }
            }
            return false;
        } catch (IOException broken) {
            return false;
        }
    }

    /** Returns whether it was the last event. */
    private boolean show(String type, String data, Terminal terminal) {
        switch (type) {
            case "message", "base64" -> {
                String record = type.equals("message")
                        ? data
                        : new String(Base64.getDecoder().decode(data), StandardCharsets.UTF_8);
                terminal.print(record.replace("\r\n", "\n").replaceFirst("\n\\z", ""));
                printed++;
            }
            case "end" -> {
                if (data.equals("deleted")) {
                    terminal.tell("The stream " + stream + " was deleted.");
                }
                return true;
            }
            default -> terminal.tell("warning: " + data);
        }
        return printed >= limit;
    }
}
