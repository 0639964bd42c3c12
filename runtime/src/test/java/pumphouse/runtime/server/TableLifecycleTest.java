package pumphouse.runtime.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import pumphouse.connectors.StartPoint;
import pumphouse.store.Dialect;
import pumphouse.store.StoreSettings;
import pumphouse.store.StoredTable;
import pumphouse.store.TestStores;

/** Tables through redeploys, drops, backups and outages of the store. */
class TableLifecycleTest extends WithTables {
    private static final String EVENTS = "CREATE SOURCE events (k VARCHAR, n INTEGER);\n";
    private static final String SUMS = view("k, SUM(n) AS total", "GROUP BY k");
    private static final String LATEST = latest("k VARCHAR PRIMARY KEY, n INTEGER", "k, n");

    private static String view(String items, String rest) {
        return EVENTS + "CREATE MATERIALIZED VIEW totals AS SELECT " + items + " FROM events " + rest + ";";
    }

    private static String latest(String columns, String items) {
        return EVENTS + "CREATE TABLE latest (" + columns + "); CREATE PUMP keep AS INSERT INTO latest SELECT STREAM "
                + items + " FROM events;";
    }

    private void putSome() {
        put("{'k':'a','n':1}", "{'k':'a','n':2}", "{'k':'b','n':5}");
    }

    /** Two restarts give two snapshots, after which nothing needs the early input. */
    private void expireInput() {
        for (int restart = 0; restart < 2; restart++) {
            server.pass(1);
            server.put("other", "{}");
            server.restartAfter(() -> {});
        }
        awaitTables();
        server.jump(Duration.ofDays(8));
        server.applications.trim();
        assertThat(server.read("events")).isEmpty();
    }

    @Test
    void aTableKeepsItsRowsUnlessItLosesAColumn() {
        server.deploy(LATEST);
        putSome();

        server.deploy(latest("twice INTEGER, k VARCHAR PRIMARY KEY, n INTEGER", "2 * n, k, n"));
        put("{'k':'b','n':6}");
        assertThat(query("SELECT * FROM latest")).containsExactly("12 b 6", "null a 2");
        assertThat(lookup("latest", "a")).isEqualTo("NULL a 2");

        assertThatThrownBy(() -> server.deploy(LATEST))
                .hasMessage(
                        "Stored rows would be lost: latest would be made anew, since it does more than gain a column. Deploy with --discard to accept that");
        assertThat(deployDiscarding(LATEST).rebuilt()).containsExactly("KEEP", "latest");
        assertThat(query("SELECT * FROM latest")).containsExactly("a 2", "b 6");
    }

    @Test
    void aRankedViewIsStoredAndRebuilt() {
        String ranked = EVENTS + "CREATE MATERIALIZED VIEW best AS SELECT k, place, n FROM"
                + " (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY n DESC) AS place FROM events) WHERE place <= ";
        server.deploy(ranked + 2);
        putSome();
        put("{'k':'a','n':3}");
        assertThat(query("SELECT * FROM best")).containsExactly("a 1 3", "a 2 2", "b 1 5");

        server.deploy(ranked + 3);
        put("{'k':'b','n':4}");
        assertThat(query("SELECT * FROM best")).containsExactly("a 1 3", "a 2 2", "a 3 1", "b 1 5", "b 2 4");
    }

    @Test
    void aChangedViewIsRebuiltFromTheLog() {
        server.deploy(SUMS);
        putSome();
        String first = table("totals").storage();

        assertThat(server.deploy(view("SUM(n) * 2 AS twice, k AS renamed", "GROUP BY k"))
                        .rebuilt())
                .isEmpty();
        assertThat(table("totals").storage()).isEqualTo(first);
        assertThat(query("SELECT renamed, twice FROM totals")).containsExactly("a 6", "b 10");

        assertThat(server.deploy(view("k, SUM(n) AS total, MAX(n) AS most", "WHERE n > 1 GROUP BY k"))
                        .rebuilt())
                .containsExactly("totals");
        assertThat(query("SELECT * FROM totals")).containsExactly("a 2 2", "b 5 5");
        put("{'k':'a','n':3}");
        assertThat(lookup("totals", "a")).isEqualTo("a 5 3");
        assertThatThrownBy(() -> query("SELECT * FROM " + first)).hasMessageContaining("does not exist");
    }

    @Test
    void withItsInputGoneAViewMayOnlyGainColumns() {
        server.deploy(SUMS);
        putSome();
        expireInput();

        DeployReport report = server.deploy(view("k, COUNT(*) AS c, MIN(-n) AS least, SUM(n) AS total", "GROUP BY k"));
        put("{'k':'b','n':1}");
        assertThat(report.warnings()).singleElement().asString().contains("totals keeps its rows");
        assertThat(query("SELECT * FROM totals")).containsExactly("a 2 null 3", "b 2 -1 6");

        assertThatThrownBy(() -> server.applications.check(TestServer.deployment(SUMS)))
                .hasMessageContaining("no longer holds all of its input");
        assertThatThrownBy(() -> server.deploy(SUMS)).hasMessageContaining("no longer holds all of its input");
        deployDiscarding(SUMS);
        assertThat(query("SELECT * FROM totals")).containsExactly("b 1");
    }

    @Test
    void aNameBelongsToOneApplicationUntilItIsDropped() {
        Deployment other =
                new Deployment("other", TestServer.deployment(SUMS).texts(), Map.of(), null, StartPoint.LATEST);
        server.deploy(SUMS);
        putSome();

        assertThatThrownBy(() -> server.applications.deploy(other))
                .hasMessageContaining("totals belongs to a table or a view of the application app");
        assertThatThrownBy(() -> server.deploy(LATEST)).hasMessageContaining("totals would be removed");
        assertThatThrownBy(() -> server.applications.seek("app", new StartPoint(0)))
                .hasMessageContaining("totals would start again");
        assertThatThrownBy(() -> server.applications.drop("app")).hasMessageContaining("--discard");
        server.catchUp();
        assertThat(server.status().state()).isEqualTo(ApplicationStatus.State.RUNNING);

        server.applications.drop("app", true);
        server.applications.deploy(other);
        assertThat(server.store.tables()).extracting(StoredTable::application).containsExactly("other");
        server.applications.drop("other");
        assertThat(server.store.tables()).isEmpty();
    }

    @Test
    void anApplicationGoesOnWhileItsStoreIsAway() {
        server.deploy(LATEST);
        putSome();
        StoreSettings real = settings;
        StoreSettings database = TestStores.newDatabase();
        String absent = database.url().replace("/test", "/absent");

        server.restartAfter(() -> settings = new StoreSettings(absent, absent));
        server.put("events", "{\"k\":\"c\",\"n\":7}");
        DeployReport report = server.deploy(latest("twice INTEGER, k VARCHAR PRIMARY KEY, n INTEGER", "2 * n, k, n"));
        server.put("events", "{\"k\":\"d\",\"n\":8}");
        server.jump(Duration.ofDays(1));
        server.applications.trim();

        assertThat(report.warnings()).singleElement().asString().contains("not up to date yet");
        assertThat(server.status().tables().problem()).contains("does not exist");
        assertThat(server.status().tables().lagMillis())
                .isEqualTo(Duration.ofDays(1).toMillis());

        server.restartAfter(() -> settings = real);
        awaitTables();
        assertThat(query("SELECT * FROM latest")).containsExactly("16 d 8", "null a 2", "null b 5", "null c 7");

        server.applications.trim();
        server.restartAfter(() -> settings = database);
        assertThat(server.deploy(server.applications.texts("app").get(0).content())
                        .warnings())
                .singleElement()
                .asString()
                .contains("The store lacks rows");
    }

    @Test
    void aDropThatACrashCutShortIsFinishedLater() {
        server.deploy(SUMS);
        putSome();
        server.applications.stop("app");
        new Registry(server.log).remove("app");

        server.restartAfter(() -> {});
        server.applications.trim();

        assertThat(server.store.tables()).isEmpty();
        assertThat(server.log.stream(Tables.streamOf("app"))).isEmpty();
    }

    @Test
    void aBackupHoldsTheEmbeddedStoreAndAStoreThatIsAheadOfItIsRefused() {
        server.deploy(SUMS);
        putSome();
        server.applications.backup(temporary.resolve("backup"));
        put("{'k':'b','n':100}");

        server.restartAfter(() -> data = temporary.resolve("backup"));

        if (dialect == Dialect.DUCKDB) {
            assertThat(data.resolve("store/pumphouse.duckdb")).exists();
            put("{'k':'b','n':1}");
            assertThat(query("SELECT * FROM totals")).containsExactly("a 3", "b 6");
        } else {
            assertThat(server.deploy(SUMS).warnings())
                    .singleElement()
                    .asString()
                    .contains("after the end of this data folder's log");
        }
    }
}
