package pumphouse.cli.cluster;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import pumphouse.api.server.Server;
import pumphouse.api.server.Settings;
import pumphouse.api.server.SettingsFile;
import pumphouse.connectors.aws.StandIns;
import pumphouse.runtime.server.Allowances;

/** A log and a database of the test's own on the shared cluster, and servers for it in this process. */
abstract class WithCluster {
    /** Of its log and its database. */
    final String name = "test" + System.currentTimeMillis();

    @TempDir
    Path folder;

    LocalCluster cluster;
    Path settings;

    private final List<Server> servers = new ArrayList<>();

    @BeforeEach
    void startCluster() throws IOException, SQLException {
        cluster = LocalCluster.shared();
        settings = cluster.settings(name, folder.resolve("pumphouse.yaml"));
    }

    @AfterEach
    void stopServersAndJobs() throws IOException {
        servers.forEach(Server::close);
        if (cluster != null) {
            cluster.cancelJobs();
        }
    }

    /** {@code variables} are what its applications find in the environment. */
    Server serve(Map<String, String> variables) {
        Server server = Server.start(
                SettingsFile.read(settings, Settings.of(folder, 0), Map.of())
                        .withAllowances(new Allowances(List.of(), Set.of(), variables, StandIns.NONE)),
                InstantSource.system());
        servers.add(server);
        return server;
    }
}
