package pumphouse.connectors.slack;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import pumphouse.formats.ValueText;
import pumphouse.rows.Batch;
import pumphouse.rows.Schema;
import pumphouse.sql.Names;

/** Words rows as lines, and packs lines into Slack's messages, in which they can only be plain text. */
final class Messages {
    /** Slack's limit for the text of a section. */
    private static final int LONGEST = 3_000;

    /** Leaves room to say how much was cut. */
    private static final int LONGEST_LINE = LONGEST - 50;

    private static final Set<String> ENDINGS = Set.of("resolved", "expired");
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Schema schema;
    private final int messageColumn;
    private final int stateColumn;

    /** The rows of a parcel that one message holds end before {@code end}. */
    record Message(byte[] payload, int end) {}

    Messages(Schema schema) {
        this.schema = schema;
        messageColumn = columnOf("MESSAGE");
        stateColumn = columnOf("STATE");
    }

    /** As many of the rows from {@code from} up to {@code to} as fit, and at least one. */
    Message pack(Batch rows, int from, int to) throws IOException {
        StringBuilder text = new StringBuilder(escaped(line(rows, from)));
        int end = from + 1;
        for (; end < to; end++) {
            String line = escaped(line(rows, end));
            if (text.length() + 1 + line.length() > LONGEST) {
                break;
            }
            text.append('\n').append(line);
        }
        return new Message(payload(text.toString()), end);
    }

    /** The block is what the channel shows. The text beside it is for notifications. */
    private static byte[] payload(String text) throws IOException {
        ObjectNode message = JSON.createObjectNode()
                .put("text", text)
                .put("mrkdwn", false)
                .put("parse", "none")
                .put("unfurl_links", false)
                .put("unfurl_media", false);
        message.putArray("blocks")
                .addObject()
                .put("type", "section")
                .putObject("text")
                .put("type", "plain_text")
                .put("text", text)
                .put("emoji", false);
        return JSON.writeValueAsBytes(message);
    }

    /** A row's MESSAGE, or else its columns. An alert that ends may repeat the words with which it fired. */
    private String line(Batch rows, int row) {
        if (messageColumn >= 0
                && !rows.column(messageColumn).isNull(row)
                && !value(rows, messageColumn, row).isBlank()) {
            String state = stateColumn < 0 ? "" : value(rows, stateColumn, row);
            return value(rows, messageColumn, row) + (ENDINGS.contains(state) ? " (" + state + ")" : "");
        }
        return IntStream.range(0, schema.size())
                .filter(column -> column != messageColumn || schema.size() == 1)
                .mapToObj(column -> schema.names().get(column) + ": " + value(rows, column, row))
                .collect(Collectors.joining(", "));
    }

    private int columnOf(String name) {
        return Names.match(name, schema.names()).map(schema.names()::indexOf).orElse(-1);
    }

    private String value(Batch rows, int column, int row) {
        return ValueText.of(schema.type(column), rows.column(column), row);
    }

    /** Escapes Slack's three control characters, and cuts a line that is too long between two characters. */
    private static String escaped(String line) {
        StringBuilder text = new StringBuilder();
        int index = 0;
        while (index < line.length() && text.length() < LONGEST_LINE) {
            int character = line.codePointAt(index);
            index += Character.charCount(character);
            switch (character) {
                case '&' -> text.append("&amp;");
                case '<' -> text.append("&lt;");
                case '>' -> text.append("&gt;");
                default -> text.appendCodePoint(character);
            }
        }
        int left = line.codePointCount(index, line.length());
        return left == 0 ? text.toString() : text + "… (" + left + " more characters)";
    }
}
