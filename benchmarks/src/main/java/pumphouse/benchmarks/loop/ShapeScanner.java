package pumphouse.benchmarks.loop;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Takes whole numbers, quoted or not, out of flat JSON lines that nearly all have one shape.
 *
 * <p>Jackson reads the first line, and the scanner learns the text between its values. On later lines it only compares
 * that text, eight bytes at a time, and reads or skips each value. A line that differs goes to Jackson and is learned.
 */
final class ShapeScanner {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final JsonFactory JSON = new JsonFactory();
    private static final long ONES = 0x0101010101010101L;
    private static final int MISMATCH = -1;
    private static final int SKIP_STRING = -1;
    private static final int SKIP_BARE = -2;
    private static final int END_OF_LINE = -3;

    private final List<String> fields;
    private final long[] values;
    private Gap[] gaps = {};

    /**
     * The text before a value, as words of which the last is partly masked.
     *
     * @param then the place in {@code values} of the value that follows, or how to pass it
     */
    private record Gap(long[] words, long lastMask, int length, int then) {
        static Gap of(byte[] bytes, int from, int to, int then) {
            long[] words = new long[(to - from + 7) / 8];
            Arrays.setAll(words, word -> (long) WORDS.get(bytes, from + 8 * word));
            long lastMask = -1L >>> (8 * (8 * words.length - (to - from)));
            return new Gap(words, lastMask, to - from, then);
        }

        boolean isAt(byte[] bytes, int at) {
            int last = words.length - 1;
            for (int word = 0; word < last; word++) {
                if ((long) WORDS.get(bytes, at + 8 * word) != words[word]) {
                    return false;
                }
            }
            return (((long) WORDS.get(bytes, at + 8 * last) ^ words[last]) & lastMask) == 0;
        }
    }

    ShapeScanner(String... fields) {
        this.fields = List.of(fields);
        values = new long[fields.length];
    }

    /** The values of the latest line, in the order of the constructor's fields. It is always the same array. */
    long[] values() {
        return values;
    }

    /** Reads the line at {@code start}, and returns where the next begins. Eight bytes must follow the last line. */
    int read(byte[] bytes, int start) throws IOException {
        int end = scan(bytes, start);
        return end == MISMATCH ? parseAndLearn(bytes, start) : end;
    }

    private int scan(byte[] bytes, int start) {
        int at = start;
        for (Gap gap : gaps) {
            if (!gap.isAt(bytes, at)) {
                return MISMATCH;
            }
            at += gap.length();
            int then = gap.then();
            if (then == SKIP_STRING) {
                at = quoteOrBackslash(bytes, at);
            } else if (then >= 0) {
                long number = 0;
                for (int digit = bytes[at] - '0'; digit >= 0 && digit <= 9; digit = bytes[++at] - '0') {
                    number = number * 10 + digit;
                }
                values[then] = number;
            } else if (then == SKIP_BARE) {
                while (bytes[at] > ',' && bytes[at] != '}') {
                    at++;
                }
            } else {
                return at;
            }
        }
        return MISMATCH;
    }

    /** Stopping at a backslash makes the next gap differ, which leaves escapes to Jackson. */
    private static int quoteOrBackslash(byte[] bytes, int from) {
        for (int at = from; ; at += 8) {
            long word = (long) WORDS.get(bytes, at);
            long quotes = word ^ (ONES * '"');
            long backslashes = word ^ (ONES * '\\');
            long found = (((quotes - ONES) & ~quotes) | ((backslashes - ONES) & ~backslashes)) & (ONES << 7);
            if (found != 0) {
                return at + (Long.numberOfTrailingZeros(found) >>> 3);
            }
        }
    }

    private int parseAndLearn(byte[] bytes, int start) throws IOException {
        int end = start;
        while (bytes[end] != '\n') {
            end++;
        }
        List<Gap> learned = new ArrayList<>();
        int gapStart = start;
        try (JsonParser parser = JSON.createParser(bytes, start, end - start)) {
            parser.nextToken();
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                int place = fields.indexOf(parser.currentName());
                boolean quoted = parser.nextToken() == JsonToken.VALUE_STRING;
                String text = parser.getText();
                int valueStart = start + (int) parser.currentTokenLocation().getByteOffset() + (quoted ? 1 : 0);
                if (place >= 0) {
                    values[place] = Long.parseLong(text);
                }
                learned.add(Gap.of(bytes, gapStart, valueStart, place >= 0 ? place : quoted ? SKIP_STRING : SKIP_BARE));
                gapStart = quoted
                        ? start + (int) parser.currentLocation().getByteOffset() - 1
                        : valueStart + text.length();
            }
        }
        learned.add(Gap.of(bytes, gapStart, end + 1, END_OF_LINE));
        gaps = learned.toArray(Gap[]::new);
        return end + 1;
    }
}
