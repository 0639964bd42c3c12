package pumphouse.cli.server;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import pumphouse.formats.RowWriter;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.rows.Field;
import pumphouse.rows.ObjectColumn;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;

/** Sends a query to the server, and prints its rows as they arrive. Every value keeps the text that the server gave it. */
final class QueryPrinter {
    private static final int ROWS_A_BATCH = 1_000;

    private final Client client;
    private final RowWriter.Format format;
    private final OutputStream out;
    private volatile InputStream answer = InputStream.nullInputStream();

    private record Cell(JsonToken kind, String text) {
        String json() {
            return kind == JsonToken.VALUE_STRING ? TextNode.valueOf(text).toString() : text;
        }
    }

    QueryPrinter(Client client, RowWriter.Format format, OutputStream out) {
        this.client = client;
        this.format = format;
        this.out = out;
    }

    /** From another thread: gives up the answer that is being read, which makes the server stop its query. */
    void cancel() {
        try {
            answer.close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Returns how many rows there were. */
    long print(String sql) throws IOException {
        answer = client.open(client.request(
                "POST", "/api/sql", Client.JSON.createObjectNode().put("sql", sql)));
        try (JsonParser json = Client.JSON.createParser(answer)) {
            json.nextToken();
            if (!"columns".equals(json.nextFieldName())) {
                throw new IOException("What answers at " + client.server() + " is not a Pumphouse server.");
            }
            json.nextToken();
            List<String> names = readCells(json).stream().map(Cell::text).toList();
            json.nextValue();
            long count = format == RowWriter.Format.JSONL ? printLines(json, names) : printBatches(json, names);
            if (json.nextFieldName() != null) {
                throw new IOException("The query failed after " + count + " rows: " + json.nextTextValue() + ".");
            }
            return count;
        }
    }

    private long printLines(JsonParser json, List<String> names) throws IOException {
        List<String> keys =
                names.stream().map(name -> TextNode.valueOf(name) + ":").toList();
        long count = 0;
        for (List<List<Cell>> rows = readBatch(json); !rows.isEmpty(); rows = readBatch(json)) {
            StringBuilder lines = new StringBuilder();
            for (List<Cell> row : rows) {
                lines.append('{');
                for (int index = 0; index < row.size(); index++) {
                    lines.append(index == 0 ? "" : ",")
                            .append(keys.get(index))
                            .append(row.get(index).json());
                }
                lines.append("}\n");
            }
            out.write(lines.toString().getBytes(StandardCharsets.UTF_8));
            count += rows.size();
        }
        return count;
    }

    private long printBatches(JsonParser json, List<String> names) throws IOException {
        List<List<Cell>> rows = readBatch(json);
        RowWriter writer = RowWriter.of(format, schemaOf(names, rows), out);
        long count = 0;
        for (; !rows.isEmpty(); rows = readBatch(json)) {
            List<Column> columns = new ArrayList<>();
            for (int index = 0; index < names.size(); index++) {
                ObjectColumn column = new ObjectColumn(rows.size());
                for (int row = 0; row < rows.size(); row++) {
                    Cell cell = rows.get(row).get(index);
                    column.set(row, cell.kind == JsonToken.VALUE_NULL ? null : cell.text);
                }
                columns.add(column);
            }
            writer.write(new Batch(rows.size(), columns));
            count += rows.size();
        }
        writer.finish();
        return count;
    }

    /** The types only say which columns to align as numbers. */
    private static Schema schemaOf(List<String> names, List<List<Cell>> rows) {
        return new Schema(IntStream.range(0, names.size())
                .mapToObj(index -> new Field(
                        names.get(index),
                        rows.stream().anyMatch(row -> row.get(index).kind.isNumeric())
                                ? SqlType.DOUBLE
                                : SqlType.VARCHAR))
                .toList());
    }

    /** Empty after the last row. */
    private static List<List<Cell>> readBatch(JsonParser json) throws IOException {
        List<List<Cell>> rows = new ArrayList<>();
        while (rows.size() < ROWS_A_BATCH
                && json.getParsingContext().inArray()
                && json.nextToken() == JsonToken.START_ARRAY) {
            rows.add(readCells(json));
        }
        return rows;
    }

    private static List<Cell> readCells(JsonParser json) throws IOException {
        List<Cell> cells = new ArrayList<>();
        for (JsonToken kind = json.nextToken(); kind != JsonToken.END_ARRAY; kind = json.nextToken()) {
            cells.add(new Cell(
                    kind,
                    kind == JsonToken.START_ARRAY
                            ? readCells(json).stream().map(Cell::json).collect(Collectors.joining(",", "[", "]"))
                            : json.getText()));
        }
        return cells;
    }
}
