package pumphouse.runtime.cluster;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import pumphouse.log.LogException;
import pumphouse.log.kafka.KafkaLog;
import pumphouse.runtime.server.ApplicationException;
import pumphouse.runtime.server.Compilation;
import pumphouse.runtime.server.Materials;
import pumphouse.runtime.server.Program;
import pumphouse.runtime.server.Refreshes;
import pumphouse.runtime.server.StoredApplication;
import pumphouse.sql.text.SqlException;

/** Keeps what Flink runs the same as what the log says is to run. Calls must take turns, across all servers. */
final class Supervision {
    /** A try may start a Java process, so one that has failed is not repeated at once. */
    private static final Duration RETRY = Duration.ofSeconds(10);

    private final KafkaLog log;
    private final ClusterDeployer deployer;
    private final Statuses statuses;
    private final Refreshes refreshes;
    private final Map<String, Long> failedAt = new HashMap<>();

    Supervision(ClusterDeployer deployer, Statuses statuses) {
        this.deployer = deployer;
        this.statuses = statuses;
        log = deployer.log();
        refreshes = new Refreshes(deployer.generations().allowances());
    }

    /** Starts, replaces or ends the application's job. A failure is thrown, and shows in its status until a call succeeds. */
    void align(String name) {
        Compilation application = deployer.roster().get(name);
        Assignment assignment = deployer.roster().assignmentOf(name);
        Program program = application.program();
        try {
            if (!application.stored().running()) {
                deployer.jobs().halt(name);
            } else if (program != null && !assignment.isExternal()) {
                deployer.jobs()
                        .run(name, assignment, new Descriptions(log, application.stored(), program, assignment)::with);
            }
        } catch (ApplicationException failure) {
            deployer.jobs().note(name, SqlException.messageWithoutSql(failure));
            throw failure;
        }
    }

    /** Also begins the applications whose first record has come, and reloads the reference tables that have changed. */
    void attendToAll() {
        failedAt.values().removeIf(time -> log.now() - time > RETRY.toMillis());
        for (Compilation application : deployer.roster().all()) {
            String name = application.stored().name();
            try {
                if (!failedAt.containsKey(name)) {
                    refresh(application);
                    align(name);
                }
            } catch (ApplicationException shownInStatus) {
                failedAt.put(name, log.now());
            }
        }
    }

    private void refresh(Compilation application) {
        StoredApplication stored = application.stored();
        try {
            if (stored.running()
                    && !deployer.roster().assignmentOf(stored.name()).isExternal()
                    && isDue(application)) {
                deployer.deploy(
                        deployer.generations().redeployment(stored, true),
                        null,
                        JobOptions.UNCHANGED,
                        UnaryOperator.identity());
                statuses.notice(stored.name(), null);
            }
        } catch (LogException failure) {
            throw failure;
        } catch (RuntimeException failure) {
            failedAt.put(stored.name(), log.now());
            statuses.notice(
                    stored.name(),
                    (stored.hasBegun() ? "A reference table keeps its rows, because reloading it failed: " : "")
                            + SqlException.messageWithoutSql(failure));
        }
    }

    private boolean isDue(Compilation application) {
        Program program = application.program();
        return program != null
                ? refreshes.hasChangedFile(application.stored(), program, log.now())
                : application
                        .awaitedStream()
                        .flatMap(stream -> Materials.sample(log, stream))
                        .isPresent();
    }
}
