package pumphouse.runtime.server;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.Cargo;
import pumphouse.connectors.CommonOptions;
import pumphouse.connectors.Connectors;
import pumphouse.connectors.Settings;
import pumphouse.connectors.SinkConnector;
import pumphouse.connectors.StartPoint;
import pumphouse.log.StreamLog;
import pumphouse.runtime.connect.RawFreight;
import pumphouse.runtime.connect.RowFreight;
import pumphouse.runtime.connect.SinkDriver;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.Sink;
import pumphouse.sql.plan.StreamDefinition;

/**
 * A sink that a driver runs: one that has a connector, takes raw records, or states its {@code start}.
 *
 * @param target the durable stream that it writes; null for any other connector
 * @param readsErrors whether its rows come from {@code error_stream}. Those that it refuses are only counted: they are
 *     kept there already, and to put them back would go round for ever
 */
public record Dispatch(
        Sink sink, Settings settings, Cargo cargo, @Nullable String target, boolean readsErrors) {
    /** Empty for a sink whose rows the application itself commits to a durable stream. */
    static Optional<Dispatch> of(Sink sink, Plan plan, Host host) {
        Settings settings = new Settings(sink.options(), host);
        Cargo cargo = Cargo.of(sink, plan, settings);
        if (Connectors.of(sink).isPresent()) {
            return Optional.of(
                    new Dispatch(sink, settings, cargo, null, fromErrors(plan).contains(sink.stream())));
        }
        return cargo.raw() || settings.states(CommonOptions.SINK_START)
                ? Optional.of(new Dispatch(sink, settings, cargo, StreamNames.of(sink.options(), host), false))
                : Optional.empty();
    }

    StartPoint start() {
        boolean notifies = Connectors.of(sink).filter(SinkConnector::notifies).isPresent();
        return settings.find(CommonOptions.SINK_START).orElse(notifies ? StartPoint.LATEST : StartPoint.EARLIEST);
    }

    public SinkDriver driver(StreamLog log, String application, StoredSink stored) {
        return new SinkDriver(
                log,
                new SinkDriver.Job(
                        application,
                        sink.name(),
                        stored.id(),
                        sink.stream(),
                        target != null
                                ? new DurableStreamSink(log, target, stored.id())
                                : Connectors.of(sink).orElseThrow(),
                        settings,
                        cargo.raw() ? new RawFreight(stored.stream().startsWith(Supply.STREAMS)) : new RowFreight(),
                        readsErrors ? null : Registry.controlStream(application)));
    }

    private static Set<String> fromErrors(Plan plan) {
        Set<String> streams = new HashSet<>(Set.of(Plan.ERROR_STREAM));
        for (StreamDefinition stream : plan.streams()) {
            if (stream.pumps().stream()
                    .flatMap(pump -> pump.query().scans())
                    .anyMatch(scan -> streams.contains(scan.stream()))) {
                streams.add(stream.name());
            }
        }
        return streams;
    }
}
