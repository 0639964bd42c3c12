package pumphouse.runtime.server;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import pumphouse.connectors.aws.StandIns;

/**
 * What an application that was deployed over the network may name on the server.
 *
 * @param folders it may read and write files below these. A relative path is relative to the first
 * @param variables the environment variables that its options may use
 * @param environment the server's variables, all of which an application of its own user may use
 * @param standIns what any application gets when it names a Lambda, and where delivery streams write
 */
public record Allowances(
        List<Path> folders, Set<String> variables, Map<String, String> environment, StandIns standIns) {
    public static final Allowances NONE = new Allowances(List.of(), Set.of());

    public Allowances {
        folders = folders.stream()
                .map(folder -> folder.toAbsolutePath().normalize())
                .toList();
        variables = Set.copyOf(variables);
    }

    public Allowances(List<Path> folders, Set<String> variables) {
        this(folders, variables, System.getenv(), StandIns.NONE);
    }

    public Allowances with(StandIns others) {
        return new Allowances(folders, variables, environment, others);
    }

    /** Leaves the environment out, as it holds secrets. */
    @Override
    public String toString() {
        return "Allowances" + folders + variables;
    }
}
