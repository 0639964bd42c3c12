package pumphouse.runtime.cluster;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamLog;
import pumphouse.runtime.server.ApplicationException;
import pumphouse.runtime.server.Compilation;
import pumphouse.runtime.server.Generations;
import pumphouse.runtime.server.Intake;
import pumphouse.runtime.server.Program;
import pumphouse.runtime.server.Registry;
import pumphouse.runtime.server.StoredApplication;

/** The applications that the log has now, whichever server deployed them. Each generation is compiled once. */
final class Roster {
    private final StreamLog log;
    private final Generations generations;
    private final Map<String, Compilation> compiled = new ConcurrentHashMap<>();

    Roster(Generations generations) {
        this.generations = generations;
        log = generations.log();
    }

    /** The names of the streams that its job reads, its control stream first. */
    static List<String> inputsOf(Program program) {
        return Stream.concat(
                        Stream.of(Registry.controlStream(program.name())),
                        program.intakes().stream().map(Intake::stream))
                .distinct()
                .toList();
    }

    /** By name. */
    List<Compilation> all() {
        List<StoredApplication> stored = generations.registry().all();
        compiled.keySet().retainAll(stored.stream().map(StoredApplication::name).toList());
        return stored.stream().map(this::compile).toList();
    }

    Optional<Compilation> find(String name) {
        return generations.registry().find(name).map(this::compile);
    }

    Compilation get(String name) {
        return find(name).orElseThrow(() -> ApplicationException.notFound(name));
    }

    Assignment assignmentOf(String name) {
        return Assignment.find(log, name).orElseThrow(() -> ApplicationException.notFound(name));
    }

    /** The streams that any job reads. One that is run from its description may be of any generation of its lineage. */
    List<StreamInfo> inputs() {
        return all().stream()
                .flatMap(application -> application.compiled().stream())
                .flatMap(program -> Assignment.find(log, program.name())
                        .filter(Assignment::isExternal)
                        .map(described -> described.inputs().keySet().stream())
                        .orElseGet(() -> inputsOf(program).stream()))
                .distinct()
                .flatMap(name -> log.stream(name).stream())
                .toList();
    }

    private Compilation compile(StoredApplication stored) {
        Compilation known = compiled.compute(
                stored.name(),
                (name, last) -> last != null && last.stored().generation() == stored.generation()
                        ? last
                        : generations.load(stored));
        return new Compilation(stored, known.program(), known.failure());
    }
}
