package pumphouse.benchmarks.flink;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/** Submits a file of Flink SQL to a cluster, and prints the job's id. Further arguments are settings, as NAME=VALUE. */
public final class SqlSubmission {
    private SqlSubmission() {}

    public static void main(String[] arguments) throws IOException {
        Configuration settings = new Configuration();
        Stream.of(arguments)
                .skip(1)
                .map(setting -> setting.split("=", 2))
                .forEach(pair -> settings.setString(pair[0], pair[1]));
        StreamTableEnvironment tables = StreamTableEnvironment.create(new StreamExecutionEnvironment(settings));
        for (String statement : Files.readString(Path.of(arguments[0])).strip().split(";\\s*", 0)) {
            tables.executeSql(statement).getJobClient().ifPresent(job -> System.out.println(job.getJobID()));
        }
        System.exit(0);
    }
}
