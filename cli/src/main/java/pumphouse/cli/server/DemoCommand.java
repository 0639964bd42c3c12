package pumphouse.cli.server;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import pumphouse.api.server.Server;
import pumphouse.api.server.Settings;
import pumphouse.cli.Subcommand;
import pumphouse.cli.Terminal;
import pumphouse.cli.demo.Demo;

/** {@code pumphouse demo}. */
@Command(
        name = "demo",
        header = "Run the server with the examples, on simulated feeds.",
        customSynopsis = "pumphouse demo [EXAMPLE...] [OPTION...]",
        description =
                "%nOpen the address that it prints to see them in the console. It listens on loopback, and reaches"
                        + " nothing else.%n",
        sortOptions = false,
        footer = """

                Examples:
                  pumphouse demo
                  pumphouse demo traffic --port 8080""")
final class DemoCommand extends Subcommand {
    @Parameters(
            paramLabel = "EXAMPLE",
            description = "traffic, user-logs, web-status, temperature or taxi. Default: all.")
    List<String> names = new ArrayList<>();

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "Where to keep its data. Default: a folder that is deleted at the end.")
    @Nullable
    Path data;

    @Mixin
    PortOptions ports = new PortOptions();

    @Override
    protected int run(Terminal terminal) throws IOException {
        Demo demo =
                new Demo(Path.of(System.getProperty("pumphouse.home", "."), "examples"), names, data, terminal::tell);
        Server server;
        try {
            Settings defaults =
                    Settings.of(demo.dataFolder(), Settings.DEFAULT_PORT).withAllowances(demo.allowances());
            server = Serving.start(() -> ports.applyTo(defaults, defaults.data(), defaults.host()), deployments -> {});
            demo.start(server);
        } catch (IOException | RuntimeException failure) {
            demo.close();
            throw failure;
        }
        terminal.tell(
                "The examples are running on simulated feeds. Open this address in a browser; Ctrl-C ends it all.");
        return Serving.untilStopped(server, demo::close, terminal);
    }
}
