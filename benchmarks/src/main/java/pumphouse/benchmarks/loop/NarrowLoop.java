package pumphouse.benchmarks.loop;

import java.io.IOException;
import java.util.Arrays;
import pumphouse.benchmarks.job.Answer;
import pumphouse.benchmarks.job.Lap;
import pumphouse.benchmarks.job.Laps;

/** The job of {@code narrow.sql}: an open-addressed table whose slots hold the aggregates, so an event touches one cache line. */
public final class NarrowLoop {
    private static final long WINDOW_MILLIS = 30 * 60_000;

    private static final int SENSOR = 0;
    private static final int COUNT = 1;
    private static final int TOTAL = 2;
    private static final int HIGHEST = 3;
    private static final int SLOT = 4;

    private final Answer.Builder answer = new Answer.Builder();
    private final int[] table;
    private final int shift;
    private long windowEnd;

    private NarrowLoop(int sensors) {
        int slots = 4 * Integer.highestOneBit(sensors);
        table = new int[slots * SLOT];
        shift = Integer.numberOfLeadingZeros(slots - 1);
    }

    /** Runs over events from at most that many sensors. */
    public static Answer run(Laps laps, int sensors) throws IOException {
        NarrowLoop loop = new NarrowLoop(sensors);
        ShapeScanner scanner = new ShapeScanner("sensor", "millis", "reading");
        long[] values = scanner.values();
        for (Lap lap = laps.next(); lap != null; lap = laps.next()) {
            for (int at = 0; at < lap.length(); ) {
                at = scanner.read(lap.bytes(), at);
                loop.add((int) values[0], values[1], (int) values[2]);
            }
        }
        loop.closeWindow();
        return loop.answer.build();
    }

    private void add(int sensor, long millis, int reading) {
        if (millis >= windowEnd) {
            closeWindow();
            windowEnd = millis - millis % WINDOW_MILLIS + WINDOW_MILLIS;
        }
        int slot = ((sensor * 0x9e3779b9) >>> shift) * SLOT;
        while (table[slot + SENSOR] != sensor && table[slot + COUNT] != 0) {
            slot = (slot + SLOT) & (table.length - 1);
        }
        table[slot + SENSOR] = sensor;
        table[slot + COUNT]++;
        table[slot + TOTAL] += reading;
        table[slot + HIGHEST] = Math.max(table[slot + HIGHEST], reading);
    }

    private void closeWindow() {
        for (int slot = 0; slot < table.length; slot += SLOT) {
            if (table[slot + COUNT] != 0) {
                answer.add(windowEnd - WINDOW_MILLIS).add(table[slot + SENSOR]).add(table[slot + COUNT]);
                answer.add(table[slot + TOTAL]).add(table[slot + HIGHEST]).endRow();
            }
        }
        Arrays.fill(table, 0);
    }
}
