package pumphouse.cli.server;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import pumphouse.api.rest.Deployments;
import pumphouse.api.server.Settings;
import pumphouse.api.server.SettingsFile;
import pumphouse.api.server.StartException;
import pumphouse.cli.ExitStatus;
import pumphouse.cli.Subcommand;
import pumphouse.cli.Terminal;
import pumphouse.log.LogException;
import pumphouse.log.kafka.KafkaLog;
import pumphouse.runtime.application.Application;
import pumphouse.runtime.application.UsageException;
import pumphouse.runtime.cluster.ClusterApplications;
import pumphouse.runtime.cluster.ClusterSettings;
import pumphouse.runtime.cluster.JobDescription;
import pumphouse.runtime.cluster.JobOptions;
import pumphouse.runtime.server.ApplicationException;
import pumphouse.runtime.server.Deployment;
import pumphouse.store.Store;
import pumphouse.store.StoreException;

/** {@code pumphouse flink}. */
@Command(name = "flink", header = "Run applications on a Flink cluster.", subcommands = FlinkCommand.Submit.class)
final class FlinkCommand {
    private FlinkCommand() {}

    /** {@code pumphouse flink submit}. */
    @Command(
            name = "submit",
            header = "Deploy an application to a cluster, or change how many tasks run it.",
            customSynopsis = "pumphouse flink submit APP --config FILE [OPTION...]",
            description =
                    "%nIt talks to Kafka, PostgreSQL and Flink itself. The job makes progress while some server runs with the same settings.%n",
            sortOptions = false,
            footer = """

                    Examples:
                      pumphouse flink submit examples/taxi/taxi.sql --config cluster.yaml
                      pumphouse flink submit examples/taxi/taxi.sql --config cluster.yaml --parallelism 3""")
    static final class Submit extends Subcommand {
        @Parameters(paramLabel = "APP", description = "A .sql file, a folder of them, or an AWS definition.")
        Path path = Path.of("");

        @Option(
                names = "--config",
                paramLabel = "FILE",
                required = true,
                description = "The servers' settings, with a cluster section.")
        Path config = Path.of("");

        @Option(names = "--name", paramLabel = "NAME", description = "Default: as for deploy.")
        @Nullable
        String name;

        @Option(
                names = "--parallelism",
                paramLabel = "N",
                description = "A running job is restarted from a savepoint with this many tasks.")
        @Nullable
        Integer parallelism;

        @Option(
                names = "--from",
                paramLabel = "URI",
                description = "The last checkpoint of a job that Flink has forgotten.")
        @Nullable
        String from;

        @Option(
                names = "--describe",
                paramLabel = "FILE",
                description =
                        "Submit nothing, but write the job's description, for Flink's Kubernetes operator to run.")
        @Nullable
        Path description;

        @Option(names = "--discard", description = "Go ahead even if stored rows or open windows are lost.")
        boolean discard;

        @Option(names = "--parameter", paramLabel = "NAME=VALUE", description = "A CloudFormation parameter.")
        Map<String, String> parameters = new LinkedHashMap<>();

        @Override
        protected int run(Terminal terminal) throws IOException {
            if (parallelism != null && (parallelism < 1 || parallelism > ClusterSettings.MOST_PARALLELISM)) {
                throw new UsageException("--parallelism must be from 1 to " + ClusterSettings.MOST_PARALLELISM + ".");
            }
            if (description != null && (parallelism != null || from != null)) {
                throw new UsageException(
                        "With --describe, whatever runs the job chooses its parallelism and its savepoint.");
            }
            List<Application> applications = Application.readAll(path, parameters);
            if (applications.size() > 1 && (name != null || from != null || description != null)) {
                throw new UsageException(
                        path + " holds several applications, but --name, --from and --describe are for one.");
            }
            try {
                submitAll(
                        applications,
                        SettingsFile.read(config, Settings.of(Path.of(""), 0), System.getenv()),
                        terminal);
            } catch (StartException | LogException | StoreException | ApplicationException refusal) {
                throw new IOException(refusal.getMessage(), refusal);
            }
            return ExitStatus.DONE;
        }

        private void submitAll(List<Application> applications, Settings settings, Terminal terminal)
                throws IOException {
            ClusterSettings cluster = settings.cluster();
            if (cluster == null) {
                throw new UsageException(config + " has no section called cluster. See docs/cluster.md.");
            }
            try (KafkaLog log = KafkaLog.open(cluster.kafka(), InstantSource.system());
                    Store store = Store.shared(settings.data(), requireNonNull(settings.store()));
                    ClusterApplications control = new ClusterApplications(log, store, cluster, settings.allowances())) {
                for (Application application : applications) {
                    submit(application, new Deployments(log, control), control, terminal);
                }
            }
        }

        private void submit(
                Application application, Deployments deployments, ClusterApplications control, Terminal terminal)
                throws IOException {
            application.warnings().forEach(warning -> terminal.tell("warning: " + warning.render()));
            String called = name != null ? name : DeployCommand.nameOf(application, path);

            JobOptions options = new JobOptions(parallelism, from, description != null);
            JsonNode report = deployments.deploy(
                    called,
                    application,
                    wanted -> control.submit(
                            new Deployment(called, wanted.texts(), wanted.files(), wanted.folder(), null, discard),
                            options));
            terminal.tell(Reports.ofDeploy(report, terminal::tell));
            if (description == null) {
                control.jobOf(called).ifPresent(terminal::print);
            } else {
                write(control.describe(called), description);
            }
        }

        /** A temporary file is its owner's alone, and Kafka's properties may hold passwords. */
        private static void write(JobDescription job, Path target) throws IOException {
            Path written = Files.createTempFile(target.toAbsolutePath().getParent(), "job", ".json");
            Files.move(Files.write(written, job.toBytes()), target, StandardCopyOption.REPLACE_EXISTING);
        }
    }
}
