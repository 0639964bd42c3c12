package pumphouse.runtime.cluster;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import pumphouse.log.Bookmark;
import pumphouse.log.StreamInfo;
import pumphouse.log.Transaction;
import pumphouse.log.Writes;
import pumphouse.log.kafka.KafkaLog;
import pumphouse.runtime.server.Compilation;
import pumphouse.runtime.server.ConnectorLedger;
import pumphouse.runtime.server.Registry;
import pumphouse.store.Store;

/** Removes from Kafka and the store what no application needs. No deploy may be under way. */
record Sweeper(KafkaLog log, Store store, Roster roster, Duties duties) {
    /** Clears up after applications that have been dropped, and after generations whose jobs have ended. */
    void sweep() {
        List<Compilation> applications = roster.all();
        Set<String> names = applications.stream()
                .map(application -> application.stored().name())
                .collect(Collectors.toSet());
        TablesTopic.all(log).stream()
                .filter(topic -> !names.contains(topic.application()))
                .forEach(this::clear);
        Set<String> alerts = names.stream()
                .flatMap(name -> roster.assignmentOf(name).alerts().values().stream())
                .collect(Collectors.toSet());
        Set<String> unapplied = names.stream()
                .filter(name -> roster.assignmentOf(name).isUnapplied(log, name))
                .collect(Collectors.toSet());
        log.streams().stream()
                .filter(stream -> stream.name().startsWith(FiringAlerts.STREAMS) && !alerts.contains(stream.name()))
                .filter(stream -> unapplied.stream()
                        .noneMatch(name -> stream.name().startsWith(FiringAlerts.STREAMS + name + "/")))
                .forEach(stream -> Writes.await(log.deleteStream(stream)));
        Registry registry = new Registry(log);
        registry.sweep();
        ConnectorLedger connectors = new ConnectorLedger(log, registry);
        connectors.sweep(Stream.concat(
                        applications.stream().flatMap(application -> application.awaitedStream().stream()),
                        unapplied.stream().flatMap(connectors::streamsOf))
                .collect(Collectors.toSet()));
    }

    /** Removes the records that are past their retention, and that no job, table writer or connector needs. */
    void trim() {
        List<Compilation> applications = roster.all();
        Map<String, List<Bookmark>> pins = new HashMap<>(new ConnectorLedger(log, new Registry(log))
                .pins(applications.stream()
                        .flatMap(application -> application.compiled().stream())
                        .toList()));
        for (Compilation application : applications) {
            pinsOf(application)
                    .forEach((stream, pin) -> pins.computeIfAbsent(stream, any -> new ArrayList<>())
                            .add(pin));
        }
        for (StreamInfo stream : log.streams()) {
            List<Bookmark> needed = pins.getOrDefault(stream.name(), List.of());
            log.trim(
                    stream,
                    new Bookmark(stream.shards().stream()
                            .map(shard -> needed.stream()
                                    .mapToLong(pin -> pin.in(shard.number()))
                                    .min()
                                    .orElse(Long.MAX_VALUE))
                            .toList()));
        }
    }

    /** The last marker stays, since it has the application's counts. */
    private Map<String, Bookmark> pinsOf(Compilation application) {
        String name = application.stored().name();
        Assignment assignment = roster.assignmentOf(name);
        Map<String, Bookmark> pins = new HashMap<>();
        application
                .compiled()
                .filter(program -> !assignment.isUnapplied(log, name))
                .map(Roster::inputsOf)
                .orElse(List.copyOf(assignment.inputs().keySet()))
                .forEach(input -> log.stream(input)
                        .ifPresent(stream ->
                                pins.put(input, log.committedBy(Descriptions.groupOf(log, name, assignment), stream))));
        TablesTopic.find(log, name)
                .ifPresent(topic ->
                        pins.put(topic.stream().name(), Bookmark.of(Math.max(0, topic.storedThrough(store) - 1))));
        return pins;
    }

    /** It waits for the application's steward, wherever that is, to let go. */
    private void clear(TablesTopic topic) {
        String name = topic.application();
        duties.inTurn(Steward.dutyOf(name), () -> {
            Writes.await(log.commit(new Transaction()
                    .delete(Assignment.keyOf(name))
                    .delete(Submission.keyOf(name))
                    .delete(Report.KEYS + name)));
            topic.remove(store);
            return topic;
        });
    }
}
