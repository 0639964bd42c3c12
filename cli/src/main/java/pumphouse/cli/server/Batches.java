package pumphouse.cli.server;

import com.fasterxml.jackson.databind.node.ArrayNode;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import pumphouse.runtime.files.FileRecords;

/** Sends records to a stream in order, a batch at a time. Each has an idempotency key, so it can be tried again safely. */
final class Batches implements FileRecords.Destination {
    private static final int BATCH_RECORDS = 10_000;
    private static final int BATCH_BYTES = 2 << 20;
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private final Client client;
    private final String path;
    private final Consumer<String> waiting;
    private final ArrayNode batch = Client.JSON.createArrayNode();
    private int batchBytes;
    private long sent;

    Batches(Client client, String stream, @Nullable String partitionKey, Consumer<String> waiting) {
        this.client = client;
        this.waiting = waiting;
        path = Client.streamPath(stream) + "/records"
                + (partitionKey == null ? "" : "?partition-key=" + Client.encode(partitionKey));
    }

    @Override
    public void add(byte[] record) throws IOException {
        if (batch.size() == BATCH_RECORDS || batchBytes + record.length > BATCH_BYTES) {
            flush();
        }
        if (record.length > FileRecords.LARGEST_RECORD) {
            throw new IOException("Record " + Reports.number(sent + 1) + " is over 11 MB, which is too large to put.");
        }
        batch.addObject().put("data-base64", record);
        batchBytes += record.length;
    }

    /** Returns once all that was added is on the server's disk. */
    @Override
    public void flush() throws IOException {
        if (!batch.isEmpty()) {
            HttpRequest.Builder request = client.request(
                            "POST", path, Client.JSON.createObjectNode().set("records", batch))
                    .header("Idempotency-Key", UUID.randomUUID().toString())
                    .timeout(TIMEOUT);
            Client.persist(() -> client.call(request), waiting);
            sent += batch.size();
            batch.removeAll();
            batchBytes = 0;
        }
    }

    /** How many records the server has acknowledged. */
    long sent() {
        return sent;
    }
}
