package pumphouse.benchmarks.job;

import java.util.Arrays;

/** A stretch of events in memory, one to a line. At least eight spare bytes follow the last, for readers of whole words. */
public final class Lap {
    private static final int ROOM_FOR_AN_EVENT = 2048;

    private final int[] ends;
    private byte[] bytes = new byte[2 * ROOM_FOR_AN_EVENT];
    private int length;

    Lap(int events) {
        ends = new int[events];
    }

    public byte[] bytes() {
        return bytes;
    }

    public int length() {
        return length;
    }

    public int events() {
        return ends.length;
    }

    /** One event by itself, as a broker's client would hand it over. */
    public byte[] copyOfEvent(int event) {
        return Arrays.copyOfRange(bytes, event == 0 ? 0 : ends[event - 1] + 1, ends[event]);
    }

    void fill(Events events, long firstIndex) {
        length = 0;
        for (int event = 0; event < ends.length; event++) {
            if (bytes.length - length < ROOM_FOR_AN_EVENT) {
                long expected = (long) ((double) length / event * ends.length * 1.01);
                bytes = Arrays.copyOf(bytes, Math.toIntExact(expected + 2 * ROOM_FOR_AN_EVENT));
            }
            events.write(firstIndex + event, this);
            ends[event] = length;
            bytes[length++] = '\n';
        }
    }

    void add(byte[] text) {
        addPart(text, 0, text.length);
    }

    void addPart(byte[] text, int from, int count) {
        System.arraycopy(text, from, bytes, length, count);
        length += count;
    }

    /** Adds the text, and then the digits of a number that is not negative. */
    void add(byte[] text, long number) {
        add(text);
        int digits = 1;
        for (long limit = 10; limit <= number; limit *= 10) {
            digits++;
        }
        long rest = number;
        for (int place = length + digits - 1; place >= length; place--) {
            bytes[place] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        length += digits;
    }
}
