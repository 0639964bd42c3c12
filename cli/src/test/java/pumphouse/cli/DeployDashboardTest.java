package pumphouse.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class DeployDashboardTest extends WithServer {
    @Test
    void aFoldersDashboardIsSentAlongOrItsFaultIsNamed() throws IOException {
        Path application = Files.createDirectories(folder.resolve("shop"));
        Files.writeString(application.resolve("app.sql"), "CREATE SOURCE orders (n INTEGER);");
        Path dashboard = Files.writeString(application.resolve("dashboard.json"), "{\n\"version\" 1}");
        command("deploy", application).exits(1).tells("dashboard.json is not JSON at line 2");

        Files.writeString(dashboard, "{\"version\": 1, \"title\": \"Orders\", \"panels\": []}");
        command("deploy", application).exits(0);
        assertThat(new ObjectMapper()
                        .readTree(server.address()
                                .resolve("/api/dashboards/shop")
                                .toURL()
                                .openStream())
                        .path("title")
                        .asText())
                .isEqualTo("Orders");
    }
}
