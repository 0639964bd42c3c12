package pumphouse.log;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A place in one stream: for each shard, the position after which the next record comes.
 *
 * @param positions one that holds for every shard, or else one for each shard, by number
 */
public record Bookmark(List<Long> positions) {
    /** Before every record. */
    public static final Bookmark START = of(0);

    /** After every record, even those that are yet to come. */
    public static final Bookmark END = of(Long.MAX_VALUE);

    public Bookmark {
        positions = List.copyOf(positions);
    }

    public static Bookmark of(long position) {
        return new Bookmark(List.of(position));
    }

    /** Empty if {@link #toString} cannot have given {@code text}. */
    public static Optional<Bookmark> parse(String text) {
        List<String> parts = Arrays.asList(text.split("\\.", -1));
        return parts.stream().allMatch(part -> part.matches("\\d{1,18}"))
                ? Optional.of(new Bookmark(parts.stream().map(Long::valueOf).toList()))
                : Optional.empty();
    }

    public long in(int shard) {
        return positions.size() == 1 ? positions.get(0) : shard < positions.size() ? positions.get(shard) : 0;
    }

    /** Where a reader that gave this bookmark is, once it has returned {@code record} too. */
    public Bookmark after(LogRecord record) {
        List<Long> moved = new ArrayList<>(positions);
        moved.set(moved.size() == 1 ? 0 : record.shard(), record.position());
        return new Bookmark(moved);
    }

    /** Whether it is at or past {@code other} in every shard. */
    public boolean hasReached(Bookmark other) {
        return IntStream.range(0, Math.max(positions.size(), other.positions.size()))
                .allMatch(shard -> in(shard) >= other.in(shard));
    }

    /** The positions, with dots between them. */
    @Override
    public String toString() {
        return positions.stream().map(String::valueOf).collect(Collectors.joining("."));
    }
}
