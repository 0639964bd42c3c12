package pumphouse.engine.spread;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.KeyHashes;
import pumphouse.engine.state.SavedState;
import pumphouse.engine.state.StateOutput;
import pumphouse.engine.state.StateSink;

/**
 * Gives the rows of one keyed operator their ordinals, and remembers the rank of each for as long as the operator may
 * stamp that ordinal on a result.
 *
 * <p>An ordinal is a count followed by the task's first key group. Whoever comes to own that key group goes on from the
 * same count or a higher one, so ordinals stay distinct, and rise within each key, however often state is rescaled.
 */
final class Ledger {
    /** The ledger is tidied when it has this many entries more than twice those that were last found in use. */
    private static final int SLACK = 1 << 16;

    private final int width;
    private final int firstKeyGroup;
    private long count;

    /** The ordinals, rising, and then the columns of their ranks. They are only added to, so a copy may share them. */
    private List<LongArrayList> columns;

    private int inUse;

    /** With a {@code width} of 0 it remembers nothing. */
    Ledger(int width, int firstKeyGroup) {
        this.width = width;
        this.firstKeyGroup = firstKeyGroup;
        columns = emptyColumns();
    }

    long[] enter(long[][] ranks, int size) {
        long[] ordinals = new long[size];
        for (int row = 0; row < size; row++) {
            ordinals[row] = count++ * KeyHashes.KEY_GROUPS + firstKeyGroup;
        }
        if (width > 0) {
            append(Ranks.join(new long[][] {ordinals}, ranks), size);
        }
        return ordinals;
    }

    long[][] ranksOf(long[] ordinals) {
        long[][] entries = entries();
        int[] found = new int[ordinals.length];
        Arrays.setAll(found, index -> find(ordinals[index]));
        return Ranks.gather(Arrays.copyOfRange(entries, 1, entries.length), found, found.length);
    }

    /** Now and then, forgets the ordinals that the operator's state no longer has. */
    void tidy(Supplier<Frozen> operator) {
        if (size() <= 2L * inUse + SLACK) {
            return;
        }
        long[][] entries = entries();
        BitSet used = new BitSet();
        operator.get().write(new StateSink() {
            @Override
            public void entry(int keyGroup, long order, Consumer<StateOutput> content) {
                int entry = Arrays.binarySearch(entries[0], 0, size(), order);
                if (entry >= 0) {
                    used.set(entry);
                }
            }
        });
        inUse = used.cardinality();
        columns = emptyColumns();
        append(Ranks.gather(entries, used.stream().toArray(), inUse), inUse);
    }

    /**
     * The operator's state, and then the ranks that it needs, each under the key group that needs it. They must be
     * written in that order.
     */
    List<Frozen> freezeWith(Frozen operator) {
        long[][] entries = entries();
        int size = size();
        IntArrayList used = new IntArrayList();
        IntArrayList keyGroups = new IntArrayList();
        Frozen watched = sink -> operator.write(new StateSink() {
            @Override
            public StateOutput shared() {
                return sink.shared();
            }

            @Override
            public void entry(int keyGroup, long order, Consumer<StateOutput> content) {
                sink.entry(keyGroup, order, content);
                int entry = Arrays.binarySearch(entries[0], 0, size, order);
                if (entry >= 0) {
                    used.add(entry);
                    keyGroups.add(keyGroup);
                }
            }
        });
        Frozen ranks = sink -> {
            for (int index = 0; index < used.size(); index++) {
                int entry = used.get(index);
                sink.entry(keyGroups.get(index), entries[0][entry], output -> {
                    for (int column = 1; column < entries.length; column++) {
                        output.writeLong(entries[column][entry]);
                    }
                });
            }
        };
        return List.of(watched, Frozen.ofShared(count).and(ranks));
    }

    void restore(SavedState state) {
        while (state.shared().hasMore()) {
            count = Math.max(count, state.shared().readLong());
        }
        state.forEachEntry((ordinal, input) -> {
            columns.get(0).add(ordinal);
            columns.stream().skip(1).forEach(column -> column.add(input.readLong()));
        });
        inUse = size();
    }

    int size() {
        return columns.get(0).size();
    }

    private long[][] entries() {
        return columns.stream().map(column -> column.buffer).toArray(long[][]::new);
    }

    private void append(long[][] entries, int size) {
        for (int column = 0; column < entries.length; column++) {
            columns.get(column).add(entries[column], 0, size);
        }
    }

    private List<LongArrayList> emptyColumns() {
        return Stream.generate(LongArrayList::new).limit(width + 1).toList();
    }

    private int find(long ordinal) {
        int found = Arrays.binarySearch(columns.get(0).buffer, 0, size(), ordinal);
        if (found < 0) {
            throw new IllegalStateException("an operator holds the ordinal " + ordinal + ", which has been forgotten");
        }
        return found;
    }
}
