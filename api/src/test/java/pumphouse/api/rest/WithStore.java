package pumphouse.api.rest;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import pumphouse.api.server.Settings;
import pumphouse.store.Dialect;
import pumphouse.store.TestStores;

/** A test that deploys one application, on either store, and asks about its tables. */
abstract class WithStore extends WithServer {
    private static final int RECORDS_A_REQUEST = 500;

    private int deployments;

    /** The data folder of the last deployment. */
    Path data() {
        return folder.resolve("stored" + deployments);
    }

    /** Starts afresh, with an empty store. */
    void deploy(Dialect dialect, String sql) {
        deployments++;
        restart(Settings.of(data(), 0).withStore(TestStores.settingsFor(dialect)));
        send("PUT /api/applications/app", sql, "Content-Type", "application/sql")
                .has(200);
    }

    /** Returns once the tables show them. */
    void put(String stream, List<String> records) {
        for (int first = 0; first < records.size(); first += RECORDS_A_REQUEST) {
            List<String> lines = records.subList(first, Math.min(records.size(), first + RECORDS_A_REQUEST));
            send(
                            "POST /api/streams/" + stream + "/records",
                            String.join("\n", lines),
                            "Content-Type",
                            "application/x-ndjson")
                    .has(200);
        }
        server.applications().tablesCurrent("app").join();
    }

    JsonNode rows(String path) {
        return send("GET /api/tables/" + path).has(200).json().get("rows");
    }
}
