package pumphouse.runtime.server;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.StartPoint;
import pumphouse.engine.Changes;
import pumphouse.engine.Dataflow;
import pumphouse.engine.Output;
import pumphouse.log.Log;
import pumphouse.log.Transaction;
import pumphouse.log.Writes;
import pumphouse.sql.plan.Sink;

/**
 * Begins a new generation of an application, at one position in the log.
 *
 * <p>Everything up to that position has been emitted by the old generation, and everything after it will be by the new,
 * so nothing is sent twice. Parts that are unchanged take over their state. The others are warmed from the retained log
 * with their output dropped, for the most part while the old generation still runs. Until the one write that puts the new
 * generation in force, a failure or a crash leaves the old one as it was. Tables that are new or changed are filled by the
 * same warming, out of sight.
 */
record Deployer(Log log, Registry registry, Generations generations, Tables tables) {
    private static final String DISCARD = "Deploy with --discard to accept that";
    private static final Output DROPPED = (stream, rows, rowtimes) -> {};

    /** A generation that is in force but has not been started, and what making it did. */
    record Outcome(Deployed deployed, DeployReport report) {}

    /** What {@link #deploy} would do, with nothing changed. */
    DeployReport check(Deployment deployment, @Nullable Deployed old) {
        try {
            Materials materials = generations.materialsOf(deployment, old == null ? null : old.stored());
            Program program = generations.compile(deployment, materials);

            Changes changes = Compilation.changes(old == null ? null : old.compilation(), program);
            Map<String, Long> startAfter = old == null ? Map.of() : old.stored().startAfter();
            try (Backfill backfill = new Backfill(log, deployment, program, startAfter, materials.host())) {
                if (old == null || !old.stored().hasBegun()) {
                    return DeployReport.of(program, old == null, changes, null, List.of());
                }
                TableChanges moves = movesFrom(old, deployment, program, startAfter, changes, backfill);
                return DeployReport.of(program, false, changes, null, moves.filled())
                        .withWarnings(sinksWithNoPast(old, program))
                        .withWarnings(moves.warnings())
                        .withWarnings(backfill.warnings(moves));
            }
        } catch (Materials.NoSampleYet waiting) {
            return DeployReport.waiting(deployment, old == null, waiting);
        }
    }

    /**
     * Stops {@code old} on the way, and leaves it stopped if that fails.
     *
     * @param seek where to go on from in every source, instead of where the application had come
     */
    Outcome deploy(Deployment deployment, @Nullable Deployed old, Connections connections, @Nullable StartPoint seek) {
        StoredApplication previous = old == null ? null : old.stored();
        Materials materials = generations.materialsOf(deployment, previous);
        Program program;
        try {
            program = generations.compile(deployment, materials);
        } catch (Materials.NoSampleYet waiting) {
            if (!deployment.backfill().isEmpty()) {
                throw new ApplicationException(
                        ApplicationException.Reason.INVALID, "A backfill needs the source's columns: declare them");
            }
            StoredApplication stored = generations.awaiting(deployment, previous, waiting);
            tables.prepare(stored);
            registry.begin(stored, 0, new Transaction());
            return new Outcome(
                    new Deployed(log, Compilation.failed(stored, waiting)),
                    DeployReport.waiting(deployment, old == null, waiting));
        }

        if (seek != null && old != null) {
            // Only the cursor of an application that has stopped tells how far it has come, and so which way a seek
            // goes.
            old.stop();
            Writes.await(log.settle());
        }
        Transaction opening = new Transaction();
        StoredApplication next = generations.describe(
                deployment,
                program,
                materials,
                previous,
                seek,
                (stream, start) -> log.positionBefore(stream, start.time()),
                opening);
        Map<String, StoredSink> removed =
                new HashMap<>(previous == null || deployment.discard() ? Map.of() : previous.sinks());
        removed.values().removeAll(next.sinks().values());
        Optional<Program> before = Optional.ofNullable(old).flatMap(Deployed::program);
        Runnable retire = () -> {
            Optional.ofNullable(old).ifPresent(Deployed::stop);
            if (before.isPresent()
                    && !PreprocessingChanges.sourcesChanged(before.get(), program)
                            .isEmpty()) {
                connections.stopSourcesAndWait();
            }
            Writes.await(log.settle());
            connections.refuseLosses(removed, DISCARD);
            if (previous != null && before.isPresent()) {
                new PreprocessingChanges(log, connections, previous, next, committed(previous), opening)
                        .handOver(before.get(), program, deployment.discard());
            }
        };
        try (Backfill backfill = new Backfill(log, deployment, program, next.startAfter(), materials.host())) {
            if (old == null
                    || previous == null
                    || !previous.hasBegun()
                    || (seek != null && next.origin() < committed(previous))) {
                return begin(old, retire, program, next, backfill, opening);
            }
            Changes changes = Compilation.changes(old.compilation(), program);
            TableChanges moves = movesFrom(old, deployment, program, next.startAfter(), changes, backfill);
            StoredApplication placed = next.withTables(moves.placements());
            tables.prepare(placed);
            try (Tables.Filling filling = tables.fill(placed, program.plan(), moves.filled())) {
                Warming warming = new Warming(log, program, placed, sinksThatGoOn(old, placed), filling, DROPPED);
                boolean rebuilds =
                        !changes.rebuilt().isEmpty() || !moves.filled().isEmpty();
                if (rebuilds) {
                    backfill.feed(warming, committed(previous));
                }
                long position = succeed(old, retire, program, placed, changes, warming, filling, rebuilds);
                registry.begin(placed, position, opening);
                Long warmedFrom = Optional.ofNullable(backfill.firstLogTime())
                        .orElse(warming.feed().firstLogTime());
                return new Outcome(
                        new Deployed(log, Compilation.of(placed, program)),
                        DeployReport.of(program, false, changes, warmedFrom, moves.filled())
                                .withWarnings(sinksWithNoPast(old, program))
                                .withWarnings(moves.warnings())
                                .withWarnings(backfill.warnings(moves)));
            }
        }
    }

    /** Those that have had their past: from a driver, or from the application itself before they stated a start. */
    private static List<StoredSink> sinksThatGoOn(Deployed old, StoredApplication next) {
        return Stream.concat(
                        old.stored().sinks().values().stream(),
                        outletsOf(old).stream()
                                .flatMap(name -> Stream.ofNullable(next.sinks().get(name))))
                .toList();
    }

    private static List<String> sinksWithNoPast(Deployed old, Program next) {
        List<String> before = outletsOf(old);
        return next.plan().sinks().stream()
                .map(Sink::name)
                .filter(name ->
                        next.outlets().stream().anyMatch(outlet -> outlet.name().equals(name)))
                .filter(name -> old.program().isPresent()
                        && !before.contains(name)
                        && !old.stored().sinks().containsKey(name))
                .map(
                        name -> "The sink " + name
                                + " gets the rows from this deploy on. One that is added with start = 'earliest' gets its past too.")
                .toList();
    }

    /** The names of the sinks whose rows the application itself commits. */
    private static List<String> outletsOf(Deployed application) {
        return application.program().stream()
                .flatMap(program -> program.plan().sinks().stream())
                .map(Sink::name)
                .filter(name -> !application.stored().sinks().containsKey(name))
                .toList();
    }

    /** Puts a generation in force that takes its input from the start, with no state but what an archive gives it. */
    private Outcome begin(
            @Nullable Deployed old,
            Runnable retire,
            Program program,
            StoredApplication next,
            Backfill backfill,
            Transaction opening) {
        TableChanges moves = TableChanges.afresh(
                log,
                program,
                next.startAfter(),
                old == null ? List.of() : old.stored().tables(),
                backfill.reach());
        tables.refuseLosses(
                next.name(),
                moves.losses(),
                "To accept that, drop the application with --discard, and deploy it with --from");
        StoredApplication placed = next.withTables(moves.placements());
        tables.prepare(placed);
        long position =
                backfill.reach().isEmpty() ? placed.origin() : fillFrom(backfill, program, placed, moves, opening);
        retire.run();
        registry.begin(placed, position, opening);
        return new Outcome(
                new Deployed(log, Compilation.of(placed, program)),
                DeployReport.of(
                                program,
                                old == null,
                                new Changes(Set.of(), List.of()),
                                backfill.firstLogTime(),
                                moves.filled())
                        .withWarnings(backfill.warnings(moves)));
    }

    /**
     * Gives a first generation its tables and its state. Returns the position in the log that those have reached. What the
     * log's own records give to durable streams on the way is added to {@code opening}.
     */
    private long fillFrom(
            Backfill backfill, Program program, StoredApplication first, TableChanges moves, Transaction opening) {
        try (Tables.Filling filling = tables.fill(first, program.plan(), moves.filled())) {
            Warming warming =
                    new Warming(log, program, first, List.of(), filling, new FirstRows(log, program, first, opening));
            backfill.feed(warming, log.head().position());
            filling.commit();
            LogFeed feed = warming.feed();
            new Checkpoints(log, first.generation())
                    .saveFirst(
                            feed.position(), program, feed.dataflow().snapshot().toBytes());
            return feed.position();
        }
    }

    /** Refuses to lose rows, unless the deployment says that it may. */
    private TableChanges movesFrom(
            Deployed old,
            Deployment deployment,
            Program program,
            Map<String, Long> startAfter,
            Changes changes,
            Backfill backfill) {
        TableChanges moves = TableChanges.following(
                log,
                program,
                startAfter,
                backfill.reach(),
                old.compilation(),
                changes.kept(),
                old.stored().texts().equals(deployment.texts()));
        if (!deployment.discard()) {
            tables.refuseLosses(deployment.name(), moves.losses(), DISCARD);
        }
        return moves;
    }

    /** Ends {@code old}, and gives {@code next} its state there. Returns that position. */
    private long succeed(
            Deployed old,
            Runnable retire,
            Program program,
            StoredApplication next,
            Changes changes,
            Warming warming,
            Tables.Filling filling,
            boolean rebuilds) {
        LogFeed warm = warming.feed();
        boolean needsPast = rebuilds || warming.hasSinksBefore(log.head().position());
        if (needsPast) {
            warming.advanceTo(committed(old.stored()));
        }
        retire.run();
        long position = committed(old.stored());
        if (needsPast) {
            warming.advanceTo(position);
        }
        filling.commit();
        Dataflow successor = old.program()
                .map(previous -> warm.dataflow().succeeding(stateAt(position, old, previous), changes.kept(), DROPPED))
                .orElse(warm.dataflow());
        new Checkpoints(log, next.generation())
                .saveFirst(position, program, successor.snapshot().toBytes());
        return position;
    }

    private byte[] stateAt(long position, Deployed old, Program program) {
        LogFeed feed = new Recovery(log, program, old.stored(), old::notice).start(position, DROPPED);
        feed.advanceTo(position);
        return feed.dataflow().snapshot().toBytes();
    }

    private long committed(StoredApplication stored) {
        return registry.cursor(stored.name()).position();
    }
}
