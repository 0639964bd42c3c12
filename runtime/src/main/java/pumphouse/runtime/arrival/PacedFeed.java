package pumphouse.runtime.arrival;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.Decoded;

/** Lets records arrive at a steady rate on a simulated clock. At an infinite rate they all arrive at the start. */
public final class PacedFeed implements Feed {
    /** Keeps a rate such as 0.1, which no double equals, from putting a record a millisecond early. */
    private static final double ROUNDING_SLACK = 1e-4;

    private final Records records;
    private final long start;
    private final double perSecond;
    private long count;

    public PacedFeed(Records records, long start, double perSecond) {
        this.records = records;
        this.start = start;
        this.perSecond = perSecond;
    }

    @Override
    public @Nullable Block next() throws IOException {
        records.release();
        Decoded decoded = records.next();
        if (decoded == null) {
            return null;
        }
        if (Double.isInfinite(perSecond)) {
            return Block.at(start, decoded);
        }
        long[] logTimes = new long[Block.positionsOf(decoded)];
        long first = count;
        for (int index = 0; index < logTimes.length; index++) {
            logTimes[index] = start + (long) ((first + index) * 1000.0 / perSecond + ROUNDING_SLACK);
        }
        count += logTimes.length;
        return new Block(decoded, logTimes);
    }
}
