package pumphouse.benchmarks.flink;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.concurrent.ExecutionException;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableEnvironment;
import org.jspecify.annotations.Nullable;
import pumphouse.benchmarks.job.Answer;
import pumphouse.benchmarks.job.Job;
import pumphouse.benchmarks.job.Laps;
import pumphouse.benchmarks.job.Outcome;

/**
 * Runs a job's Flink SQL on a cluster inside this JVM.
 *
 * <p>Flink makes its connectors by name and copies them by serialization, so they reach the laps and the answer through
 * this class. A JVM therefore serves one run.
 */
public final class FlinkRun {
    private static final String LOOPBACK = "127.0.0.1";

    static final Answer.Builder ANSWER = new Answer.Builder();
    private static volatile @Nullable Laps laps;
    private static volatile long lastRowMillis;

    private FlinkRun() {}

    public static Outcome run(Job job, Laps events) throws InterruptedException, ExecutionException {
        laps = events;
        TableEnvironment tables = TableEnvironment.create(settings());
        for (String statement : job.flinkSql().strip().split(";\\s*", 0)) {
            tables.executeSql(statement).await();
        }
        return new Outcome(ANSWER.build(), lastRowMillis, events.nanos());
    }

    static Laps laps() {
        return requireNonNull(laps);
    }

    static void lastRowWritten() {
        lastRowMillis = System.currentTimeMillis();
    }

    /** Checkpoints are off, as they are by default. A system property that starts with "flink:" overrides a setting. */
    private static Configuration settings() {
        Configuration settings = new Configuration();
        settings.setString("parallelism.default", "1");
        settings.setString("state.backend.type", "hashmap");
        settings.setString("pipeline.object-reuse", "true");
        settings.setString("taskmanager.memory.managed.size", "512m");
        settings.setString("table.local-time-zone", "UTC");
        // A full collection on one core can outlast the default.
        settings.setString("heartbeat.timeout", "10 min");
        for (String address : List.of(
                "rest.address",
                "rest.bind-address",
                "jobmanager.rpc.address",
                "jobmanager.bind-host",
                "taskmanager.host",
                "taskmanager.bind-host")) {
            settings.setString(address, LOOPBACK);
        }
        for (String name : System.getProperties().stringPropertyNames()) {
            if (name.startsWith("flink:")) {
                settings.setString(name.substring("flink:".length()), System.getProperty(name));
            }
        }
        return settings;
    }
}
