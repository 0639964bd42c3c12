package pumphouse.connectors.elasticsearch;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import pumphouse.connectors.Cargo;
import pumphouse.connectors.Destination;
import pumphouse.connectors.Parcel;
import pumphouse.connectors.TryAgain;

/**
 * Indexes each parcel with the bulk API, whose answer has a result for each row.
 *
 * <p>A row always gets the same id, so sending it again adds nothing. When only some rows fail, only those are sent again,
 * and none that a later row has replaced meanwhile.
 */
final class BulkWriter implements Destination {
    private static final int LONGEST_ID = 512;

    /** What Elasticsearch and OpenSearch call a value that does not fit its field, is too long, or fails a processor. */
    private static final Set<String> BAD_VALUES =
            Set.of("mapper_parsing_exception", "document_parsing_exception", "illegal_argument_exception");

    private final Index index;
    private final Cargo cargo;
    private final Cargo.RowText keys;

    private String parcelInHand = "";
    private final BitSet done = new BitSet();
    private final Map<String, Integer> lastIndexed = new HashMap<>();

    BulkWriter(Index index, Cargo cargo) {
        this.index = index;
        this.cargo = cargo;
        keys = cargo.textOf(cargo.key());
    }

    @Override
    public void deliver(Parcel parcel) throws IOException, InterruptedException {
        if (!parcel.id().equals(parcelInHand)) {
            parcelInHand = parcel.id();
            done.clear();
            lastIndexed.clear();
            refuse(
                    parcel,
                    IntStream.range(0, parcel.size())
                            .mapToObj(row -> refusalForId(parcel, row))
                            .flatMap(Optional::stream)
                            .toList());
        }
        index.prepare(cargo.schema());
        send(
                parcel,
                IntStream.range(0, parcel.size())
                        .filter(row -> !done.get(row) && lastIndexed.getOrDefault(idOf(parcel, row), -1) < row)
                        .boxed()
                        .toList());
    }

    private void send(Parcel parcel, List<Integer> rows) throws IOException, InterruptedException {
        if (rows.isEmpty()) {
            return;
        }
        byte[] actions = actions(parcel, rows);
        Optional<JsonNode> results = index.bulk(actions);
        if (results.isPresent()) {
            settle(parcel, rows, results.get());
        } else if (rows.size() == 1) {
            refuse(
                    parcel,
                    List.of(new Parcel.Refusal(
                            rows.get(0), "Elasticsearch takes no request of " + actions.length + " bytes")));
        } else {
            send(parcel, rows.subList(0, rows.size() / 2));
            send(parcel, rows.subList(rows.size() / 2, rows.size()));
        }
    }

    private void settle(Parcel parcel, List<Integer> rows, JsonNode results) throws TryAgain {
        if (results.size() != rows.size()) {
            throw new TryAgain("Elasticsearch gave " + results.size() + " results for " + rows.size() + " rows");
        }
        List<Parcel.Refusal> refused = new ArrayList<>();
        List<String> passing = new ArrayList<>();
        for (int item = 0; item < rows.size(); item++) {
            int row = rows.get(item);
            JsonNode result = results.get(item).path("index");
            if (result.path("status").asInt() / 100 == 2) {
                done.set(row);
                lastIndexed.put(idOf(parcel, row), row);
            } else if (blamesRow(result.path("status").asInt(), result.path("error"))) {
                refused.add(new Parcel.Refusal(row, Index.describe(result.path("error"))));
            } else {
                passing.add(Index.describe(result.path("error")));
            }
        }
        refuse(parcel, refused);
        if (!passing.isEmpty()) {
            throw new TryAgain("Elasticsearch did not take %d of %d rows: %s"
                    .formatted(passing.size(), rows.size(), passing.get(0)));
        }
    }

    /** A closed index and a missing ingest pipeline have the status 400 too. A row that fails in a pipeline is to blame. */
    private static boolean blamesRow(int status, JsonNode error) {
        return status == 400
                && BAD_VALUES.contains(error.path("type").asText())
                && !error.path("reason").asText().startsWith("pipeline with id");
    }

    /** Such an id would fail the whole request. */
    private Optional<Parcel.Refusal> refusalForId(Parcel parcel, int row) {
        int bytes = idOf(parcel, row).getBytes(StandardCharsets.UTF_8).length;
        return cargo.refusalForNullKey(parcel.rows(), row)
                .or(() -> bytes > 0 && bytes <= LONGEST_ID
                        ? Optional.empty()
                        : Optional.of(new Parcel.Refusal(
                                row,
                                "The key has %d bytes, and an id must have 1 to %d".formatted(bytes, LONGEST_ID))));
    }

    private void refuse(Parcel parcel, List<Parcel.Refusal> refused) {
        if (!refused.isEmpty()) {
            parcel.refusals().report(refused);
            refused.forEach(refusal -> done.set(refusal.row()));
        }
    }

    private String idOf(Parcel parcel, int row) {
        return cargo.key().isEmpty() ? parcel.rowIds().apply(row) : keys.of(parcel.rows(), row);
    }

    private byte[] actions(Parcel parcel, List<Integer> rows) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator out = Index.JSON.createGenerator(bytes).setRootValueSeparator(null)) {
            for (int row : rows) {
                out.writeStartObject();
                out.writeObjectFieldStart("index");
                out.writeStringField("_id", idOf(parcel, row));
                out.writeEndObject();
                out.writeEndObject();
                out.writeRaw('\n');
                Documents.write(cargo.schema(), parcel.rows(), row, out);
                out.writeRaw('\n');
            }
        }
        return bytes.toByteArray();
    }

    @Override
    public void close() {}
}
