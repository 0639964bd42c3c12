package pumphouse.benchmarks.job;

import static pumphouse.benchmarks.job.Events.START_MILLIS;
import static pumphouse.benchmarks.job.Events.ascii;
import static pumphouse.benchmarks.job.Events.draw;

/** Events of about a hundred bytes, each with a millisecond of its own. */
final class SmallEvents {
    private static final byte[] SENSOR = ascii("{\"sensor\":");
    private static final byte[] ORDER = ascii("{\"paid\":false,\"order_id\":");
    private static final byte[] PAYMENT = ascii("{\"paid\":true,\"order_id\":");
    private static final byte[] VISIT = ascii("{\"visit\":");
    private static final byte[] MILLIS = ascii(",\"millis\":");
    private static final byte[] READING = ascii(",\"reading\":");
    private static final byte[] CENTS = ascii(",\"cents\":");
    private static final byte[] SENT = ascii(",\"sent\":");
    private static final byte[] SITE = ascii(",\"site\":\"plant-");
    private static final byte[] END = ascii("\",\"status\":\"nominal\"}");

    private static final int FIRST_ID = 1_000_000;

    private SmallEvents() {}

    /** Readings of 97 bytes, each from a sensor taken at random. */
    static Events readings(int sensors, double millisApart) {
        return (index, lap) -> {
            lap.add(SENSOR, FIRST_ID + draw(index, 0, sensors));
            lap.add(MILLIS, START_MILLIS + (long) (index * millisApart));
            lap.add(READING, 100 + draw(index, 1, 900));
            finish(index, lap);
        };
    }

    /** Orders and payments by turns. A payment is for an order of the last twelve seconds, so one in six comes too late. */
    static void orderOrPayment(long index, Lap lap) {
        boolean paid = index % 2 == 1;
        lap.add(paid ? PAYMENT : ORDER, FIRST_ID + index / 2 - (paid ? draw(index, 0, 6_000) : 0));
        lap.add(MILLIS, START_MILLIS + index);
        lap.add(CENTS, draw(index, 1, 20_000));
        finish(index, lap);
    }

    /** Clicks of a thousand visits at a time. A visit has about ten, within ten seconds, and never returns. */
    static void click(long index, Lap lap) {
        lap.add(VISIT, FIRST_ID + index / 10 + draw(index, 0, 1_000));
        lap.add(MILLIS, START_MILLIS + index);
        lap.add(SENT, draw(index, 1, 50_000));
        finish(index, lap);
    }

    private static void finish(long index, Lap lap) {
        lap.add(SITE, 100 + draw(index, 2, 900));
        lap.add(END);
    }
}
