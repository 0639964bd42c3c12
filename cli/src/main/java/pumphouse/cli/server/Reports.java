package pumphouse.cli.server;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The server's answers, for a person to read. */
final class Reports {
    private Reports() {}

    /** Gives {@code warn} each warning, and returns what the deploy did. */
    static String ofDeploy(JsonNode report, Consumer<String> warn) {
        report.path("warnings").forEach(warning -> warn.accept("warning: " + warning.asText()));
        String outcome = report.path("outcome").asText();
        boolean dryRun = report.path("dry_run").asBoolean();
        String verb = dryRun ? " would be " : outcome.equals("unchanged") ? " is " : " was ";
        List<String> lines = new ArrayList<>(List.of(report.path("name").asText() + verb + outcome));
        JsonNode status = report.path("status");
        addList(lines, "new streams", report.path("streams_created").valueStream());
        addList(lines, "state kept", report.path("kept").valueStream());
        addList(lines, "state rebuilt", report.path("rebuilt").valueStream());
        if (!dryRun && !report.path("rebuilt").isEmpty()) {
            lines.add("  warmed from: "
                    + report.path("warmed_from").asText("nothing, as the log holds no earlier input"));
        }
        addList(lines, "reads", status.path("inputs").valueStream());
        addList(lines, "writes", status.path("sinks").valueStream().map(sink -> sink.path("target")));
        addList(
                lines,
                "connects",
                status.path("connectors")
                        .valueStream()
                        .map(connector -> connector.path("connector"))
                        .filter(connector -> !connector.asText().equals("stream")));
        addList(lines, "tables", status.path("tables").path("names").valueStream());
        if (status.path("state").asText().equals("STOPPED")) {
            lines.add("  It is stopped: 'pumphouse start' starts it.");
        }
        return String.join("\n", lines);
    }

    static String ofApplications(JsonNode applications) {
        List<List<String>> rows =
                new ArrayList<>(List.of(List.of("APPLICATION", "STATE", "LAG", "ROWS IN", "ERRORS", "LATE")));
        List<String> remarks = new ArrayList<>();
        for (JsonNode status : applications) {
            rows.add(List.of(
                    status.path("name").asText(),
                    status.path("state").asText(),
                    lag(status),
                    total(status, "rows_in", "sources"),
                    total(status, "errors", "sources", "pumps"),
                    total(status, "late_rows", "sources", "pumps")));
            remarks(status)
                    .forEach(remark -> remarks.add("\n" + status.path("name").asText() + ": " + remark));
        }
        return table(rows, 2) + String.join("", remarks);
    }

    static String ofApplication(JsonNode status) {
        List<String> lines = new ArrayList<>(List.of("%s is %s, with a lag of %s"
                .formatted(status.path("name").asText(), status.path("state").asText(), lag(status))));
        remarks(status).forEach(lines::add);
        addList(lines, "reads", status.path("inputs").valueStream());
        JsonNode tables = status.path("tables");
        addList(
                lines,
                "tables, with a lag of " + lag(tables),
                tables.path("names").valueStream());
        List<List<String>> stages = new ArrayList<>(
                List.of(List.of("SOURCE OR PUMP", "ROWS IN", "ROWS OUT", "ERRORS", "LATE", "STATE BYTES")));
        Stream.of("sources", "pumps")
                .flatMap(kind -> status.path(kind).valueStream())
                .forEach(stage ->
                        stages.add(cells(stage, "name", "rows_in", "rows_out", "errors", "late_rows", "state_bytes")));
        List<List<String>> sinks = new ArrayList<>(List.of(List.of("OUTPUT", "DURABLE STREAM", "ROWS")));
        status.path("sinks").forEach(sink -> sinks.add(cells(sink, "stream", "target", "rows")));
        if (stages.size() > 1) {
            lines.addAll(List.of("", table(stages, 1), "", table(sinks, 2)));
        }
        List<List<String>> connectors =
                new ArrayList<>(List.of(List.of("SOURCE OR SINK", "ROLE", "CONNECTOR", "ROWS", "REFUSED", "LAG")));
        status.path("connectors")
                .forEach(connector -> connectors.add(Stream.concat(
                                cells(connector, "name", "role", "connector", "rows", "refused").stream(),
                                Stream.of(lag(connector)))
                        .toList()));
        if (connectors.size() > 1) {
            lines.addAll(List.of("", table(connectors, 3)));
        }
        return String.join("\n", lines);
    }

    static String ofStreams(JsonNode streams) {
        List<List<String>> rows = new ArrayList<>(List.of(List.of("STREAM", "SHARDS", "RETENTION")));
        for (JsonNode stream : streams) {
            long seconds = stream.path("retention_seconds").asLong();
            rows.add(List.of(
                    stream.path("name").asText(),
                    stream.path("shards").asText(),
                    seconds % 3600 == 0 ? seconds / 3600 + " h" : seconds + " s"));
        }
        return table(rows, 1);
    }

    static String number(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    private static void addList(List<String> lines, String label, Stream<JsonNode> items) {
        String list = items.map(JsonNode::asText).distinct().collect(Collectors.joining(", "));
        if (!list.isEmpty()) {
            lines.add("  " + label + ": " + list);
        }
    }

    private static Stream<String> remarks(JsonNode status) {
        Stream<String> own = Stream.concat(
                        Stream.of(status.path("problem"), status.path("tables").path("problem")),
                        status.path("notices").valueStream())
                .filter(JsonNode::isTextual)
                .map(JsonNode::asText);
        return Stream.concat(
                own,
                status.path("connectors")
                        .valueStream()
                        .filter(connector -> connector.path("problem").isTextual())
                        .map(connector -> "The %s %s is failing, with a lag of %s: %s"
                                .formatted(
                                        connector.path("role").asText(),
                                        connector.path("name").asText(),
                                        lag(connector),
                                        connector.path("problem").asText())));
    }

    private static String lag(JsonNode status) {
        return String.format(Locale.ROOT, "%.1f s", status.path("lag_ms").asDouble() / 1000);
    }

    private static String total(JsonNode status, String count, String... kinds) {
        return number(Stream.of(kinds)
                .flatMap(kind -> status.path(kind).valueStream())
                .mapToLong(stage -> stage.path(count).asLong())
                .sum());
    }

    private static List<String> cells(JsonNode object, String... fields) {
        return Stream.of(fields)
                .map(object::path)
                .map(value -> value.isNumber() ? number(value.asLong()) : value.asText())
                .toList();
    }

    /** The first {@code textColumns} are aligned to the left, and the others to the right. */
    private static String table(List<List<String>> rows, int textColumns) {
        StringBuilder format = new StringBuilder();
        for (int index = 0; index < rows.get(0).size(); index++) {
            int column = index;
            int width = rows.stream()
                    .mapToInt(row -> row.get(column).length())
                    .max()
                    .orElseThrow();
            format.append(column < textColumns ? "%-" : "%").append(width).append("s  ");
        }
        return rows.stream()
                .map(row -> format.toString().formatted(row.toArray()).stripTrailing())
                .collect(Collectors.joining("\n"));
    }
}
