package pumphouse.engine.spread;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import pumphouse.engine.operator.KeyedOperator;
import pumphouse.engine.operator.KeyedStage;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.SavedState;

/**
 * Runs one partition of a keyed operator.
 *
 * <p>The operator tells rows of equal time apart by ordinals, which on one machine count the rows of all partitions.
 * Here each task counts its own, and a {@link Ledger} turns the ordinal on a result back into the rank that it stands for.
 */
final class KeyedStation implements Station {
    /** A result's cause, its time, the bits above its ordinal, and its place among the results of one row. */
    static final int ADDED_WIDTH = Cause.WIDTH + 3;

    private static final long ORDINAL_MASK = (1L << KeyedOperator.ORDINAL_BITS) - 1;

    private final KeyedStage stage;
    private final KeyedOperator operator;
    private final boolean passing;
    private final Ledger ledger;

    /** {@code passing} is whether each result has the place of a row of the same step, so that no rank need be kept. */
    KeyedStation(KeyedStage stage, boolean passing, int width, int firstKeyGroup) {
        this.stage = stage;
        this.operator = stage.partitions().get(0);
        this.passing = passing;
        ledger = new Ledger(passing ? 0 : width - ADDED_WIDTH, firstKeyGroup);
    }

    @Override
    public Outcome process(List<RankedSlice> inputs, Timeline timeline) {
        RankedSlice input = inputs.get(0);
        long[] ordinals = ledger.enter(input.ranks(), input.size());
        KeyedStage.Share share = stage.processShare(input.slice(), ordinals);
        long[][] ranks = passing ? ranksOfInput(share, input, ordinals) : ranksOfResults(share, timeline);
        ledger.tidy(operator::freeze);
        Slice kept = share.kept();
        RankedRows output = new RankedRows(
                kept.rows(),
                kept.times(),
                kept.size() == share.stamped().size()
                        ? ranks
                        : Ranks.gather(ranks, requireNonNull(kept.labels()), kept.size()));
        return new Outcome(timeline.place(output.sorted(), kept.bounds()), ranks);
    }

    private static long[][] ranksOfInput(KeyedStage.Share share, RankedSlice input, long[] ordinals) {
        if (share.stamped().size() == input.size()) {
            return input.ranks();
        }
        int[] rows = new int[share.stamped().size()];
        Arrays.setAll(rows, row -> Arrays.binarySearch(ordinals, share.ordinals()[row]));
        return Ranks.gather(input.ranks(), rows, rows.length);
    }

    private long[][] ranksOfResults(KeyedStage.Share share, Timeline timeline) {
        Slice results = share.stamped();
        long[] precedence = new long[results.size()];
        long[] ordinals = new long[results.size()];
        for (int row = 0; row < ordinals.length; row++) {
            precedence[row] = share.ordinals()[row] >>> KeyedOperator.ORDINAL_BITS;
            ordinals[row] = share.ordinals()[row] & ORDINAL_MASK;
        }
        return Ranks.join(
                timeline.causesOf(results),
                new long[][] {results.times(), precedence},
                ledger.ranksOf(ordinals),
                Ranks.counting(results.size()));
    }

    @Override
    public long lastTimer() {
        return operator.lastTimer();
    }

    @Override
    public List<Frozen> freeze() {
        return ledger.freezeWith(operator.freeze());
    }

    @Override
    public void restore(List<SavedState> state) {
        operator.restore(state.get(0));
        ledger.restore(state.get(1));
    }
}
