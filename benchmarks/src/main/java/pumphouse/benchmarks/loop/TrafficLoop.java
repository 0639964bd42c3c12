package pumphouse.benchmarks.loop;

import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import pumphouse.benchmarks.job.Answer;
import pumphouse.benchmarks.job.Lap;
import pumphouse.benchmarks.job.Laps;
import pumphouse.benchmarks.job.Places;

/** The job of {@code traffic.sql}: one look-up an event, and a running sum for each window over one ring of speeds. */
public final class TrafficLoop {
    private static final int[] WINDOW_SECONDS = {120, 300, 600};

    /** A power of two above the eleven speeds that ten minutes hold. */
    private static final int RING = 16;

    private final Map<Integer, String> places = Places.byId();
    private final Int2ObjectOpenHashMap<Sensor> sensors = new Int2ObjectOpenHashMap<>();
    private final Answer.Builder answer = new Answer.Builder();

    private static final class Sensor {
        final @Nullable String place;
        final long[] times = new long[RING];
        final int[] speeds = new int[RING];
        final int[] oldest = new int[WINDOW_SECONDS.length];
        final int[] sums = new int[WINDOW_SECONDS.length];
        int count;

        Sensor(@Nullable String place) {
            this.place = place;
        }
    }

    private TrafficLoop() {}

    public static Answer run(Laps laps) throws IOException {
        TrafficLoop loop = new TrafficLoop();
        ShapeScanner scanner = new ShapeScanner(
                "unieke_id",
                "tijd_waarneming",
                "defect",
                "verkeersintensiteit_klasse2",
                "voertuigsnelheid_rekenkundig_klasse2");
        long[] values = scanner.values();
        for (Lap lap = laps.next(); lap != null; lap = laps.next()) {
            for (int at = 0; at < lap.length(); ) {
                at = scanner.read(lap.bytes(), at);
                if (values[2] == 0 && values[3] > 0) {
                    loop.add((int) values[0], values[1], (int) values[4]);
                }
            }
        }
        return loop.answer.build();
    }

    private void add(int id, long seen, int speed) {
        Sensor sensor = sensors.get(id);
        if (sensor == null) {
            sensor = new Sensor(places.get(id));
            sensors.put(id, sensor);
        }
        int newest = sensor.count++;
        sensor.times[newest & (RING - 1)] = seen;
        sensor.speeds[newest & (RING - 1)] = speed;
        answer.add(id).add(seen).add(speed).add(newest == 0 ? speed : sensor.speeds[(newest - 1) & (RING - 1)]);
        for (int window = 0; window < WINDOW_SECONDS.length; window++) {
            int oldest = sensor.oldest[window];
            int sum = sensor.sums[window] + speed;
            while (sensor.times[oldest & (RING - 1)] < seen - WINDOW_SECONDS[window]) {
                sum -= sensor.speeds[oldest++ & (RING - 1)];
            }
            sensor.oldest[window] = oldest;
            sensor.sums[window] = sum;
            answer.add(sum / (newest - oldest + 1));
        }
        answer.add(sensor.place).endRow();
    }
}
