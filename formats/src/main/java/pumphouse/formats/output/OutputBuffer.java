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
    private static final long EIGHT_DIGITS = 100_000_000;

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

    /** Adds the last {@code width} digits of {@code value}, which is not negative. The width is at least 1. */
    void addDigits(long value, int width) {
        if (width > Long.BYTES) {
            addDigits(value / EIGHT_DIGITS, width - Long.BYTES);
        }
        int last = Math.min(width, Long.BYTES);
        reserve(Long.BYTES);
        long digits = Words.eightDigits((int) (value % EIGHT_DIGITS)) | ('0' * Words.ONES);
        Words.put(bytes, size, digits >>> (Byte.SIZE * (Long.BYTES - last)));
        size += last;
    }

    /** Adds three numbers of two digits with a mark between them, as in {@code 09:30:00}. */
    void addThreePairs(int first, int second, int third, char mark) {
        reserve(Long.BYTES);
        long digits = Words.eightDigits(first * 1_000_000 + second * 1000 + third);
        long template = 0x3030003030003030L | (mark * 0x0000010000010000L);
        Words.put(bytes, size, digits | template);
        size += Long.BYTES;
    }

    /** Adds a point and eight places, without the zeros that end them, but with at least one. */
    void addFraction(int hundredMillionths) {
        reserve(1 + Long.BYTES);
        long digits = Words.eightDigits(hundredMillionths);
        bytes[size] = '.';
        Words.put(bytes, size + 1, digits | ('0' * Words.ONES));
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
