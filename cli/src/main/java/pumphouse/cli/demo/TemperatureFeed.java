package pumphouse.cli.demo;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import pumphouse.engine.expression.library.GeoFunctions;

/** Weather sensors around the towns of the Low Countries: warmer by day, inland and in town, with fronts passing through. */
final class TemperatureFeed implements Feed {
    private static final List<Spot> TOWNS = List.of(
            new Spot("Brussel", 50.85, 4.35),
            new Spot("Antwerpen", 51.2, 4.45),
            new Spot("Gent", 51.03, 3.72),
            new Spot("Roeselare", 50.92, 3.12),
            new Spot("Hasselt", 50.93, 5.34),
            new Spot("Liège", 50.6, 5.58),
            new Spot("Namur", 50.43, 4.87),
            new Spot("Mons", 50.48, 3.95),
            new Spot("Bastogne", 50.05, 5.65),
            new Spot("Turnhout", 51.32, 4.95),
            new Spot("Eindhoven", 51.44, 5.48),
            new Spot("Couvin", 50.1, 4.6));
    private static final int SENSORS = 900;
    private static final int LIVE_SECONDS = 30;
    private static final int PAST_SECONDS = 30 * 60;
    private static final int DAY_SECONDS = 86_400;
    private static final int WARMEST_SECOND = 14 * 3_600;

    /** One reading in this many has no value, so that there are errors to look at. */
    private static final int FAULT_ODDS = 20_000;

    private final Producer producer;
    private final Random random = new Random(4);
    private final List<Spot> sensors = IntStream.range(0, SENSORS)
            .mapToObj(sensor -> TOWNS.get(sensor % TOWNS.size()).scattered(0.11, random))
            .toList();

    TemperatureFeed(Producer producer) {
        this.producer = producer;
    }

    @Override
    public Duration history() {
        return Duration.ofDays(1);
    }

    /** Sensors take turns, so that records come evenly. */
    @Override
    public void play(long from, long to) {
        int period = to - from > PAST_SECONDS ? PAST_SECONDS : LIVE_SECONDS;
        for (long second = from; second < to; second++) {
            for (int sensor = (int) (second % period); sensor < SENSORS; sensor += period) {
                Spot spot = sensors.get(sensor);
                String value = random.nextInt(FAULT_ODDS) == 0
                        ? "\"n/a\""
                        : String.valueOf(Math.round(10 * celsius(sensor, second)) / 10.0);
                producer.put(
                        "sensor" + sensor,
                        "{\"timestamp\":" + second * 1000 + ",\"geohash\":\""
                                + GeoFunctions.geohashEncode(spot.latitude(), spot.longitude(), 12)
                                + "\",\"sensorId\":\"sensor" + sensor + "\",\"tempVal\":" + value
                                + ",\"tempUnit\":\"c\"}");
            }
        }
        producer.flush();
    }

    private double celsius(int sensor, long second) {
        Spot spot = sensors.get(sensor);
        double inland = spot.longitude() - 2.5;
        double daylight = (3 + inland) * Math.cos(2 * Math.PI * (second - WARMEST_SECOND) / DAY_SECONDS);
        double hills = -4 * Math.max(0, 50.6 - spot.latitude());
        double town = 2 * Math.exp(-spot.kilometresTo(TOWNS.get(sensor % TOWNS.size())) / 8);
        double front = 1.5 * Math.sin(1.8 * spot.longitude() + spot.latitude() - second / 5_000.0);
        return 13 + daylight + hills + town + front + 0.2 * random.nextGaussian();
    }
}
