package pumphouse.cli.server;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import pumphouse.api.rest.Deployments;
import pumphouse.api.server.Server;
import pumphouse.api.server.Settings;
import pumphouse.api.server.SettingsFile;
import pumphouse.cli.LambdaOptions;
import pumphouse.cli.Subcommand;
import pumphouse.cli.Terminal;
import pumphouse.runtime.application.Application;
import pumphouse.runtime.application.UsageException;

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
                  pumphouse serve app.sql --data /var/lib/pumphouse
                  pumphouse serve --config pumphouse.yaml --host 0.0.0.0""")
final class ServeCommand extends Subcommand {
    private static final Path DEFAULT_DATA = Path.of("pumphouse-data");

    @Parameters(
            paramLabel = "APP",
            description = "Applications to deploy first. One that has not changed is left as it is.")
    List<Path> paths = new ArrayList<>();

    @Option(names = "--data", paramLabel = "DIR", description = "The data folder. Default: pumphouse-data.")
    @Nullable
    Path data;

    @Mixin
    PortOptions ports = new PortOptions();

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
        Map<String, Application> applications = readApplications();
        Server server = Serving.start(
                this::settings,
                deployments ->
                        applications.forEach((name, application) -> deploy(deployments, name, application, terminal)));
        return Serving.untilStopped(server, server::close, terminal);
    }

    private Settings settings() {
        Settings defaults = Settings.of(DEFAULT_DATA, Settings.DEFAULT_PORT);
        Settings stated = config == null ? defaults : SettingsFile.read(config, defaults, System.getenv());
        return ports.applyTo(
                stated.withStandIns(stated.allowances().standIns().withLambdas(lambdas.standIns())),
                data == null ? stated.data() : data,
                host == null ? stated.host() : host);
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
