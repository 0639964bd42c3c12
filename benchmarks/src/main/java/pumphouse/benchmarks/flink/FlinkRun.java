package pumphouse.benchmarks.flink;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableEnvironment;
import org.jspecify.annotations.Nullable;
import pumphouse.benchmarks.job.Answer;
import pumphouse.benchmarks.job.Laps;
import pumphouse.benchmarks.job.Outcome;
import pumphouse.benchmarks.job.Task;

/**
 * Runs a job's Flink SQL on a cluster inside this JVM.
 *
 * <p>Flink makes its connectors by name and copies them by serialization, so they reach the laps and the answer through
 * this class. A JVM therefore serves one run at a time.
 */
public final class FlinkRun {
    private static final String LOOPBACK = "127.0.0.1";
    private static final String OVERRIDE = "flink:";

    private static final Pattern SETTING = Pattern.compile("(?m)^SET '(.+)' = '(.+)'$");

    private static volatile Answer.Builder answer = new Answer.Builder();
    private static volatile @Nullable Laps laps;
    private static volatile long lastRowMillis;

    private FlinkRun() {}

    public static Outcome run(Task job, Laps events) throws InterruptedException, ExecutionException {
        laps = events;
        TableEnvironment tables = TableEnvironment.create(settings());
        for (String statement : job.flinkSql().strip().split(";\\s*", 0)) {
            Matcher setting = SETTING.matcher(statement);
            if (!setting.find()) {
                tables.executeSql(statement).await();
            } else if (System.getProperty(OVERRIDE + setting.group(1)) == null) {
                tables.getConfig().set(setting.group(1), setting.group(2));
            }
        }
        return new Outcome(answer.build(), lastRowMillis, events.nanos());
    }

    static Laps laps() {
        return requireNonNull(laps);
    }

    static Answer.Builder startAnswer(int keyColumns) {
        answer = new Answer.Builder(keyColumns);
        return answer;
    }

    static void lastRowWritten() {
        lastRowMillis = System.currentTimeMillis();
    }

    /** Checkpoints are off, as they are by default. A system property that starts with "flink:" overrides a setting. */
    static Configuration settings() {
        Configuration settings = new Configuration();
        settings.setString("parallelism.default", "1");
        settings.setString("state.backend.type", "hashmap");
        settings.setString("pipeline.object-reuse", "true");
        settings.setString("taskmanager.memory.managed.size", "512m");
        settings.setString("table.local-time-zone", "UTC");
        // For the queries that switch mini-batches on.
        settings.setString("table.exec.mini-batch.allow-latency", "2 s");
        settings.setString("table.exec.mini-batch.size", "50000");
        settings.setString("table.exec.sink.upsert-materialize", "NONE");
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
            if (name.startsWith(OVERRIDE)) {
                settings.setString(name.substring(OVERRIDE.length()), System.getProperty(name));
            }
        }
        return settings;
    }
}
