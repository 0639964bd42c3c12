package pumphouse.runtime.server;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What an application that was deployed over the network may name on the server.
 *
 * @param folders it may read and write files below these. A relative path is relative to the first
 * @param variables the environment variables that its options may use
 * @param environment the server's variables, all of which an application of its own user may use
 */
public record Allowances(List<Path> folders, Set<String> variables, Map<String, String> environment) {
    public static final Allowances NONE = new Allowances(List.of(), Set.of());

    public Allowances {
        folders = folders.stream()
                .map(folder -> folder.toAbsolutePath().normalize())
                .toList();
        variables = Set.copyOf(variables);
    }

    public Allowances(List<Path> folders, Set<String> variables) {
        this(folders, variables, System.getenv());
    }

    /** Leaves the environment out, as it holds secrets. */
    @Override
    public String toString() {
        return "Allowances" + folders + variables;
    }
}
