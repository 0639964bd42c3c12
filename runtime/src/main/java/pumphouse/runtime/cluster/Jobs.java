package pumphouse.runtime.cluster;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.log.StreamLog;
import pumphouse.log.Transaction;
import pumphouse.log.Writes;
import pumphouse.runtime.cluster.Submission.Phase;
import pumphouse.runtime.cluster.Submission.Savepoint;
import pumphouse.runtime.server.ApplicationException;

/**
 * Starts and ends applications' jobs, so that each goes on from exactly where the last one ended. Every step is stored
 * before the next, so after a crash any server can finish by making the same call. Calls must take turns.
 */
record Jobs(StreamLog log, ClusterSettings settings, Flink flink) {
    /**
     * Sees to it that a job of this assignment is live.
     *
     * @param description makes the job's description from its Flink settings
     */
    void run(String name, Assignment wanted, Function<Map<String, String>, JobDescription> description) {
        int parallelism = Objects.requireNonNullElse(wanted.parallelism(), settings.parallelism());
        Submission last = Submission.find(log, name).orElse(null);
        if (last != null
                && !last.hasEnded()
                && last.generation() == wanted.generation()
                && last.parallelism() == parallelism) {
            Flink.State state = flink.state(last.job());
            if (state == Flink.State.RUNNING || state == Flink.State.CHANGING) {
                save(name, last, last.in(Phase.ACCEPTED, last.from()));
                return;
            }
            if (state == Flink.State.UNKNOWN
                    && last.phase() == Phase.INTENDED
                    && folderOf(last).isEmpty()) {
                submit(name, last, description);
                return;
            }
        }
        Submission ended =
                (last != null && last.lineage() == wanted.lineage() ? halt(name) : discard(name)).orElse(null);
        Submission next = new Submission(
                Submission.FORMAT_VERSION,
                UUID.randomUUID().toString().replace("-", ""),
                wanted.lineage(),
                wanted.generation(),
                parallelism,
                Phase.INTENDED,
                ended == null || ended.lineage() != wanted.lineage() ? null : ended.from(),
                null);
        submit(name, save(name, ended, next), description);
    }

    /** Ends the job, with a savepoint if it can take one, and stores what the next is to go on from. */
    Optional<Submission> halt(String name) {
        return end(name, job -> {
            Flink.State state = flink.state(job.job());
            if (state == Flink.State.UNKNOWN) {
                return lastOnDisk(name, job);
            }
            return stop(job, state).or(() -> {
                flink.cancel(job.job());
                return flink.lastCheckpoint(job.job());
            });
        });
    }

    /** Ends a job whose state is wanted no more. A savepoint is tried all the same, since it closes Kafka's transactions. */
    Optional<Submission> discard(String name) {
        return end(name, job -> {
            Flink.State state = flink.state(job.job());
            Optional<String> savepoint = stop(job, state);
            if (savepoint.isEmpty() && state != Flink.State.UNKNOWN) {
                flink.cancel(job.job());
            }
            return savepoint;
        });
    }

    /** Takes a person's word for the last checkpoint of a job that Flink has forgotten. */
    void recover(String name, String checkpoint) {
        Submission lost = Submission.find(log, name)
                .filter(last -> last.hasEnded() || flink.state(last.job()) == Flink.State.UNKNOWN)
                .orElseThrow(() -> new ApplicationException(
                        ApplicationException.Reason.IN_USE,
                        "--from is for a job that Flink has forgotten, which that of " + name
                                + " is not. Leave it out"));
        save(name, lost, lost.in(Phase.ENDED, new Savepoint(checkpoint, lost.generation())));
    }

    /** Keeps it for every server's status. */
    void note(String name, @Nullable String problem) {
        Submission.find(log, name).ifPresent(last -> save(name, last, last.withProblem(problem)));
    }

    private Optional<Submission> end(String name, Function<Submission, Optional<String>> ending) {
        return Submission.find(log, name)
                .map(last -> last.hasEnded()
                        ? last
                        : save(
                                name,
                                last,
                                last.in(
                                        Phase.ENDED,
                                        ending.apply(last)
                                                .map(path -> new Savepoint(path, last.generation()))
                                                .orElse(last.from()))));
    }

    private Optional<String> stop(Submission job, Flink.State state) {
        return state == Flink.State.RUNNING ? flink.stop(job.job(), uriOf(job).toString()) : Optional.empty();
    }

    private void submit(String name, Submission job, Function<Map<String, String>, JobDescription> description) {
        Map<String, String> all = new HashMap<>(settings.flinkSettings());
        all.put("rest.address", settings.flink().getHost());
        all.put("rest.port", Integer.toString(settings.flink().getPort()));
        all.put("parallelism.default", Integer.toString(job.parallelism()));
        all.put("execution.checkpointing.dir", settings.checkpoints().toString());
        all.put("$internal.pipeline.job-id", job.job());
        Optional.ofNullable(job.from()).ifPresent(savepoint -> {
            all.put("execution.state-recovery.path", savepoint.path());
            // Flink then deletes it, once a checkpoint has taken its place.
            all.put("execution.state-recovery.claim-mode", "CLAIM");
        });
        flink.submit(description.apply(all));
        save(name, job, job.in(Phase.ACCEPTED, job.from()));
    }

    /** For a job that a JobManager has forgotten, as one without high availability does when it restarts. */
    private Optional<String> lastOnDisk(String name, Submission job) {
        Optional<Path> folder = folderOf(job);
        if (folder.isEmpty()) {
            if (job.phase() == Phase.INTENDED) {
                return Optional.empty();
            }
            throw Flink.failure(
                    "Flink has forgotten the job of %s. Find its last checkpoint in %s, and give that to pumphouse flink submit --from"
                            .formatted(name, uriOf(job)));
        }
        try (Stream<Path> checkpoints = Files.list(folder.get())) {
            return checkpoints
                    .map(checkpoint -> checkpoint.resolve("_metadata"))
                    .filter(Files::exists)
                    .max(Comparator.comparingLong(metadata -> metadata.toFile().lastModified()))
                    .map(metadata ->
                            requireNonNull(metadata.getParent()).toUri().toString());
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    /** Flink makes it when the job starts. Empty also if this server cannot see the checkpoints as files. */
    private Optional<Path> folderOf(Submission job) {
        return Optional.of(uriOf(job))
                .filter(uri -> uri.getScheme().equals("file"))
                .map(Path::of)
                .filter(Files::isDirectory);
    }

    private URI uriOf(Submission job) {
        return URI.create(settings.checkpoints().toString().replaceFirst("/*$", "/") + job.job());
    }

    private Submission save(String name, @Nullable Submission old, Submission next) {
        if (!next.equals(old)) {
            String key = Submission.keyOf(name);
            Writes.await(log.commit(new Transaction()
                    .expect(key, old == null ? null : VersionedJson.write(old))
                    .put(key, VersionedJson.write(next))));
        }
        return next;
    }
}
