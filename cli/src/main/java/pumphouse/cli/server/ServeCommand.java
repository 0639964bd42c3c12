package pumphouse.cli.server;

import java.nio.file.Path;
import java.time.InstantSource;
import java.util.concurrent.Semaphore;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import pumphouse.api.server.Server;
import pumphouse.api.server.Settings;
import pumphouse.cli.ExitStatus;
import pumphouse.cli.Subcommand;
import pumphouse.cli.Terminal;

/** {@code pumphouse serve}. */
@Command(name = "serve", header = "Run the server.")
public final class ServeCommand extends Subcommand {
    @Option(names = "--data", paramLabel = "DIR")
    Path data = Path.of("pumphouse-data");

    @Option(names = "--port", paramLabel = "PORT")
    int port = Settings.DEFAULT_PORT;

    @Override
    protected int run(Terminal terminal) {
        Server server = Server.start(Settings.of(data, port), InstantSource.system());
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            server.close();
            Runtime.getRuntime().halt(ExitStatus.DONE);
        }));
        terminal.print("Pumphouse is serving at " + server.address());
        new Semaphore(0).acquireUninterruptibly();
        return ExitStatus.DONE;
    }
}
