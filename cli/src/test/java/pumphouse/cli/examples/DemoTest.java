package pumphouse.cli.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import pumphouse.api.server.Server;
import pumphouse.api.server.Settings;
import pumphouse.cli.demo.Demo;
import pumphouse.runtime.server.ApplicationStatus;
import pumphouse.testkit.Eventually;

class DemoTest extends WithExample {
    private static final List<String> TABLES =
            List.of("situation", "user_logs", "status_counts", "temperature", "recent_rides");

    @Test
    void everyExampleFillsATableAndAlertsFireAndAllGoesOnAfterARestart() throws Exception {
        List<String> told = new CopyOnWriteArrayList<>();
        try (Demo demo = new Demo(ROOT.resolve("examples"), List.of(), folder, told::add)) {
            start(demo);
            Eventually.passes(() -> {
                for (String table : TABLES) {
                    assertThat(count(table)).as(table).isPositive();
                }
                assertThat(told).singleElement().asString().contains("first alert", "Jam at ");
                assertThat(sql("SELECT max(score) > 0 FROM health_history")).containsExactly("true");
            });
            assertThat(server.applications().statuses())
                    .hasSize(5)
                    .flatMap(ApplicationStatus::connectors)
                    .allMatch(connector -> connector.problem() == null && connector.refused() == 0);
            server.applications().stop("temperature");
        }
        try (Demo demo = new Demo(ROOT.resolve("examples"), List.of(), folder, told::add)) {
            start(demo);
            long before = count("user_logs");
            Eventually.passes(() -> assertThat(count("user_logs")).isGreaterThan(before));
            assertThat(server.applications().status("temperature").orElseThrow().state())
                    .as("it is left as its user left it")
                    .isEqualTo(ApplicationStatus.State.STOPPED);
            assertThat(errors("traffic")).isEmpty();
            assertThat(errors("web-status")).isEmpty();
            assertThat(errors("taxi")).isEmpty();
        }
    }

    @Test
    void anExampleThatDoesNotExistIsNamed() {
        assertThatThrownBy(() -> new Demo(ROOT.resolve("examples"), List.of("trafic"), folder, line -> {}))
                .hasMessageContainingAll("trafic", "traffic");
    }

    private void start(Demo demo) throws IOException {
        server = Server.start(
                Settings.of(demo.dataFolder(), 0).withAllowances(demo.allowances()), InstantSource.system());
        demo.start(server);
    }

    private long count(String table) throws IOException, InterruptedException {
        return Long.parseLong(sql("SELECT count(*) FROM " + table).get(0));
    }
}
