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
        return serve(List.of());
    }

    /** @param prefix a command to start it with, or nothing */
    Service serve(List<String> prefix, String... applications) throws IOException, InterruptedException {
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
        command.command().addAll(0, prefix);
        command.command().addAll(List.of(applications));
        command.directory(workspace.file("").toFile());
        command.environment().keySet().removeIf(name -> name.startsWith("PUMPHOUSE_"));
        command.environment().put("JAVA_OPTS", String.join(" ", javaOptions));
        return Service.start("Pumphouse", command, port, workspace.file("pumphouse.log"));
    }
}
