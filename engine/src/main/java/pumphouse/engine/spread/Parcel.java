package pumphouse.engine.spread;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import pumphouse.engine.Counts;
import pumphouse.engine.Part;
import pumphouse.engine.state.StateInput;
import pumphouse.engine.state.StateOutput;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.rows.ObjectColumn;
import pumphouse.rows.WordColumn;

/**
 * What one task sends another after a step.
 *
 * @param frontier the sender has now sent everything up to and with this cause
 * @param floor from the clock: rows up to this cause were dealt with before the restore, and are only being read again
 * @param asksTimers from the clock: it waits to hear what timers are set at its frontier
 * @param counts what the sender has done since its last parcel; only for the first task of the output
 */
record Parcel(
        int stage,
        int task,
        Cause frontier,
        Cause floor,
        boolean asksTimers,
        Map<Part, Counts> counts,
        List<Piece> pieces) {
    private static final int WORDS = 0;
    private static final int WORDS_WITH_NULLS = 1;
    private static final int OBJECTS = 2;

    /** Rows in the order of their ranks. */
    record Piece(int channel, RankedRows rows) {}

    /** The channel that carries the changes of another's bound. */
    static int boundsOf(int channel) {
        return ~channel;
    }

    static Parcel read(byte[] bytes) {
        StateInput input = new StateInput(bytes, 0, bytes.length);
        Parcel parcel = new Parcel(
                input.readInt(),
                input.readInt(),
                Cause.read(input),
                Cause.read(input),
                input.readBoolean(),
                readCounts(input),
                new ArrayList<>());
        while (input.hasMore()) {
            parcel.pieces.add(new Piece(input.readInt(), readRows(input)));
        }
        return parcel;
    }

    byte[] toBytes() {
        StateOutput output = new StateOutput();
        output.writeLong(stage);
        output.writeLong(task);
        frontier.write(output);
        floor.write(output);
        output.writeBoolean(asksTimers);
        writeCounts(counts, output);
        for (Piece piece : pieces) {
            output.writeLong(piece.channel);
            writeRows(piece.rows, output);
        }
        return output.toBytes();
    }

    static void writeCounts(Map<Part, Counts> counts, StateOutput output) {
        output.writeLong(counts.size());
        counts.forEach((part, done) -> {
            output.writeValue(part.stream());
            output.writeValue(part.pump());
            LongStream.of(done.rowsIn(), done.rowsOut(), done.errors(), done.late())
                    .forEach(output::writeLong);
        });
    }

    static Map<Part, Counts> readCounts(StateInput input) {
        Map<Part, Counts> counts = new LinkedHashMap<>();
        for (int left = input.readInt(); left > 0; left--) {
            counts.put(
                    new Part(String.valueOf(input.readValue()), String.valueOf(input.readValue())),
                    new Counts(input.readLong(), input.readLong(), input.readLong(), input.readLong()));
        }
        return counts;
    }

    private static void writeRows(RankedRows rows, StateOutput output) {
        int size = rows.size();
        output.writeLong(size);
        output.writeLong(rows.rows().width());
        rows.rows().columns().forEach(column -> writeColumn(column, size, output));
        writeWords(rows.times(), size, output);
        output.writeLong(rows.ranks().length);
        for (long[] column : rows.ranks()) {
            writeWords(column, size, output);
        }
    }

    private static RankedRows readRows(StateInput input) {
        int size = input.readInt();
        List<Column> columns = new ArrayList<>();
        for (int left = input.readInt(); left > 0; left--) {
            columns.add(readColumn(size, input));
        }
        long[] times = readWords(size, input);
        long[][] ranks = new long[input.readInt()][];
        Arrays.setAll(ranks, column -> readWords(size, input));
        return new RankedRows(new Batch(size, columns), times, ranks);
    }

    private static void writeColumn(Column column, int size, StateOutput output) {
        if (column instanceof WordColumn words) {
            boolean withNulls = Arrays.mismatch(words.nulls(), 0, size, new boolean[size], 0, size) >= 0;
            output.writeLong(withNulls ? WORDS_WITH_NULLS : WORDS);
            writeWords(words.values(), size, output);
            for (int row = 0; withNulls && row < size; row++) {
                output.writeBoolean(words.isNull(row));
            }
        } else {
            output.writeLong(OBJECTS);
            for (int row = 0; row < size; row++) {
                output.writeValue(column.get(row));
            }
        }
    }

    private static Column readColumn(int size, StateInput input) {
        int kind = input.readInt();
        if (kind == OBJECTS) {
            Column objects = new ObjectColumn(size);
            for (int row = 0; row < size; row++) {
                objects.set(row, input.readValue());
            }
            return objects;
        }
        WordColumn words = new WordColumn(readWords(size, input));
        for (int row = 0; kind == WORDS_WITH_NULLS && row < size; row++) {
            words.nulls()[row] = input.readBoolean();
        }
        return words;
    }

    /** Each word is written as its difference from the last, which for times and ranks is mostly one byte. */
    private static void writeWords(long[] words, int size, StateOutput output) {
        long last = 0;
        for (int row = 0; row < size; row++) {
            output.writeLong(words[row] - last);
            last = words[row];
        }
    }

    private static long[] readWords(int size, StateInput input) {
        long[] words = new long[size];
        long last = 0;
        for (int row = 0; row < size; row++) {
            last += input.readLong();
            words[row] = last;
        }
        return words;
    }
}
