package pumphouse.cli.server;

import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import pumphouse.api.rest.Deployments;
import pumphouse.api.server.Server;
import pumphouse.api.server.Settings;
import pumphouse.api.server.SettingsFile;
import pumphouse.api.server.StartException;
import pumphouse.cli.ExitStatus;
import pumphouse.cli.LambdaOptions;
import pumphouse.cli.Subcommand;
import pumphouse.cli.Terminal;
import pumphouse.log.LogException;
import pumphouse.runtime.application.Application;
import pumphouse.runtime.application.UsageException;
import pumphouse.runtime.server.ApplicationException;
import pumphouse.store.StoreException;

/** {@code pumphouse serve}. */
@Command(
        name = "serve",
        header = "Run the server: durable streams, applications, and the AWS and REST APIs.",
        customSynopsis = "pumphouse serve [APP...] [OPTION...]",
        description =
                "%nApplications that were running go on from where they were. Ctrl-C or SIGTERM stops the server cleanly.%n",
        sortOptions = false,
        footer = """

                Examples:
                  pumphouse serve
                  pumphouse serve examples/taxi --data /var/lib/pumphouse
                  pumphouse serve --config pumphouse.yaml --host 0.0.0.0""")
final class ServeCommand extends Subcommand {
    private static final Path DEFAULT_DATA = Path.of("pumphouse-data");
    private static final int MOST_PORT = 65_535;

    @Parameters(
            paramLabel = "APP",
            description = "Applications to deploy first. One that has not changed is left as it is.")
    List<Path> paths = new ArrayList<>();

    @Option(names = "--data", paramLabel = "DIR", description = "The data folder. Default: pumphouse-data.")
    @Nullable
    Path data;

    @Option(names = "--port", paramLabel = "PORT", description = "0 takes any that is free. Default: 4567.")
    @Nullable
    Integer port;

    @Option(
            names = "--pg-port",
            paramLabel = "PORT",
            description = "For psql and other PostgreSQL clients. Default: 5439, or any that is free with --port 0.")
    @Nullable
    Integer pgPort;

    @Option(
            names = "--host",
            paramLabel = "ADDRESS",
            description = "Where to listen. Default: 127.0.0.1. Beyond loopback, it needs keys.")
    @Nullable
    String host;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "Settings in YAML, such as keys and TLS. Options win over it.")
    @Nullable
    Path config;

    @Option(names = "--parameter", paramLabel = "NAME=VALUE", description = "A CloudFormation parameter.")
    Map<String, String> parameters = new LinkedHashMap<>();

    @Mixin
    LambdaOptions lambdas = new LambdaOptions();

    @Override
    protected int run(Terminal terminal) throws IOException {
        System.getProperties()
                .putIfAbsent("java.util.logging.SimpleFormatter.format", "%1$tFT%1$tT%1$tz %4$s %5$s%6$s%n");
        Map<String, Application> applications = readApplications();
        Server server;
        try {
            server = Server.start(
                    settings(),
                    InstantSource.system(),
                    deployments -> applications.forEach(
                            (name, application) -> deploy(deployments, name, application, terminal)));
        } catch (StartException | LogException | StoreException | ApplicationException refusal) {
            throw new IOException(refusal.getMessage(), refusal);
        }
        // A JVM that a signal stops exits with 128 plus its number, unless it is halted first.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            server.close();
            Runtime.getRuntime().halt(ExitStatus.DONE);
        }));
        terminal.tell("Tables and views are at " + server.postgresAddress());
        terminal.print("Pumphouse is serving at " + server.address());
        new Semaphore(0).acquireUninterruptibly();
        return ExitStatus.DONE;
    }

    private Settings settings() {
        checkPort("--port", port);
        checkPort("--pg-port", pgPort);
        Settings defaults = Settings.of(DEFAULT_DATA, Settings.DEFAULT_PORT);
        Settings stated = config == null ? defaults : SettingsFile.read(config, defaults, System.getenv());
        return stated.withStandIns(stated.allowances().standIns().withLambdas(lambdas.standIns()))
                .withPlace(
                        data == null ? stated.data() : data,
                        host == null ? stated.host() : host,
                        port == null ? stated.port() : port,
                        pgPort == null ? stated.pgPort() : pgPort);
    }

    private static void checkPort(String option, @Nullable Integer number) {
        if (number != null && (number < 0 || number > MOST_PORT)) {
            throw new UsageException(option + " must be from 0 to " + MOST_PORT + ".");
        }
    }

    private Map<String, Application> readApplications() throws IOException {
        Map<String, Application> applications = new LinkedHashMap<>();
        for (Path path : paths) {
            for (Application application : Application.readAll(path, parameters)) {
                String name = DeployCommand.nameOf(application, path);
                if (applications.put(name, application) != null) {
                    throw new UsageException("Two applications are called " + name + ". Rename one.");
                }
            }
        }
        return applications;
    }

    private static void deploy(Deployments deployments, String name, Application application, Terminal terminal) {
        application.warnings().forEach(warning -> terminal.tell("warning: " + warning.render()));
        terminal.tell(Reports.ofDeploy(deployments.deploy(name, application), terminal::tell));
    }
}
