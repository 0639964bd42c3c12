package pumphouse.benchmarks.job;

import java.util.List;
import java.util.Locale;

/** The queries of Nexmark that both engines can answer alike. Their SQL is in two files, with a section for each. */
public enum NexmarkQuery implements Task {
    Q0,
    Q1,
    Q2,
    Q3,
    Q4,
    Q5,
    Q7,
    Q8,
    Q9,
    Q10,
    Q11,
    Q13,
    Q14,
    Q15,
    Q16,
    Q17,
    Q18,
    Q19,
    Q20,
    Q21,
    Q22;

    private static final String HEADING = "-- ";

    /** Its number and what it asks, from the heading of its section. */
    @Override
    public String title() {
        return section("nexmark.sql").lines().findFirst().orElseThrow().substring(HEADING.length());
    }

    @Override
    public Laps laps(int count, int eventsEach) {
        return new Laps(new AuctionEvents(), count, eventsEach);
    }

    @Override
    public String pumphouseSql() {
        return sections("nexmark.sql").get(0) + section("nexmark.sql");
    }

    @Override
    public String flinkSql() {
        return sections("nexmark.flink.sql").get(0) + section("nexmark.flink.sql");
    }

    private String section(String file) {
        return sections(file).stream()
                .filter(section -> section.startsWith(HEADING + name().toLowerCase(Locale.ROOT) + " "))
                .findFirst()
                .orElseThrow();
    }

    /** The first declares the events, for all the others. */
    private static List<String> sections(String file) {
        return List.of(Job.resource(file).split("(?m)^(?=" + HEADING + "q\\d+ )", -1));
    }
}
