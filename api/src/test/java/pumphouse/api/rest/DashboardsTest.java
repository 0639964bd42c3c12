package pumphouse.api.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import pumphouse.api.server.Settings;
import pumphouse.runtime.application.Application;

class DashboardsTest extends WithConsole {
    private static String dashboard(String title) {
        return "{\"version\":1,\"title\":\"%s\",\"panels\":[{\"title\":\"All\",\"sql\":\"SELECT 1\",\"width\":2}]}"
                .formatted(title);
    }

    private void serve(String dashboard) throws IOException {
        Path application = Files.createDirectories(folder.resolve("app"));
        Files.writeString(application.resolve("app.sql"), "CREATE SOURCE numbers (n INTEGER);");
        Files.writeString(application.resolve("dashboard.json"), dashboard);
        new Deployments(server.log(), server.applications())
                .deploy("app", Application.readAll(application, Map.of()).get(0));
    }

    @Test
    void oneIsCheckedAndKeptAsItWasGiven() {
        send("PUT /api/dashboards/mine", dashboard("Mine")).has(200);
        send("PUT /api/dashboards/mine", dashboard("Later").replace(":1,", ":2,"))
                .blames(400, "version");
        send("PUT /api/dashboards/mine", dashboard("Untitled").replace("\"title\":\"All\",", ""))
                .blames(400, "panels[0].title");
        send("PUT /api/dashboards/mine", dashboard("x".repeat(300_000))).blames(400, "body");
        restart(Settings.of(folder.resolve("data"), 0));

        assertThat(get("/api/dashboards/mine")).hasToString(dashboard("Mine"));
        send("DELETE /api/dashboards/mine").has(200);
        send("GET /api/dashboards/mine").has(404);
    }

    @Test
    void anApplicationsOwnKeepsItsEditsUntilAnotherIsShippedAndGoesWithIt() throws IOException {
        serve("\uFEFF" + dashboard("Shipped"));
        send("PUT /api/dashboards/app", dashboard("Edited")).has(200);
        serve(dashboard("Shipped"));
        assertThat(lines(get("/api/dashboards").get("dashboards"), "name", "title", "panels", "application"))
                .containsExactly("app Edited 1 app");

        ObjectNode request =
                draft("CREATE SOURCE numbers (n INTEGER);").set("dashboard", JSON.readTree(dashboard("Second")));
        send("PUT /api/applications/app?dry_run=true", request.toString()).has(200);
        assertThat(get("/api/dashboards/app")).hasToString(dashboard("Edited"));
        deploy(request);
        assertThat(get("/api/dashboards/app")).hasToString(dashboard("Second"));
        assertThat(Application.readAll(folder.resolve("app/app.sql"), Map.of())
                        .get(0)
                        .dashboard())
                .isNotNull();
        assertThat(Application.readAll(Files.writeString(folder.resolve("app/other.sql"), ""), Map.of())
                        .get(0)
                        .dashboard())
                .isNull();
        assertThatThrownBy(() -> serve("{\"version\":1}")).hasMessageEndingWith("dashboard.json: title is missing");

        send("DELETE /api/applications/app").has(200);
        assertThat(get("/api/dashboards").get("dashboards")).isEmpty();
    }
}
