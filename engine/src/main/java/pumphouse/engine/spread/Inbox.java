package pumphouse.engine.spread;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Keeps a task's rows until every sender has come as far, and then gives them out in the order of their ranks. */
final class Inbox {
    private final Map<Integer, Cause[]> frontiers = new HashMap<>();
    private final Map<Integer, List<RankedRows>> waiting = new HashMap<>();
    private Cause floor;
    private Cause reached;

    /** Rows up to {@code floor} are dropped, as are those up to the floor that the clock tells of. */
    Inbox(Cut cut, Seat seat, Cause floor) {
        this.floor = floor;
        reached = floor;
        for (int sender : cut.sendersOf(seat.stage())) {
            Cause[] ofTasks = new Cause[seat.tasksOf(sender)];
            Arrays.fill(ofTasks, Cause.BEFORE_ALL);
            frontiers.put(sender, ofTasks);
        }
    }

    void add(Parcel parcel) {
        requireNonNull(frontiers.get(parcel.stage()))[parcel.task()] = parcel.frontier();
        if (parcel.stage() == Cut.CLOCK) {
            floor = parcel.floor();
        }
        for (Parcel.Piece piece : parcel.pieces()) {
            waiting.computeIfAbsent(piece.channel(), channel -> new ArrayList<>())
                    .add(piece.rows());
        }
    }

    /** Moves on to the least of the senders' frontiers. Returns whether that is further. */
    boolean advance() {
        Cause least = frontiers.values().stream()
                .flatMap(Stream::of)
                .min(Comparator.naturalOrder())
                .orElseThrow();
        boolean further = least.isAfter(reached);
        if (further) {
            reached = least;
        }
        return further;
    }

    Cause reached() {
        return reached;
    }

    Cause floor() {
        return floor;
    }

    /** A channel's rows as far as {@link #reached}; empty if there are none. */
    Optional<RankedRows> take(int channel) {
        List<RankedRows> due = new ArrayList<>();
        List<RankedRows> later = new ArrayList<>();
        for (RankedRows piece : waiting.getOrDefault(channel, List.of())) {
            // Bounds are told anew after a restore, at a cause that is not past the floor.
            int from = channel < 0 ? 0 : piece.countThrough(floor);
            int to = Math.max(from, piece.countThrough(reached));
            if (from < to) {
                due.add(piece.range(from, to));
            }
            if (to < piece.size()) {
                later.add(piece.range(to, piece.size()));
            }
        }
        waiting.put(channel, later);
        return due.isEmpty() ? Optional.empty() : Optional.of(RankedRows.merge(due));
    }
}
