package pumphouse.benchmarks.server;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import pumphouse.benchmarks.Workspace;

/** A data folder for {@code ./pumphouse serve}, which is run as a user would run it. */
record Installation(Workspace workspace, List<String> javaOptions) {
    Path data() {
        return workspace.file("data");
    }

    Service serve() throws IOException, InterruptedException {
        int port = Service.freePort();
        ProcessBuilder command = new ProcessBuilder(
                Tools.inCheckout("pumphouse"),
                "serve",
                "--data",
                data().toString(),
                "--port",
                Integer.toString(port),
                "--pg-port",
                "0");
        command.directory(workspace.file("").toFile());
        command.environment().keySet().removeIf(name -> name.startsWith("PUMPHOUSE_"));
        command.environment().put("JAVA_OPTS", String.join(" ", javaOptions));
        return Service.start("Pumphouse", command, port, workspace.file("pumphouse.log"));
    }
}
