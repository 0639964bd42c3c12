package pumphouse.cli.server;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import pumphouse.api.server.Settings;
import pumphouse.runtime.application.UsageException;

/** The ports of a server that this command starts. */
final class PortOptions {
    private static final int MOST_PORT = 65_535;

    @Option(names = "--port", paramLabel = "PORT", description = "0 takes any that is free. Default: 4567.")
    @Nullable
    Integer port;

    @Option(
            names = "--pg-port",
            paramLabel = "PORT",
            description = "For psql and other PostgreSQL clients. Default: 5439, or any that is free with --port 0.")
    @Nullable
    Integer pgPort;

    Settings applyTo(Settings stated, Path data, String host) {
        check("--port", port);
        check("--pg-port", pgPort);
        return stated.withPlace(
                data, host, port == null ? stated.port() : port, pgPort == null ? stated.pgPort() : pgPort);
    }

    private static void check(String option, @Nullable Integer number) {
        if (number != null && (number < 0 || number > MOST_PORT)) {
            throw new UsageException(option + " must be from 0 to " + MOST_PORT + ".");
        }
    }
}
