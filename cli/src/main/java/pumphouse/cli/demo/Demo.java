package pumphouse.cli.demo;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.api.rest.Deployments;
import pumphouse.api.server.Server;
import pumphouse.cli.Statements;
import pumphouse.connectors.aws.StandIns;
import pumphouse.log.StreamLog;
import pumphouse.runtime.application.Application;
import pumphouse.runtime.application.UsageException;
import pumphouse.runtime.server.Allowances;
import pumphouse.runtime.warehouse.Warehouse;
import pumphouse.sql.Names;

/** The examples on one server, each with its feed. An example's own SQL runs as it is, without its other systems. */
public final class Demo implements Closeable {
    private static final List<String> EXAMPLES = List.of("traffic", "user-logs", "web-status", "temperature", "taxi");

    private final Path examples;
    private final List<String> names;
    private final Path folder;
    private final boolean temporary;
    private final Consumer<String> tell;
    private final TrafficSite site;
    private final ScheduledExecutorService clock = Executors.newScheduledThreadPool(2);
    private @Nullable Server server;

    /** With no names it runs every example, and with no folder it uses one that {@link #close} deletes. */
    public Demo(Path examples, List<String> names, @Nullable Path folder, Consumer<String> tell) throws IOException {
        this.names = names.isEmpty()
                ? EXAMPLES
                : names.stream()
                        .map(name -> Names.match(name, EXAMPLES)
                                .orElseThrow(() -> UsageException.unknown("example", name, EXAMPLES)))
                        .distinct()
                        .toList();
        this.examples = examples;
        this.tell = tell;
        temporary = folder == null;
        this.folder = (folder == null ? Files.createTempDirectory("pumphouse-demo-") : folder).toAbsolutePath();
        Files.createDirectories(files());
        site = new TrafficSite(message -> tell.accept("The first alert, as Slack would get it: " + message));
    }

    public Path dataFolder() {
        return folder.resolve("data");
    }

    /** The examples can be changed and deployed again from the console. */
    public Allowances allowances() {
        return new Allowances(List.of(files()), site.variables().keySet(), site.variables(), StandIns.NONE);
    }

    /** Deploys the examples that are not there yet, so that edits stay, and starts their feeds. It then owns the server. */
    public void start(Server started) throws IOException {
        server = started;
        boolean fresh = started.applications().statuses().isEmpty();
        long now = Instant.now().getEpochSecond();
        for (String name : names) {
            Feed feed = feedOf(name, started.log());
            run(name, feed, fresh ? now - feed.history().toSeconds() : now);
            Path sql = examples.resolve(name).resolve(name + ".sql");
            Path dashboard = sql.resolveSibling("dashboard.json");
            Deployments deployments = new Deployments(started.log(), started.applications());
            if (name.equals("user-logs")) {
                createWarehouseView(started, new Statements().add(Files.readString(sql)));
                deployments.ship(name, Application.readText(dashboard));
            } else if (started.applications().status(name).isEmpty()) {
                var unused = deployments.deploy(
                        name,
                        new Application(
                                name,
                                files(),
                                List.of(Application.readText(sql)),
                                List.of(),
                                List.of(),
                                Application.readText(dashboard)));
            }
        }
    }

    @Override
    public void close() {
        clock.shutdown();
        try {
            var unused = clock.awaitTermination(1, TimeUnit.MINUTES);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        Optional.ofNullable(server).ifPresent(Server::close);
        site.close();
        if (temporary) {
            delete(folder.toFile());
        }
    }

    /** What the examples' paths are relative to. */
    private Path files() {
        return folder.resolve("files");
    }

    private Feed feedOf(String name, StreamLog log) throws IOException {
        return switch (name) {
            case "traffic" -> new TrafficFeed(site, files().resolve("places.tsv"));
            case "user-logs" -> new VisitFeed(new Producer(log, "user-logs"));
            case "web-status" -> new AccessLogFeed(Files.createDirectories(files().resolve("logs")));
            case "temperature" -> new TemperatureFeed(new Producer(log, "readings"));
            default -> new TaxiFeed(Files.createDirectories(files().resolve("incoming")));
        };
    }

    /** After the machine has slept, a feed makes up no more than its history. */
    private void run(String name, Feed feed, long start) {
        AtomicLong played = new AtomicLong(start);
        var unused = clock.scheduleWithFixedDelay(
                () -> {
                    long now = Instant.now().getEpochSecond();
                    long from = Math.max(played.get(), now - feed.history().toSeconds());
                    try {
                        if (from < now) {
                            played.set(now);
                            feed.play(from, now);
                        }
                    } catch (IOException | RuntimeException failure) {
                        tell.accept("The feed of " + name + " could not send its records: " + failure.getMessage());
                    }
                },
                0,
                1,
                TimeUnit.SECONDS);
    }

    private static void createWarehouseView(Server server, List<String> statements) {
        if (server.applications().statuses().stream()
                .noneMatch(status ->
                        status.tables() != null && status.tables().names().contains("user_logs"))) {
            Warehouse warehouse = new Warehouse(server.log(), server.applications());
            statements.forEach(statement -> warehouse.execute(statement, Map.of()));
        }
    }

    private static void delete(File path) {
        Stream.ofNullable(path.listFiles()).flatMap(Arrays::stream).forEach(Demo::delete);
        var unused = path.delete();
    }
}
