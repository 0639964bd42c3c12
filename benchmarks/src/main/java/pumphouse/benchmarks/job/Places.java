package pumphouse.benchmarks.job;

import java.util.LinkedHashMap;
import java.util.Map;

/** The reference table of the traffic job. One sensor in a hundred is missing from it. */
public final class Places {
    /** How many sensors there are. */
    public static final int COUNT = 4_254;

    private Places() {}

    static int id(int sensor) {
        return 29 + sensor + sensor / 7;
    }

    public static Map<Integer, String> byId() {
        Map<Integer, String> places = new LinkedHashMap<>();
        for (int sensor = 0; sensor < COUNT; sensor++) {
            if (sensor % 100 != 0) {
                places.put(id(sensor), "Junction " + sensor / 5 + " lane " + sensor % 5);
            }
        }
        return places;
    }

    public static byte[] csv() {
        StringBuilder text = new StringBuilder("id,place\n");
        byId().forEach((id, place) -> text.append(id).append(',').append(place).append('\n'));
        return Events.ascii(text.toString());
    }
}
