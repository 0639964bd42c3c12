package pumphouse.api.streams;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The start of a listing, and whether it goes on. */
public record Slice<T>(List<T> items, boolean hasMore) {
    public static <T> Slice<T> of(Stream<T> listing, int limit) {
        List<T> found = listing.limit(limit + 1L).toList();
        return found.size() > limit ? new Slice<>(found.subList(0, limit), true) : new Slice<>(found, false);
    }

    public <R> List<R> map(Function<T, R> function) {
        return items.stream().map(function).toList();
    }

    /** The token that {@code after} makes of the last item, or null at the listing's end. */
    public @Nullable String nextToken(Function<T, String> after) {
        return hasMore ? after.apply(items.get(items.size() - 1)) : null;
    }
}
