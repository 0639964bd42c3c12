package pumphouse.runtime.cluster;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.StartPoint;
import pumphouse.engine.Changes;
import pumphouse.engine.Part;
import pumphouse.engine.spread.Moves;
import pumphouse.log.Bookmark;
import pumphouse.log.StreamInfo;
import pumphouse.log.Transaction;
import pumphouse.log.Writes;
import pumphouse.log.kafka.KafkaLog;
import pumphouse.runtime.server.ApplicationException;
import pumphouse.runtime.server.Compilation;
import pumphouse.runtime.server.DeployReport;
import pumphouse.runtime.server.Deployment;
import pumphouse.runtime.server.Generations;
import pumphouse.runtime.server.Materials;
import pumphouse.runtime.server.Placement;
import pumphouse.runtime.server.PreprocessingChanges;
import pumphouse.runtime.server.Program;
import pumphouse.runtime.server.Registry;
import pumphouse.runtime.server.StoredApplication;
import pumphouse.runtime.server.TableChanges;
import pumphouse.sql.plan.StreamDefinition;
import pumphouse.sql.syntax.Wording;

/**
 * Puts a new generation of an application in force, at the savepoint with which the old one's job ends. It submits no job.
 *
 * <p>Unchanged parts take their state from the savepoint, and nothing is sent twice. Nothing is warmed or filled from the
 * log, so a change that would need that is refused unless the deployment accepts the loss. A stored application's
 * {@code startAfter} holds log times here, since shards share no position.
 */
record ClusterDeployer(KafkaLog log, Generations generations, Roster roster, Jobs jobs, Backlog backlog) {
    private static final String DISCARD = "Deploy with --discard to accept that";
    private static final String DROP = "To accept that, drop the application with --discard, and deploy it with --from";

    /** As in {@link JobDescription.Input#number}. */
    private static final int MOST_INPUTS = 256;

    private static final Duration ALERT_RETENTION = Duration.ofDays(90);

    /** What a deploy would do to state and tables. */
    private record Verdict(Changes changes, TableChanges tables, DeployReport report) {}

    /** What {@link #deploy} would do, with nothing changed. */
    DeployReport check(Deployment deployment) {
        refuseBackfill(deployment);
        Compilation old = roster.find(deployment.name()).orElse(null);
        try {
            Program program = generations.compile(
                    deployment, generations.materialsOf(deployment, old == null ? null : old.stored()));
            return (old == null || !old.stored().hasBegun()
                            ? afresh(old, program)
                            : following(old, deployment, program))
                    .report;
        } catch (Materials.NoSampleYet waiting) {
            return DeployReport.waiting(deployment, old == null, waiting);
        }
    }

    /**
     * If it fails, the old generation stays in force, though its job may have ended.
     *
     * @param seek where to go on from in every source, instead of where the application had come
     * @param finish the last say on what is stored
     */
    DeployReport deploy(
            Deployment deployment,
            @Nullable StartPoint seek,
            JobOptions options,
            UnaryOperator<StoredApplication> finish) {
        String name = deployment.name();
        Compilation old = roster.find(name).orElse(null);
        StoredApplication previous = old == null ? null : old.stored();
        Materials materials = generations.materialsOf(deployment, previous);
        refuseBackfill(deployment);
        Program program;
        try {
            program = generations.compile(deployment, materials);
        } catch (Materials.NoSampleYet waiting) {
            StoredApplication stored = finish.apply(generations.awaiting(deployment, previous, waiting));
            commit(stored, first(stored, options), new Transaction());
            return DeployReport.waiting(deployment, old == null, waiting);
        }
        boolean goesOn = old != null && old.stored().hasBegun() && (seek == null || staysAhead(name, seek));
        Verdict verdict = goesOn ? following(requireNonNull(old), deployment, program) : afresh(old, program);
        long now = backlog.brokerTime();
        Transaction opening = new Transaction();
        StoredApplication next = finish.apply(generations
                .describe(
                        deployment,
                        program,
                        materials,
                        previous,
                        seek,
                        (stream, start) -> Math.min(start.time(), now),
                        opening)
                .withTables(verdict.tables.placements()));
        Optional<Submission> ended = goesOn ? jobs.halt(name) : jobs.discard(name);
        if (old != null && !deployment.discard()) {
            backlog.refuseSinkLosses(old, removedSinks(old.stored(), next), DISCARD);
        }
        Assignment base = goesOn ? roster.assignmentOf(name) : first(next, options);
        Set<Part> kept = new HashSet<>(verdict.changes.kept());
        if (goesOn && mayRestoreOlder(name, base, ended)) {
            kept.retainAll(base.kept());
        }
        commit(
                next,
                new Assignment(
                        Assignment.FORMAT_VERSION,
                        next.generation(),
                        base.lineage(),
                        kept,
                        origins(base, next, program),
                        alerts(base.alerts(), verdict.changes, next, program),
                        options.parallelism() != null ? options.parallelism() : base.parallelism(),
                        options.isExternal(),
                        0),
                opening);
        return base.isExternal() ? withoutUnapplied(verdict, kept) : verdict.report;
    }

    /** Whether the next job's savepoint may be from before {@code base}, and so hold state that {@code base} gave up. */
    private boolean mayRestoreOlder(String name, Assignment base, Optional<Submission> ended) {
        return base.isExternal()
                ? base.isUnapplied(log, name)
                : ended.map(Submission::from)
                        .filter(from -> from.generation() == base.generation())
                        .isEmpty();
    }

    /** The report, but for the pumps that only a description which has not run yet has in common with this one. */
    private static DeployReport withoutUnapplied(Verdict verdict, Set<Part> kept) {
        DeployReport report = verdict.report;
        List<String> empty = verdict.changes.kept().stream()
                .filter(part -> part.isPump() && !kept.contains(part))
                .map(Part::pump)
                .toList();
        if (empty.isEmpty()) {
            return report;
        }
        List<String> still =
                report.kept().stream().filter(pump -> !empty.contains(pump)).toList();
        return new DeployReport(report.name(), false, still, report.rebuilt(), null, report.warnings())
                .withWarnings(List.of("The last description has not run, so this one begins with no state for "
                        + Wording.list(empty, "and") + ". Apply this one in its place."));
    }

    private Verdict afresh(@Nullable Compilation old, Program program) {
        TableChanges tables = TableChanges.afresh(
                log, program, Map.of(), old == null ? List.of() : old.stored().tables());
        backlog.refuseTableLosses(program.name(), tables.losses(), DROP);
        Changes changes = new Changes(Set.of(), List.of());
        return new Verdict(changes, tables, DeployReport.of(program, old == null, changes, null, List.of()));
    }

    private Verdict following(Compilation old, Deployment deployment, Program program) {
        Changes asOnOneMachine = Compilation.changes(old, program);
        Changes changes = old.compiled()
                .map(previous -> Moves.applyTo(asOnOneMachine, previous.plan(), program.plan()))
                .orElse(asOnOneMachine);
        TableChanges tables = TableChanges.withoutPast(
                log, program, old, changes.kept(), old.stored().texts().equals(deployment.texts()));
        if (!deployment.discard()) {
            refuseStateLosses(old, changes);
            old.compiled().ifPresent(before -> refuseFunctionChanges(before, program));
            backlog.refuseTableLosses(program.name(), tables.losses(), DISCARD);
        }
        Set<String> storages =
                old.stored().tables().stream().map(Placement::storage).collect(Collectors.toSet());
        List<Placement> added = tables.placements().stream()
                .filter(table -> !storages.contains(table.storage()))
                .toList();
        DeployReport report = DeployReport.of(program, false, changes, null, added);
        List<String> warnings = new ArrayList<>(tables.warnings());
        if (!report.rebuilt().isEmpty()) {
            warnings.add("A cluster rebuilds nothing from the log, so only records from now on reach "
                    + Wording.list(report.rebuilt(), "and") + ".");
        }
        return new Verdict(
                changes,
                tables,
                new DeployReport(report.name(), false, report.kept(), List.of(), null, report.warnings())
                        .withWarnings(warnings));
    }

    /** A pump that is new has nothing to lose. */
    private static void refuseStateLosses(Compilation old, Changes changes) {
        Set<String> streams = old.compiled()
                .map(program -> program.plan().streamSchemas().keySet())
                .orElse(null);
        List<String> pumps = changes.rebuilt().stream()
                .filter(part -> streams == null || streams.contains(part.stream()))
                .map(Part::name)
                .toList();
        if (!pumps.isEmpty()) {
            throw new ApplicationException(
                    ApplicationException.Reason.IN_USE,
                    "On a cluster, a changed pump starts with no state, so the open windows of %s would be lost. %s"
                            .formatted(Wording.list(pumps, "and"), DISCARD));
        }
    }

    private static void refuseFunctionChanges(Program before, Program after) {
        List<String> sources = PreprocessingChanges.sourcesChanged(before, after);
        if (!sources.isEmpty()) {
            throw new ApplicationException(
                    ApplicationException.Reason.IN_USE,
                    "On a cluster, a source that gains or loses a function loses its place, so records of %s could be repeated or skipped. %s"
                            .formatted(Wording.list(sources, "and"), DISCARD));
        }
    }

    /** A running job is further than its last marker, so only one that has ended can tell that a seek goes forward. */
    private boolean staysAhead(String name, StartPoint seek) {
        if (!isAhead(name, seek)) {
            return false;
        }
        var unused = jobs.halt(name);
        return isAhead(name, seek);
    }

    /** Whether the job has not come to {@code seek}, so that it only has to skip records. */
    private boolean isAhead(String name, StartPoint seek) {
        long lineage = roster.assignmentOf(name).lineage();
        return TablesTopic.find(log, name)
                .flatMap(TablesTopic::lastMarker)
                .map(TablesTopic.Marker::progress)
                .filter(last -> last.generation() >= lineage && seek.time() > last.logTime())
                .isPresent();
    }

    private Assignment first(StoredApplication stored, JobOptions options) {
        Integer parallelism = Optional.ofNullable(options.parallelism())
                .or(() -> Assignment.find(log, stored.name()).map(Assignment::parallelism))
                .orElse(null);
        return new Assignment(
                Assignment.FORMAT_VERSION,
                stored.generation(),
                stored.generation(),
                Set.of(),
                Map.of(),
                Map.of(),
                parallelism,
                options.isExternal(),
                0);
    }

    /** A stream that has been deleted and made again is another input. One that is read again only keeps its number. */
    private Map<String, Assignment.Origin> origins(Assignment base, StoredApplication next, Program program) {
        List<String> inputs = Roster.inputsOf(program);
        Map<String, Assignment.Origin> origins = new TreeMap<>(base.inputs());
        origins.replaceAll((name, origin) -> inputs.contains(name) ? origin : origin.unread());
        for (String name : inputs) {
            StreamInfo stream = generations.registry().ensureStream(name);
            Assignment.Origin before = origins.get(name);
            if (before == null || before.streamId() != stream.id()) {
                int number = origins.values().stream()
                                .mapToInt(Assignment.Origin::number)
                                .max()
                                .orElse(-1)
                        + 1;
                if (number >= MOST_INPUTS) {
                    throw new ApplicationException(
                            ApplicationException.Reason.INVALID,
                            "On a cluster, an application reads fewer than " + MOST_INPUTS + " streams in its life");
                }
                origins.put(
                        name,
                        new Assignment.Origin(
                                number,
                                stream.id(),
                                startIn(stream, next, program).positions()));
            } else if (before.isUnread()) {
                // What the job read before is not read twice, and retention does not spare it.
                Bookmark read = log.committedBy(Descriptions.groupOf(log, next.name(), base), stream);
                Bookmark start = startIn(stream, next, program);
                List<Long> offsets = stream.shards().stream()
                        .map(shard -> Math.max(read.in(shard.number()), start.in(shard.number())))
                        .toList();
                origins.put(name, new Assignment.Origin(before.number(), stream.id(), offsets));
            }
        }
        return origins;
    }

    private Bookmark startIn(StreamInfo stream, StoredApplication next, Program program) {
        return log.bookmarkBefore(
                stream,
                program.intakes().stream()
                        .filter(intake -> intake.stream().equals(stream.name()))
                        .mapToLong(intake -> requireNonNull(
                                next.startAfter().get(intake.source().name())))
                        .min()
                        .orElse(Long.MAX_VALUE));
    }

    private Map<String, String> alerts(
            Map<String, String> known, Changes changes, StoredApplication next, Program program) {
        Map<String, String> alerts = new TreeMap<>();
        program.plan().streams().stream()
                .filter(StreamDefinition::isAlert)
                .map(StreamDefinition::name)
                .forEach(alert -> {
                    String stream = changes.kept().contains(Part.of(alert)) ? known.get(alert) : null;
                    alerts.put(
                            alert,
                            stream != null
                                    ? stream
                                    : Writes.await(log.createStream(
                                                    FiringAlerts.STREAMS + next.name() + "/" + next.generation() + "/"
                                                            + alert,
                                                    1,
                                                    made -> made.withRetention(ALERT_RETENTION)))
                                            .name());
                });
        return alerts;
    }

    private static Set<String> removedSinks(StoredApplication old, StoredApplication next) {
        return old.sinks().entrySet().stream()
                .filter(sink -> !next.sinks().containsValue(sink.getValue()))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    private void commit(StoredApplication next, Assignment assignment, Transaction opening) {
        TablesTopic.ensure(log, next.name());
        Writes.await(log.commit(assignment.addTo(Registry.saving(next, opening), log, next.name())));
    }

    private static void refuseBackfill(Deployment deployment) {
        if (!deployment.backfill().isEmpty()) {
            throw new ApplicationException(
                    ApplicationException.Reason.INVALID, "A cluster cannot backfill from an archive");
        }
    }
}
