package pumphouse.benchmarks.job;

import static pumphouse.benchmarks.job.Events.ascii;
import static pumphouse.benchmarks.job.Events.draw;

import java.util.stream.IntStream;

/** Events of about 1 KB in the shape of Flanders' road sensors: 27 fields, all strings, from every sensor each minute. */
final class TrafficEvents implements Events {
    private static final int VEHICLE_CLASSES = 5;
    private static final int CARS = 1;
    private static final int NO_VEHICLES = 252;

    private static final byte[] LABEL = ascii("{\"beschrijvende_id\": \"H");
    private static final byte[] LANE = ascii("L");
    private static final byte[] ID = next("unieke_id");
    private static final byte[] CABINET = next("lve_nr");
    private static final byte[] SEEN = next("tijd_waarneming");
    private static final byte[] CHANGED = ascii("\", \"tijd_laatst_gewijzigd\": \"2017-04-27T14:39:");
    private static final byte[] DEFECT =
            ascii("+01:00\", \"actueel_publicatie\": \"1\", \"beschikbaar\": \"1\", \"defect\": \"");
    private static final byte[] IRREGULAR = next("geldig");
    private static final byte[][] VEHICLES = forEachClass("verkeersintensiteit");
    private static final byte[][] SPEED = forEachClass("voertuigsnelheid_rekenkundig");
    private static final byte[][] HARMONIC_SPEED = forEachClass("voertuigsnelheid_harmonisch");
    private static final byte[] OCCUPANCY = next("rekendata_bezettingsgraad");
    private static final byte[] AVAILABILITY = next("rekendata_beschikbaarheidsgraad");
    private static final byte[] UNREST = next("rekendata_onrustigheid");
    private static final byte[] END = ascii("\"}");

    @Override
    public void write(long index, Lap lap) {
        int sensor = (int) (index % Places.COUNT);
        lap.add(LABEL, 100 + sensor / 5);
        lap.add(LANE, 10 + sensor % 5 * 10);
        lap.add(ID, Places.id(sensor));
        lap.add(CABINET, sensor / 8);
        lap.add(SEEN, START_MILLIS / 1000 + index / Places.COUNT * 60);
        lap.add(CHANGED, 10 + draw(index, 0, 50));
        lap.add(DEFECT, draw(index, 1, 150) == 0 ? 1 : 0);
        lap.add(IRREGULAR, draw(index, 2, 70) == 0 ? 1 : 0);
        for (int kind = 0; kind < VEHICLE_CLASSES; kind++) {
            boolean empty = draw(index, 10 + kind, 100) < (kind == CARS ? 12 : 60);
            int speed = 20 + draw(index, 20 + kind, 120);
            lap.add(VEHICLES[kind], empty ? 0 : 1 + draw(index, 30 + kind, kind == CARS ? 30 : 8));
            lap.add(SPEED[kind], empty ? 0 : speed);
            lap.add(HARMONIC_SPEED[kind], empty ? NO_VEHICLES : speed - 1);
        }
        lap.add(OCCUPANCY, draw(index, 3, 40));
        lap.add(AVAILABILITY, 100);
        lap.add(UNREST, draw(index, 4, 300));
        lap.add(END);
    }

    /** The text from the end of one value to the start of the next. */
    private static byte[] next(String field) {
        return ascii("\", \"" + field + "\": \"");
    }

    private static byte[][] forEachClass(String field) {
        return IntStream.rangeClosed(1, VEHICLE_CLASSES)
                .mapToObj(kind -> next(field + "_klasse" + kind))
                .toArray(byte[][]::new);
    }
}
