package pumphouse.formats.value;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Looks at eight bytes at a time. The first byte is the lowest of the word. */
public final class Words {
    /** The zero bytes that must follow the data in an array that is read this way. */
    public static final int PADDING = 32;

    public static final long ONES = 0x0101010101010101L;
    public static final long HIGH_BITS = 0x8080808080808080L;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Words() {}

    public static long at(byte[] bytes, int position) {
        return (long) WORDS.get(bytes, position);
    }

    public static void put(byte[] bytes, int position, long word) {
        WORDS.set(bytes, position, word);
    }

    /** Each byte is the value, from 0 to 9, of one digit of a number below 100,000,000. The products divide by 100 and by 10. */
    public static long eightDigits(int number) {
        long fours = (number / 10_000) | ((long) (number % 10_000) << 32);
        long hundreds = ((fours * 10_486) >>> 20) & 0x0000007f0000007fL;
        long pairs = hundreds | ((fours - 100 * hundreds) << 16);
        long tens = ((pairs * 103) >>> 10) & 0x000f000f000f000fL;
        return tens | ((pairs - 10 * tens) << 8);
    }

    /** Keeps the first {@code count} bytes of a word: none if it is negative, all if it is over eight. */
    public static long mask(int count) {
        return count >= Long.BYTES ? -1 : (1L << (Math.max(0, count) * Byte.SIZE)) - 1;
    }

    /** The index of the first byte whose high bit is set in {@code marks}, or 8. */
    public static int firstMarked(long marks) {
        return Long.numberOfTrailingZeros(marks) >>> 3;
    }

    /** Sets the high bit of the first byte that is not a digit. The marks after it mean nothing. */
    public static long markNonDigit(long word) {
        return ((word + 0x46 * ONES) | (word - '0' * ONES)) & HIGH_BITS;
    }

    /** The number that the first {@code count} bytes spell. They are digits, and there are one to eight. */
    public static long digitsValue(long word, int count) {
        long digits = (word << (Long.SIZE - count * Byte.SIZE)) & (0x0f * ONES);
        long pairs = (digits * 10 + (digits >>> 8)) & 0x00ff00ff00ff00ffL;
        long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000ffff0000ffffL;
        return (fours * 10_000 + (fours >>> 32)) & 0xffffffffL;
    }

    /** A copy of some bytes, followed by the padding. */
    public static byte[] padded(byte[] bytes, int from, int to) {
        byte[] copy = new byte[to - from + PADDING];
        System.arraycopy(bytes, from, copy, 0, to - from);
        return copy;
    }
}
