package pumphouse.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** One generated record, for a source with the columns in {@link #COLUMNS}. {@code id} is its number in the log. */
record Event(String source, long logTime, long id, long eventTime, Long key, Long value, Double real, String name) {
    static final String COLUMNS = "(id BIGINT, t TIMESTAMP, k INTEGER, v INTEGER, d DOUBLE, name VARCHAR)";
    static final long START = 1_600_000_000_000L;

    /** Events with many ties, NULLs and long gaps. Event time is up to {@code disorder} behind the log's. */
    static List<Event> generate(long seed, int count, int disorder, String... sources) {
        Random random = new Random(seed);
        int keys = 1 + random.nextInt(12);
        List<Event> events = new ArrayList<>();
        long time = START;
        for (int id = 0; id < count; id++) {
            time += switch (random.nextInt(12)) {
                case 0, 1, 2, 3 -> 0;
                case 4 -> 1;
                case 5 -> random.nextInt(4) == 0 ? 60_000 : 1_000 - time % 1_000;
                default -> 250L * random.nextInt(5);
            };
            events.add(new Event(
                    sources[random.nextInt(sources.length)],
                    time,
                    id,
                    time - 250L * random.nextInt(disorder / 250 + 1),
                    random.nextInt(10) == 0 ? null : (Long) (long) random.nextInt(keys),
                    random.nextInt(6) == 0 ? null : (Long) (random.nextInt(21) - 10L),
                    random.nextInt(6) == 0 ? null : (Double) (random.nextGaussian() * Math.pow(10, random.nextInt(6))),
                    random.nextInt(6) == 0 ? null : "n" + random.nextInt(5)));
        }
        return events;
    }

    Object[] fields() {
        return new Object[] {id, eventTime, key, value, real == null ? null : Double.doubleToLongBits(real), name};
    }
}
