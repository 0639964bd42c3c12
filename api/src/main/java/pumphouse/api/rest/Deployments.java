package pumphouse.api.rest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import pumphouse.api.firehose.FirehoseService;
import pumphouse.definitions.DeclaredStream;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamLog;
import pumphouse.runtime.application.Application;
import pumphouse.runtime.server.ApplicationControl;
import pumphouse.runtime.server.ApplicationException;
import pumphouse.runtime.server.DeployReport;
import pumphouse.runtime.server.Deployment;
import pumphouse.sql.text.SqlText;

/** Deploys an application together with the streams that its template declares. Every method blocks. */
public record Deployments(StreamLog log, ApplicationControl applications) {
    /** Deploys what the server's own user has on its disk. It may name any path and variable. */
    public ObjectNode deploy(String name, Application application) {
        return deploy(name, application, this::deployIfChanged);
    }

    /** As above, with another way to put the deployment in force. */
    public ObjectNode deploy(String name, Application application, Function<Deployment, DeployReport> deploying) {
        SqlText file = application.dashboard();
        Value dashboard = file == null ? null : dashboardIn(file);
        return deploy(
                new Deployment(name, application.texts(), Map.of(), application.folder(), null),
                application.streams(),
                dashboard,
                false,
                deploying);
    }

    /** Stores a dashboard whose tables were not made by a deploy, such as views from the PostgreSQL port. */
    public void ship(String name, SqlText file) {
        new Dashboards(log).ship(name, Dashboards.checked(dashboardIn(file)));
    }

    private static Value dashboardIn(SqlText file) {
        try {
            Value dashboard = Value.parse(file.content().getBytes(StandardCharsets.UTF_8));
            var unused = Dashboards.checked(dashboard);
            return dashboard;
        } catch (RestException wrong) {
            throw new ApplicationException(
                    ApplicationException.Reason.INVALID, file.name() + ": " + wrong.getMessage());
        }
    }

    /** Creates no stream for an application that is wrong, and leaves an unchanged one running. Returns the API's report. */
    ObjectNode deploy(Deployment deployment, List<DeclaredStream> streams, @Nullable Value dashboard, boolean dryRun) {
        return deploy(deployment, streams, dashboard, dryRun, dryRun ? applications::check : this::deployIfChanged);
    }

    private DeployReport deployIfChanged(Deployment deployment) {
        return applications.isInForce(deployment) ? applications.check(deployment) : applications.deploy(deployment);
    }

    private ObjectNode deploy(
            Deployment deployment,
            List<DeclaredStream> streams,
            @Nullable Value dashboard,
            boolean dryRun,
            Function<Deployment, DeployReport> deploying) {
        Optional<byte[]> shipped = Optional.ofNullable(dashboard).map(Dashboards::checked);
        List<DeclaredStream> missing = streams.stream()
                .filter(stream -> log.stream(stream.name()).isEmpty())
                .toList();
        boolean unchanged = applications.isInForce(deployment);
        if (!dryRun && !missing.isEmpty()) {
            applications.check(deployment);
            missing.forEach(this::ensure);
        }
        DeployReport report = deploying.apply(deployment);
        ObjectNode answer = Json.object()
                .put("name", report.name())
                .put("outcome", report.created() ? "created" : unchanged ? "unchanged" : "updated")
                .put("dry_run", dryRun)
                .put(
                        "warmed_from",
                        Optional.ofNullable(report.warmedFrom()).map(Json::time).orElse(null));
        report.kept().forEach(answer.putArray("kept")::add);
        report.rebuilt().forEach(answer.putArray("rebuilt")::add);
        missing.stream().map(DeclaredStream::name).forEach(answer.putArray("streams_created")::add);
        report.warnings().forEach(answer.putArray("warnings")::add);
        if (!dryRun) {
            shipped.ifPresent(stored -> new Dashboards(log).ship(report.name(), stored));
            applications
                    .status(report.name())
                    .ifPresent(status -> answer.set("status", ApplicationRoutes.describe(status)));
        }
        return answer;
    }

    /** A stream that exists is left as it is. */
    StreamInfo ensure(DeclaredStream wanted) {
        Duration retention = Objects.requireNonNullElse(wanted.retention(), StreamInfo.DEFAULT_RETENTION);
        try {
            return log.createStream(
                            wanted.name(),
                            wanted.shards(),
                            stream -> (wanted.firehose() ? FirehoseService.asDeliveryStream(stream) : stream)
                                    .withRetention(retention))
                    .join();
        } catch (CompletionException failure) {
            return log.stream(wanted.name()).orElseThrow(() -> failure);
        }
    }
}
