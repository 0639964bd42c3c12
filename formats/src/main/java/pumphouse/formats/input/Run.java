package pumphouse.formats.input;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.Decoded;
import pumphouse.formats.InputException;
import pumphouse.formats.Portion;
import pumphouse.rows.Batch;
import pumphouse.rows.RowException;

/**
 * Decoded rows whose lines are counted from the start of their block, since a thread that decodes ahead cannot know
 * more.
 *
 * @param spans for each row, three numbers: the two that {@code records} takes, and its line
 * @param ambiguity what stopped the decoding after these rows
 */
public record Run(
        Batch rows,
        int[] spans,
        Records records,
        List<Rejection> rejections,
        @Nullable Ambiguity ambiguity) {
    static final int SPAN_SIZE = 3;

    /** Finds the bytes of a record. What the numbers mean is up to the format. */
    public interface Records {
        byte[] bytes(int from, int to);
    }

    record Rejection(int rowsBefore, RowException cause, byte[] record, int line) {}

    record Ambiguity(String problem, int line) {
        InputException asFailure(String name, long firstLine) {
            return new InputException(place(name, firstLine + line), problem);
        }
    }

    boolean isEmpty() {
        return rows.size() == 0 && rejections.isEmpty();
    }

    /** How many rows and bad records each of the first {@code count} lines or records gave. */
    public int[] countByLine(int count) {
        int[] counts = new int[count];
        for (int row = 0; row < rows.size(); row++) {
            counts[spans[row * SPAN_SIZE + 2]]++;
        }
        rejections.forEach(rejection -> counts[rejection.line]++);
        return counts;
    }

    /** The rows, given the number of the line that was counted as 0. */
    public Decoded placed(String name, long firstLine) {
        return placed(line -> place(name, firstLine + line), line -> firstLine + line, entry -> Portion.WHOLE);
    }

    /** The rows of whole records, given what to call each, as counted from 0, and their {@link #countByLine}. */
    public Decoded placed(IntFunction<String> places, int[] counts) {
        return placed(places, line -> 0, entry -> Portion.of(entry, counts));
    }

    private Decoded placed(IntFunction<String> places, IntToLongFunction lines, IntFunction<Portion> portions) {
        List<Decoded.BadRecord> bad = new ArrayList<>(rejections.size());
        for (Rejection rejection : rejections) {
            String message = places.apply(rejection.line) + ": " + rejection.cause.getMessage();
            bad.add(new Decoded.BadRecord(rejection.rowsBefore, rejection.cause.kind(), message, rejection.record));
        }
        return new Decoded(rows, List.copyOf(bad), new Decoded.Origins() {
            @Override
            public byte[] record(int row) {
                return records.bytes(spans[row * SPAN_SIZE], spans[row * SPAN_SIZE + 1]);
            }

            @Override
            public String place(int row) {
                return places.apply(spans[row * SPAN_SIZE + 2]);
            }

            @Override
            public long line(int row) {
                return lines.applyAsLong(spans[row * SPAN_SIZE + 2]);
            }

            @Override
            public Portion portion(int entry) {
                return portions.apply(entry);
            }
        });
    }

    private static String place(String name, long line) {
        return name + ":" + line;
    }
}
