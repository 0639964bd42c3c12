package pumphouse.benchmarks.flink;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import org.apache.flink.table.api.TableEnvironment;

/** Runs the SQL file that its argument names on a cluster inside this JVM, until the JVM is ended. */
public final class FlinkScript {
    private FlinkScript() {}

    public static void main(String[] arguments) throws IOException, InterruptedException, ExecutionException {
        // The cluster's threads would keep the JVM alive after a failure.
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            System.exit(1);
        });
        TableEnvironment tables = TableEnvironment.create(FlinkRun.settings());
        for (String statement : Files.readString(Path.of(arguments[0])).strip().split(";\\s*", 0)) {
            tables.executeSql(statement).await();
        }
    }
}
