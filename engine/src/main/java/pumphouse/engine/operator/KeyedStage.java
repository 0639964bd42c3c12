package pumphouse.engine.operator;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import java.util.List;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.KeyHashes;
import pumphouse.engine.state.SavedState;
import pumphouse.rows.Schema;

/**
 * Runs a keyed operator as any number of partitions, each of which owns a range of key groups.
 *
 * <p>It numbers the input rows. Partitions stamp their output with those numbers, so that merging gives the order that
 * a single partition would have.
 */
public final class KeyedStage implements Operator {
    private final Schema keySchema;
    private final List<Integer> keys;
    private final Schema output;
    private final List<KeyedOperator> partitions;
    private final Rejections rejections;
    private long nextOrdinal;

    /**
     * What one partition emitted.
     *
     * @param stamped every row, failed or not
     * @param ordinals the stamp of each of those
     * @param kept those that did not fail, labelled with their index in {@code stamped}
     */
    public record Share(Slice stamped, long[] ordinals, Slice kept) {}

    public KeyedStage(
            Schema input, List<Integer> keys, Schema output, List<KeyedOperator> partitions, Rejections rejections) {
        this.keySchema = input.select(keys);
        this.keys = keys;
        this.output = output;
        this.partitions = partitions;
        this.rejections = rejections;
    }

    public List<KeyedOperator> partitions() {
        return partitions;
    }

    /** Empty if it cannot be divided. */
    public List<Integer> keys() {
        return keys;
    }

    /** Runs the first partition alone, for a runner that keeps the others elsewhere and numbers the rows itself. */
    public Share processShare(Slice input, long[] ordinals) {
        KeyedOutput emitted = new KeyedOutput();
        partitions.get(0).process(new KeyedOperator.Input(input, ordinals, latestTimeOf(input)), emitted);
        Slice stamped = emitted.all(output, input.bounds()).labelled();
        return new Share(stamped, emitted.ordinals(), emitted.settle(stamped, false, rejections));
    }

    private static long latestTimeOf(Slice input) {
        return input.size() == 0 ? Bounds.NONE : input.times()[input.size() - 1];
    }

    @Override
    public Slice process(List<Slice> inputs) {
        Slice input = inputs.get(0);
        long latestTime = latestTimeOf(input);
        KeyedOutput emitted = new KeyedOutput();
        if (partitions.size() == 1) {
            long[] ordinals = new long[input.size()];
            for (int row = 0; row < ordinals.length; row++) {
                ordinals[row] = nextOrdinal + row;
            }
            partitions.get(0).process(new KeyedOperator.Input(input, ordinals, latestTime), emitted);
        } else {
            processPartitions(input, latestTime, emitted);
        }
        nextOrdinal += input.size();
        return emitted.settle(emitted.all(output, input.bounds()), partitions.size() > 1, rejections);
    }

    private void processPartitions(Slice input, long latestTime, KeyedOutput emitted) {
        long[] hashes = KeyHashes.of(keySchema, input.rows().select(keys));
        for (int partition = 0; partition < partitions.size(); partition++) {
            IntArrayList rows = new IntArrayList();
            LongArrayList ordinals = new LongArrayList();
            for (int row = 0; row < hashes.length; row++) {
                if (KeyHashes.partitionOf(KeyHashes.keyGroupOf(hashes[row]), partitions.size()) == partition) {
                    rows.add(row);
                    ordinals.add(nextOrdinal + row);
                }
            }
            Slice share = input.gather(rows.buffer, rows.size());
            partitions.get(partition).process(new KeyedOperator.Input(share, ordinals.buffer, latestTime), emitted);
        }
    }

    @Override
    public long lastTimer() {
        return partitions.stream().mapToLong(KeyedOperator::lastTimer).max().orElseThrow();
    }

    @Override
    public long bytes() {
        return partitions.stream().mapToLong(KeyedOperator::bytes).sum();
    }

    @Override
    public Frozen freeze() {
        return partitions.stream().map(KeyedOperator::freeze).reduce(Frozen.ofShared(nextOrdinal), Frozen::and);
    }

    @Override
    public void restore(SavedState state) {
        nextOrdinal = state.shared().readLong();
        for (int partition = 0; partition < partitions.size(); partition++) {
            partitions.get(partition).restore(state.partition(partition, partitions.size()));
        }
    }
}
