package pumphouse.formats.output;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import pumphouse.formats.value.Words;

/** A growing run of UTF-8 bytes, without the locks of the JDK's. */
public final class OutputBuffer {
    private static final int FULL = 1 << 16;
    private static final int LONGEST_INTEGER = 20;

    private byte[] bytes = new byte[64];
    private int size;

    void add(char ascii) {
        reserve(1);
        bytes[size++] = (byte) ascii;
    }

    void add(byte[] more) {
        reserve(more.length);
        System.arraycopy(more, 0, bytes, size, more.length);
        size += more.length;
    }

    void add(String text) {
        add(text.getBytes(StandardCharsets.UTF_8));
    }

    /** Adds {@code text} if all of it is ASCII and none of it is marked in {@code special}; else adds nothing. */
    boolean addIfPlain(String text, boolean[] special) {
        int length = text.length();
        reserve(length);
        byte[] target = bytes;
        int start = size;
        for (int index = 0; index < length; index++) {
            char next = text.charAt(index);
            if (next >= special.length || special[next]) {
                return false;
            }
            target[start + index] = (byte) next;
        }
        size += length;
        return true;
    }

    void addInteger(long value) {
        reserve(LONGEST_INTEGER);
        size = NumberOutput.outputLong(value, bytes, size);
    }

    /** Adds the last {@code width} digits of {@code value}, which is not negative. */
    void addDigits(long value, int width) {
        reserve(width);
        long rest = value;
        for (int index = size + width - 1; index >= size; index--) {
            bytes[index] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        size += width;
    }

    /** Adds a point and eight places, without the zeros that end them, but with at least one. */
    void addFraction(int hundredMillionths) {
        reserve(1 + Long.BYTES);
        long digits = Words.eightDigits(hundredMillionths);
        bytes[size] = '.';
        Words.put(bytes, size + 1, digits | '0' * Words.ONES);
        size += 1 + Math.max(1, Long.BYTES - Long.numberOfLeadingZeros(digits) / Byte.SIZE);
    }

    void drainIfFull(OutputStream out) throws IOException {
        if (size >= FULL) {
            drain(out);
        }
    }

    void flush(OutputStream out) throws IOException {
        drain(out);
        out.flush();
    }

    public byte[] toBytes() {
        return Arrays.copyOf(bytes, size);
    }

    /** Returns the bytes, and empties the buffer. */
    public byte[] takeBytes() {
        byte[] taken = toBytes();
        size = 0;
        return taken;
    }

    @Override
    public String toString() {
        return new String(bytes, 0, size, StandardCharsets.UTF_8);
    }

    private void drain(OutputStream out) throws IOException {
        out.write(bytes, 0, size);
        size = 0;
    }

    private void reserve(int more) {
        if (more > bytes.length - size) {
            bytes = Arrays.copyOf(bytes, Math.max(size + more, 2 * bytes.length));
        }
    }
}
