package pumphouse.api.rest;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.Future;
import java.io.Closeable;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.log.IngestCounts;
import pumphouse.log.StreamLog;
import pumphouse.runtime.connect.ConnectorStatus;
import pumphouse.runtime.server.ApplicationControl;
import pumphouse.runtime.server.ApplicationStatus;

/**
 * {@code /metrics}. The server's own meters are made afresh from the statuses at each scrape, so they cost nothing in
 * between, and those of a dropped pump go with it. The JVM's are set up at the first.
 */
final class Metrics implements Closeable {
    private static final String MEDIA_TYPE = "text/plain; version=0.0.4; charset=utf-8";

    private final StreamLog log;
    private final ApplicationControl applications;
    private final Path dataFolder;
    private @Nullable PrometheusMeterRegistry jvm;
    private @Nullable JvmGcMetrics collections;

    Metrics(StreamLog log, ApplicationControl applications, Path dataFolder) {
        this.log = log;
        this.applications = applications;
        this.dataFolder = dataFolder;
    }

    Future<Void> scrape(Call call) {
        return call.onWorker(() -> (ofServer() + ofJvm()).getBytes(StandardCharsets.UTF_8))
                .compose(text -> call.answer(200, MEDIA_TYPE, text));
    }

    @Override
    public synchronized void close() {
        if (collections != null) {
            collections.close();
        }
    }

    private synchronized String ofJvm() {
        if (jvm == null) {
            PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
            collections = new JvmGcMetrics();
            Stream.of(
                            collections,
                            new JvmMemoryMetrics(),
                            new JvmThreadMetrics(),
                            new ProcessorMetrics(),
                            new FileDescriptorMetrics(),
                            new UptimeMetrics())
                    .forEach(meters -> meters.bindTo(registry));
            jvm = registry;
        }
        return jvm.scrape();
    }

    private String ofServer() {
        PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        Meters server = new Meters(registry, Tags.empty());
        IngestCounts ingest = log.ingestCounts();
        server.count("ingest.requests", "Writes by producers that were committed", ingest.requests());
        server.count("ingest.records", "Records taken from producers", ingest.records());
        server.count("ingest.bytes", "Data taken from producers", ingest.bytes());
        server.count("ingest.refusals", "Writes by producers that the log refused for the moment", ingest.refusals());
        server.gauge("log.healthy", "1 if the last write succeeded", log.isHealthy() ? 1 : 0);
        server.gauge("disk.free.bytes", "Room on the disk of the data folder", (double) log.freeBytes());
        server.gauge("disk.used.bytes", "Size of the data folder", (double) sizeOf(dataFolder.toFile()));
        applications.statuses().forEach(status -> add(server.with("application", status.name()), status));
        return registry.scrape();
    }

    private static void add(Meters application, ApplicationStatus status) {
        for (ApplicationStatus.State state : ApplicationStatus.State.values()) {
            application
                    .with("state", state.name())
                    .gauge("application.state", "1 for the state that it is in", state == status.state() ? 1 : 0);
        }
        application.gauge(
                "application.lag.seconds",
                "Age of the oldest record that it has still to take",
                status.lagMillis() / 1e3);
        ApplicationStatus.Tables tables = status.tables();
        if (tables != null) {
            application.gauge(
                    "tables.lag.seconds",
                    "Age of the oldest row that the store has still to take",
                    tables.lagMillis() / 1e3);
            application.gauge(
                    "tables.healthy", "1 if the last write to the store succeeded", tables.problem() == null ? 1 : 0);
        }
        status.sources().forEach(source -> add(application, "source", source));
        status.pumps().forEach(pump -> add(application, "pump", pump));
        status.sinks()
                .forEach(sink -> application
                        .with("sink", sink.name())
                        .with("target", sink.target())
                        .count("sink.rows", "Rows written", sink.rows()));
        for (ConnectorStatus connector : status.connectors()) {
            Meters meters = application
                    .with("name", connector.name())
                    .with("role", connector.role().name().toLowerCase(Locale.ROOT))
                    .with("connector", connector.connector());
            meters.count("connector.rows", "Records fetched, or rows delivered", connector.rows());
            meters.count("connector.refused.rows", "Records or rows that were refused", connector.refused());
            meters.gauge("connector.lag.seconds", "How far behind it is", connector.lagMillis() / 1000.0);
            meters.gauge("connector.failing", "1 while its last try has failed", connector.problem() == null ? 0 : 1);
        }
    }

    private static void add(Meters application, String kind, ApplicationStatus.Stage stage) {
        Meters meters = application.with(kind, stage.name());
        meters.count(kind + ".rows.in", "Rows taken", stage.counts().rowsIn());
        meters.count(kind + ".rows.out", "Rows emitted", stage.counts().rowsOut());
        meters.count(
                kind + ".late.rows", "Rows that came too late", stage.counts().late());
        meters.count(
                kind + ".bad.rows",
                "Rows that failed for another reason",
                stage.counts().errors() - stage.counts().late());
        meters.gauge(kind + ".state.bytes", "About how much memory its state takes", (double) stage.stateBytes());
    }

    /** To {@link File}, a file that is deleted meanwhile is empty, and no failure. */
    private static long sizeOf(File path) {
        File[] entries = path.listFiles();
        return entries == null
                ? path.length()
                : Arrays.stream(entries).mapToLong(Metrics::sizeOf).sum();
    }

    /** Records values under some labels. */
    private record Meters(MeterRegistry registry, Tags labels) {
        Meters with(String label, String value) {
            return new Meters(registry, labels.and(label, value));
        }

        void count(String name, String help, long value) {
            Counter.builder("pumphouse." + name)
                    .description(help)
                    .tags(labels)
                    .register(registry)
                    .increment((double) value);
        }

        void gauge(String name, String help, double value) {
            Gauge.builder("pumphouse." + name, () -> value)
                    .description(help)
                    .tags(labels)
                    .register(registry);
        }
    }
}
