package pumphouse.flink.source;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.spread.Cause;
import pumphouse.flink.job.LaneState;

/**
 * Deals out the lanes, once, and tells each reader that asks how far the slowest has come.
 *
 * <p>Flink takes its snapshot before those of the readers, and holds back its later answers until they have taken theirs.
 * So an answer that a reader's snapshot relies on is covered by every other reader's snapshot too.
 */
public final class Dealer implements SplitEnumerator<LaneSplit, Dealer.State> {
    private final SplitEnumeratorContext<LaneSplit> context;
    private final Set<String> known;
    private final List<LaneSplit> undealt;
    private final Cause[] frontiers;

    /** {@code known} names every lane that has been dealt or is to be. Flink keeps those that have with their readers. */
    public record State(Set<String> known, List<LaneSplit> undealt) {}

    /** Those of {@code lanes} that {@code state} does not know are new. */
    Dealer(SplitEnumeratorContext<LaneSplit> context, List<LaneState> lanes, State state) {
        this.context = context;
        known = lanes.stream().map(LaneState::lane).collect(Collectors.toSet());
        undealt = new ArrayList<>(state.undealt);
        lanes.stream()
                .filter(lane -> !state.known.contains(lane.lane()))
                .forEach(lane -> undealt.add(new LaneSplit(lane)));
        frontiers = new Cause[context.currentParallelism()];
        Arrays.fill(frontiers, Cause.BEFORE_ALL);
    }

    @Override
    public void start() {}

    @Override
    public void addReader(int reader) {
        // Readers fail and start again together, so none has come anywhere until all are back.
        Arrays.fill(frontiers, Cause.BEFORE_ALL);
        if (context.registeredReaders().size() < frontiers.length) {
            return;
        }
        for (int index = 0; index < undealt.size(); index++) {
            context.assignSplit(undealt.get(index), index % frontiers.length);
        }
        undealt.clear();
        IntStream.range(0, frontiers.length).forEach(context::signalNoMoreSplits);
    }

    @Override
    public void addSplitsBack(List<LaneSplit> splits, int reader) {
        undealt.addAll(splits);
    }

    @Override
    public void handleSplitRequest(int reader, @Nullable String host) {}

    @Override
    public void handleSourceEvent(int reader, SourceEvent event) {
        frontiers[reader] = ((Reached) event).frontier();
        context.sendEventToSourceReader(reader, new Reached(Collections.min(Arrays.asList(frontiers))));
    }

    @Override
    public State snapshotState(long checkpoint) {
        return new State(Set.copyOf(known), List.copyOf(undealt));
    }

    @Override
    public void close() {}
}
