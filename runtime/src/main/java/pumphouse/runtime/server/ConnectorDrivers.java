package pumphouse.runtime.server;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import pumphouse.log.Bookmark;
import pumphouse.log.Log;
import pumphouse.log.StreamInfo;
import pumphouse.runtime.connect.ConnectorStatus;

/** The {@link Connections} of every application on one machine. Changes must take turns; any thread may read a status. */
final class ConnectorDrivers {
    private final Log log;
    private final ConnectorLedger ledger;
    private final Map<String, Connections> connections = new ConcurrentHashMap<>();

    ConnectorDrivers(Log log, Registry registry) {
        this.log = log;
        ledger = new ConnectorLedger(log, registry);
    }

    Connections of(String application) {
        return connections.computeIfAbsent(application, any -> new Connections(log));
    }

    List<ConnectorStatus> statuses(String application) {
        return Optional.ofNullable(connections.get(application))
                .map(Connections::statuses)
                .orElse(List.of());
    }

    /** Ends the drivers of applications that are not {@code deployed}, and clears the log of what none needs. */
    void sweep(Map<String, Deployed> deployed) {
        for (String name : List.copyOf(connections.keySet())) {
            if (!deployed.containsKey(name)) {
                requireNonNull(connections.remove(name)).close().join();
            }
        }
        ledger.sweep(deployed.values().stream()
                .flatMap(application -> application.compilation().awaitedStream().stream())
                .collect(Collectors.toSet()));
    }

    /** For any stream, the position after which a connector still needs its records. */
    ToLongFunction<StreamInfo> needs(Collection<Deployed> deployed) {
        Map<String, List<Bookmark>> pins = ledger.pins(deployed.stream()
                .flatMap(application -> application.program().stream())
                .toList());
        return stream -> pins.getOrDefault(stream.name(), List.of()).stream()
                .mapToLong(pin -> pin.in(0))
                .reduce(Long.MAX_VALUE, Math::min);
    }

    /** Completes once every driver has ended, or has had long enough. */
    CompletableFuture<Void> close() {
        return CompletableFuture.allOf(
                connections.values().stream().map(Connections::close).toArray(CompletableFuture[]::new));
    }
}
