package pumphouse.runtime.arrival;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.Step;

/**
 * Merges feeds into steps, by log time and then by the order of the sources.
 *
 * <p>A step ends only where some feed's block does, so sources whose times interleave still make large steps.
 */
public final class FeedMerge {
    private final List<Cursor> cursors = new ArrayList<>();

    /** Takes the feed of each source; the map's order breaks ties. */
    public FeedMerge(Map<String, Feed> feeds) throws IOException {
        for (Map.Entry<String, Feed> feed : feeds.entrySet()) {
            Block first = feed.getValue().next();
            if (first != null) {
                cursors.add(new Cursor(feed.getKey(), feed.getValue(), first));
            }
        }
    }

    /** The next step; null once every feed has ended. */
    public @Nullable Step next() throws IOException {
        for (Iterator<Cursor> each = cursors.iterator(); each.hasNext(); ) {
            if (!each.next().refill()) {
                each.remove();
            }
        }
        if (cursors.size() == 1 && cursors.get(0).next == 0) {
            Cursor only = cursors.get(0);
            only.next = only.end;
            return only.block.toStep(only.source);
        }
        return cursors.isEmpty() ? null : interleave(cursors.toArray(Cursor[]::new));
    }

    private static Step interleave(Cursor[] feeds) {
        int capacity = 0;
        for (Cursor feed : feeds) {
            feed.beginStep();
            capacity += feed.end - feed.next;
        }
        long[] logTimes = new long[capacity];
        int size = 0;
        Cursor earliest;
        do {
            earliest = feeds[0];
            for (int index = 1; index < feeds.length; index++) {
                if (feeds[index].time < earliest.time) {
                    earliest = feeds[index];
                }
            }
            logTimes[size] = earliest.time;
        } while (earliest.take(size++));

        List<Step.Arrivals> arrivals = new ArrayList<>();
        for (Cursor feed : feeds) {
            if (feed.next > feed.first) {
                arrivals.add(feed.block.arrivals(feed.source, feed.first, feed.next - feed.first, feed.positions));
            }
        }
        return new Step(size, logTimes, arrivals);
    }

    /** A feed, its current block, and the part of that block which the current step has taken. */
    private static final class Cursor {
        final String source;
        final Feed feed;
        Block block;
        int first;
        int next;
        int end;
        int[] positions = {};
        long[] times = {};
        long time;

        Cursor(String source, Feed feed, Block block) {
            this.source = source;
            this.feed = feed;
            this.block = block;
            end = block.size();
        }

        boolean refill() throws IOException {
            if (next < end) {
                return true;
            }
            Block following = feed.next();
            if (following == null) {
                return false;
            }
            block = following;
            next = 0;
            end = following.size();
            return true;
        }

        void beginStep() {
            first = next;
            positions = new int[end - next];
            times = block.logTimes();
            time = times[next];
        }

        /** Gives the next record its position in the step. Returns whether the block has more. */
        boolean take(int position) {
            positions[next++ - first] = position;
            if (next == end) {
                return false;
            }
            time = times[next];
            return true;
        }
    }
}
