package pumphouse.engine.expression.library;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import pumphouse.sql.expression.notation.Encoding;

/** Functions of binary values, and digests. Positions count as in {@link TextSlices}. */
public final class BinaryFunctions {
    private BinaryFunctions() {}

    public static long octetLength(byte[] bytes) {
        return bytes.length;
    }

    public static byte[] concatenate(byte[] left, byte[] right) {
        Limits.checkLength((long) left.length + right.length);
        return ByteBuffer.allocate(left.length + right.length)
                .put(left)
                .put(right)
                .array();
    }

    public static byte[] substring(byte[] bytes, long from) {
        return Arrays.copyOfRange(bytes, advance(bytes, 0, TextSlices.skipped(from)), bytes.length);
    }

    public static byte[] substring(byte[] bytes, long from, long length) {
        int start = advance(bytes, 0, TextSlices.skipped(from));
        return Arrays.copyOfRange(bytes, start, advance(bytes, start, TextSlices.taken(from, length)));
    }

    public static byte @Nullable [] substringOrNull(byte[] bytes, long from) {
        return from > bytes.length ? null : substring(bytes, from);
    }

    public static byte @Nullable [] substringOrNull(byte[] bytes, long from, long length) {
        byte[] part = substring(bytes, from, length);
        return from > bytes.length ? null : part;
    }

    public static byte[] overlay(byte[] bytes, byte[] replacement, long from, long length) {
        int start = advance(bytes, 0, TextSlices.skipped(from));
        byte[] after = Arrays.copyOfRange(bytes, advance(bytes, start, TextSlices.taken(from, length)), bytes.length);
        return concatenate(concatenate(Arrays.copyOf(bytes, start), replacement), after);
    }

    public static String fromVarbyte(byte[] bytes, String encoding) {
        return Limits.checked(Encoding.named(encoding).toText(bytes));
    }

    public static byte[] toVarbyte(String text, String encoding) {
        byte[] bytes = Encoding.named(encoding).toBytes(text);
        Limits.checkLength(bytes.length);
        return bytes;
    }

    public static String md5(String text) {
        return digest("MD5", text);
    }

    public static String sha256(String text) {
        return digest("SHA-256", text);
    }

    private static String digest(String algorithm, String text) {
        try {
            return Encoding.HEX.toText(MessageDigest.getInstance(algorithm).digest(Encoding.UTF8.toBytes(text)));
        } catch (NoSuchAlgorithmException error) {
            throw new IllegalStateException("this Java lacks " + algorithm, error);
        }
    }

    private static int advance(byte[] bytes, int start, long count) {
        return start + (int) Math.min(count, bytes.length - start);
    }
}
