package pumphouse.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pumphouse.api.server.Server;
import pumphouse.api.server.Settings;
import pumphouse.api.server.SettingsFile;
import pumphouse.testkit.Eventually;

/** The source folder, in an application that is deployed over the network and may read one folder. */
class ServedFolderTest extends WithServer {
    private static final String COPY = """
            CREATE SOURCE s %s WITH (connector = 'folder', path = 'inbox', settle = '0'%s);
            CREATE STREAM o (id INTEGER, note VARCHAR);
            CREATE PUMP p AS INSERT INTO o SELECT STREAM id, note FROM s;
            """;

    private Path inbox;

    @Override
    @BeforeEach
    void startServer() {
        try {
            inbox = Files.createDirectories(folder.resolve("allowed/inbox"));
            Settings settings = SettingsFile.read(
                    file("server.yaml", "allow:\n  folders: [allowed]\n"),
                    Settings.of(folder.resolve("data"), 0),
                    Map.of());
            server = Server.start(settings, InstantSource.system());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Test
    void errorsNameTheFileAndLineAndNoLinkLeadsOut() throws IOException {
        Files.writeString(inbox.resolve("a.jsonl"), "{\"id\":1}\n{oops\n{\"id\":\"x\"}\n");
        Files.writeString(inbox.resolve("b.csv"), "note;id\nfine;2\nbad;y\n");
        Files.createSymbolicLink(inbox.resolve("c.jsonl"), file("private.jsonl", "{\"id\":3}\n"));
        Files.createSymbolicLink(inbox.resolve("d.jsonl"), file("allowed/shared.jsonl", "{\"id\":4}\n"));
        command("deploy", file("app.sql", COPY.formatted("(id INTEGER, note VARCHAR)", "")))
                .exits(0);

        Eventually.passes(() -> {
            assertThat(column("app.o", "ID")).containsExactlyInAnyOrder("1", "2", "4");
            assertThat(column("app.error_stream", "MESSAGE"))
                    .satisfiesExactlyInAnyOrder(
                            message -> assertThat(message).startsWith("a.jsonl:2: invalid JSON"),
                            message -> assertThat(message).startsWith("a.jsonl:3: column ID"),
                            message -> assertThat(message).startsWith("b.csv:3: column ID"),
                            message -> assertThat(message).startsWith("c.jsonl: the link leads to no file"));
        });
        assertThat(server.log().values("note/")).hasSize(3);
        command("drop", "app").exits(0);
        Eventually.passes(() -> assertThat(server.log().values("note/")).isEmpty());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", format = 'csv'"})
    void columnsAreDiscoveredFromFiles(String options) throws IOException {
        Files.writeString(inbox.resolve("a.csv"), "id;note\n1;one\n2;two\n");
        command("deploy", file("app.sql", COPY.formatted("", options))).exits(0);
        Eventually.passes(() -> assertThat(column("app.o", "NOTE")).containsExactly("one", "two"));

        Files.move(file("b.csv", "note,id\nthree,3\n"), inbox.resolve("b.csv"));

        Eventually.passes(() -> assertThat(column("app.o", "NOTE")).containsExactly("one", "two", "three"));
    }

    @Test
    void theUnsortedTaxiFileGivesTheRowsOfRun() throws IOException {
        Path fares = Invocation.ROOT.resolve("../shared/data/taxi/fares-10k.csv.gz");
        assumeTrue(Files.exists(fares), "the public data is not at " + fares);
        Files.copy(fares, inbox.resolve("fares.csv.gz"));
        Path application = file("taxi.sql", """
                CREATE SOURCE fares (pickup_datetime TIMESTAMP, fare_amount DOUBLE, pickup_latitude DOUBLE)
                  WITH (connector = 'folder', path = 'inbox', settle = '0', format = 'csv', header = true,
                        rowtime = 'pickup_datetime');
                CREATE STREAM o (picked_up TIMESTAMP, latitude DOUBLE, today DOUBLE);
                CREATE PUMP p AS INSERT INTO o
                  SELECT STREAM ROWTIME, pickup_latitude, SUM(fare_amount) OVER (RANGE INTERVAL '1' DAY PRECEDING) FROM fares;
                """);
        List<JsonNode> expected =
                Invocation.of("run", application, "--input", fares).rows();
        command("deploy", application).exits(0);
        // The last minute's rides wait for the bound, which a later ride moves.
        Eventually.passes(() -> assertThat(column("taxi.o", "TODAY")).isNotEmpty());
        Files.move(
                file("later.csv", "pickup_datetime,fare_amount,pickup_latitude\n2020-01-01 00:00:00,1,1\n"),
                inbox.resolve("later.csv"));

        Eventually.passes(
                () -> assertThat(output("taxi.o").rows().stream().limit(10_000).toList())
                        .hasSize(10_000)
                        .isEqualTo(expected));
        assertThat(output("taxi.error_stream").rows()).isEmpty();
    }

    private List<String> column(String stream, String name) throws IOException {
        return output(stream).rows().stream()
                .map(row -> row.path(name).asText())
                .toList();
    }
}
