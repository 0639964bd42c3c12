package pumphouse.api.analytics;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import pumphouse.api.aws.AwsException;
import pumphouse.runtime.server.ApplicationControl;
import pumphouse.runtime.server.ApplicationStatus;
import pumphouse.sql.text.SqlText;

/**
 * The applications that the API shows: its own, and those that were deployed from files. Any thread may read it, and waits
 * for no change.
 */
final class Catalog {
    private final DefinitionStore store;
    private final ApplicationControl applications;
    private final Map<String, Status> transitions = new ConcurrentHashMap<>();

    /** An application's state, as the API names it. */
    enum Status {
        READY,
        STARTING,
        RUNNING,
        UPDATING,
        STOPPING,
        DELETING
    }

    /**
     * @param deployed whether the runner has it. One of the API's own is deployed when it is first started
     * @param foreign whether it was deployed from files. Its definition is then made up of its SQL, and is not stored
     */
    record Entry(Definition definition, Status status, boolean deployed, boolean foreign) {
        boolean isRunning() {
            return status != Status.READY;
        }
    }

    Catalog(DefinitionStore store, ApplicationControl applications) {
        this.store = store;
        this.applications = applications;
    }

    /** In the order of their names, from after {@code after}. */
    List<Entry> list(String after, int most) {
        Set<String> names = new TreeSet<>(store.names());
        applications.statuses().forEach(status -> names.add(status.name()));
        return names.stream()
                .filter(name -> name.compareTo(after) > 0)
                .flatMap(name -> find(name).stream())
                .limit(most)
                .toList();
    }

    Entry get(String name) {
        return find(name).orElseThrow(() -> AwsException.notFound("There is no application called " + name));
    }

    Optional<Entry> find(String name) {
        Optional<ApplicationStatus> deployed = applications.status(name);
        Status status =
                transitions.getOrDefault(name, deployed.map(Catalog::statusOf).orElse(Status.READY));
        List<SqlText> texts = deployed.isPresent() ? applications.texts(name) : List.of();
        if (deployed.isEmpty() || Translation.gave(name, texts)) {
            return store.find(name)
                    .map(definition -> new Entry(definition, status, deployed.isPresent(), false))
                    .or(() -> deployed.map(any -> foreign(name, texts, status)));
        }
        return Optional.of(foreign(name, texts, status));
    }

    /** Shows an application in {@code status} while {@code work} runs. */
    void during(String name, Status status, Runnable work) {
        transitions.put(name, status);
        try {
            work.run();
        } finally {
            transitions.remove(name);
        }
    }

    private Entry foreign(String name, List<SqlText> texts, Status status) {
        Definition definition = Definition.empty(name, applications.firstDeployed(name));
        definition
                .json()
                .put(Definition.CODE, texts.stream().map(SqlText::content).collect(Collectors.joining("\n")));
        return new Entry(definition, status, true, true);
    }

    private static Status statusOf(ApplicationStatus status) {
        return switch (status.state()) {
            case STOPPED -> Status.READY;
            case RECOVERING -> Status.STARTING;
            case RUNNING, WAITING, PAUSED, FAILING -> Status.RUNNING;
        };
    }
}
