package pumphouse.engine.spread;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import pumphouse.engine.Counts;
import pumphouse.engine.Part;
import pumphouse.engine.operator.Bounds;
import pumphouse.engine.state.KeyHashes;

/** Sorts what a task's step gave by the tasks that must have it, and sends each of them one parcel. */
final class Outbox {
    private final Cut cut;
    private final Seat seat;
    private final SortedMap<Integer, List<List<Parcel.Piece>>> pieces = new TreeMap<>(Comparator.reverseOrder());
    private final Map<Integer, Long> boundsTold = new HashMap<>();

    Outbox(Cut cut, Seat seat) {
        this.cut = cut;
        this.seat = seat;
        for (int stage : cut.receiversOf(seat.stage())) {
            pieces.put(
                    stage,
                    Stream.<List<Parcel.Piece>>generate(ArrayList::new)
                            .limit(seat.tasksOf(stage))
                            .toList());
        }
    }

    /** Shares sorted rows among the tasks of the link's stage. */
    void add(Cut.Link link, RankedRows rows) {
        if (seat.tasks() == 1 || link.route().equals(Route.ONE)) {
            add(link.stage(), 0, link.channel(), rows);
            return;
        }
        IntArrayList[] shares = new IntArrayList[seat.tasks()];
        Arrays.setAll(shares, task -> new IntArrayList());
        int[] keyGroups = link.route().keyGroupsOf(link.schema(), rows);
        for (int row = 0; row < keyGroups.length; row++) {
            shares[KeyHashes.partitionOf(keyGroups[row], shares.length)].add(row);
        }
        for (int task = 0; task < shares.length; task++) {
            IntArrayList share = shares[task];
            add(
                    link.stage(),
                    task,
                    link.channel(),
                    share.size() == rows.size() ? rows : rows.gather(share.buffer, share.size()));
        }
    }

    void add(int stage, int task, int channel, RankedRows rows) {
        if (rows.size() > 0) {
            requireNonNull(pieces.get(stage)).get(task).add(new Parcel.Piece(channel, rows));
        }
    }

    /** Tells every task of {@code stages} how a channel's bound has changed. Only one task may do so for a channel. */
    void addBounds(List<Integer> stages, int channel, Timeline timeline, Bounds bounds) {
        RankedRows changes = timeline.changesOf(bounds, boundsTold.getOrDefault(channel, Bounds.NONE));
        boundsTold.put(channel, bounds.last());
        for (int stage : stages) {
            for (int task = 0; task < seat.tasks(); task++) {
                add(stage, task, Parcel.boundsOf(channel), changes);
            }
        }
    }

    void send(Cause frontier) {
        send(frontier, Cause.BEFORE_ALL, false);
    }

    /** The clock gets its parcel last. It may wait for the others, which must then have had theirs. */
    void send(Cause frontier, Cause floor, boolean asksTimers) {
        Map<Part, Counts> counts = cut.graph().takeCounts();
        pieces.forEach((stage, ofTasks) -> {
            for (int task = 0; task < ofTasks.size(); task++) {
                Map<Part, Counts> told = stage == cut.outputStage() && task == 0 ? counts : Map.of();
                Parcel parcel =
                        new Parcel(seat.stage(), seat.task(), frontier, floor, asksTimers, told, ofTasks.get(task));
                seat.post().send(stage, task, parcel.toBytes());
                ofTasks.get(task).clear();
            }
        });
    }
}
