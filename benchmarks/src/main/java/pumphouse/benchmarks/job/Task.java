package pumphouse.benchmarks.job;

import java.util.stream.Stream;

/** A stream of events, and a query over it in the SQL of each engine. */
public interface Task {
    /** The inverse of {@link #name}. */
    static Task named(String name) {
        return Stream.<Task>concat(Stream.of(Job.values()), Stream.of(NexmarkQuery.values()))
                .filter(task -> task.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    String name();

    String title();

    Laps laps(int count, int eventsEach);

    String pumphouseSql();

    String flinkSql();
}
