package pumphouse.cli.demo;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Random;

/** CSV files of New York's rides, dropped into a folder. A few have no position, as in the city's own data. */
final class TaxiFeed implements Feed {
    private static final String HEADER =
            "pickup_datetime,fare_amount,pickup_latitude,pickup_longitude,dropoff_latitude,dropoff_longitude\n";
    private static final Spot DOWNTOWN = new Spot("Financial District", 40.709, -74.009);
    private static final Spot MIDTOWN = new Spot("Midtown", 40.757, -73.982);
    private static final Spot UPTOWN = new Spot("Harlem", 40.812, -73.945);
    private static final List<Spot> AIRPORTS =
            List.of(new Spot("JFK", 40.645, -73.785), new Spot("LaGuardia", 40.772, -73.872));
    private static final List<Spot> BOROUGHS = List.of(
            new Spot("Williamsburg", 40.712, -73.95),
            new Spot("Park Slope", 40.678, -73.975),
            new Spot("Astoria", 40.758, -73.92));
    private static final Spot NOWHERE = new Spot("", 0, 0);
    private static final int FILE_SECONDS = 3;
    private static final int FILES_KEPT = 100;

    private final Path folder;
    private final Random random = new Random(5);
    private final StringBuilder rides = new StringBuilder();
    private final Deque<Path> files = new ArrayDeque<>();
    private long lastFile;

    TaxiFeed(Path folder) {
        this.folder = folder;
    }

    @Override
    public Duration history() {
        return Duration.ofHours(3);
    }

    @Override
    public void play(long from, long to) throws IOException {
        for (long second = from; second < to; second++) {
            double demand = 2.2 + Math.sin(second / 1_500.0) + random.nextDouble();
            for (int ride = 1; ride < demand; ride++) {
                addRide(second);
            }
        }
        if (to - lastFile >= FILE_SECONDS) {
            Path hidden = Files.writeString(folder.resolve(".rides"), HEADER + rides);
            files.add(Files.move(hidden, folder.resolve("rides-" + to + ".csv")));
            rides.setLength(0);
            lastFile = to;
            if (files.size() > FILES_KEPT) {
                Files.deleteIfExists(files.remove());
            }
        }
    }

    private void addRide(long second) {
        Spot pickup = somewhere();
        Spot dropoff = somewhere();
        double fare = 3 + 2 * pickup.kilometresTo(dropoff) + 2 * random.nextDouble();
        Spot reported = random.nextInt(50) == 0 ? NOWHERE : pickup;
        rides.append(Instant.ofEpochSecond(second)).append(',').append(Math.round(2 * fare) / 2.0);
        for (double degrees :
                new double[] {reported.latitude(), reported.longitude(), dropoff.latitude(), dropoff.longitude()}) {
            rides.append(',').append(Math.round(1e5 * degrees) / 1e5);
        }
        rides.append('\n');
    }

    private Spot somewhere() {
        int draw = random.nextInt(100);
        if (draw < 80) {
            return MIDTOWN.towards(draw < 45 ? DOWNTOWN : UPTOWN, Math.pow(random.nextDouble(), 1.5))
                    .scattered(0.0042, random);
        }
        return draw < 87
                ? AIRPORTS.get(random.nextInt(AIRPORTS.size())).scattered(0.002, random)
                : BOROUGHS.get(random.nextInt(BOROUGHS.size())).scattered(0.009, random);
    }
}
