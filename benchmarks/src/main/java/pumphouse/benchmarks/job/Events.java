package pumphouse.benchmarks.job;

import java.nio.charset.StandardCharsets;

/** An endless series of JSON events in time order, in which no key has the same time twice. */
@FunctionalInterface
interface Events {
    /** When the first event happens: 2017-04-27 00:00:00 UTC. */
    long START_MILLIS = 1_493_251_200_000L;

    /** Writes one event, without a line break. It depends on nothing but its index. */
    void write(long index, Lap lap);

    /** A number below {@code bound} that looks random, and differs for each {@code purpose}. */
    static int draw(long index, int purpose, int bound) {
        return (int) (((Answer.scramble(index * 64 + purpose + 1) >>> 32) * bound) >>> 32);
    }

    static byte[] ascii(String text) {
        return text.getBytes(StandardCharsets.US_ASCII);
    }
}
