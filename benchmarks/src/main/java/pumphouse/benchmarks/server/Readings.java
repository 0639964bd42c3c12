package pumphouse.benchmarks.server;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.SplittableRandom;

/** The records that the workloads send: JSON of about 100 bytes, which tells its sensor and the request that it is in. */
final class Readings {
    static final String STREAM = "readings";
    static final int SHARDS = 4;

    private Readings() {}

    static String record(long request, int sensor) {
        long noise = new SplittableRandom(request * 1_000_003 + sensor).nextLong() >>> 1;
        return "{\"request\":" + request + ",\"sensor\":" + sensor + ",\"reading\":" + noise % 1_000
                + ",\"unit\":\"km/h\",\"site\":\"north\",\"trace\":\"" + Long.toHexString(noise) + "\"}";
    }

    /** The PutRecords request numbered {@code request}. From one to the next, records go through the sensors in turn. */
    static byte[] request(long request, int records, int sensors) {
        StringBuilder body = new StringBuilder("{\"StreamName\":\"" + STREAM + "\",\"Records\":[");
        for (int index = 0; index < records; index++) {
            int sensor = Math.floorMod(request * records + index, sensors);
            body.append(index == 0 ? "" : ",")
                    .append("{\"PartitionKey\":\"")
                    .append(sensor)
                    .append("\",\"Data\":\"")
                    .append(Base64.getEncoder()
                            .encodeToString(record(request, sensor).getBytes(StandardCharsets.UTF_8)))
                    .append("\"}");
        }
        return body.append("]}").toString().getBytes(StandardCharsets.UTF_8);
    }
}
