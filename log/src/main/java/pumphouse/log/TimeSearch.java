package pumphouse.log;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds a time in one shard, by bisecting positions, since log time rises with them. */
record TimeSearch(Storage storage, long stream, int shard) {
    private record Found(long firstPosition, long lastPosition, long logTime) {}

    /** The position of the first record at or after {@code time}, or {@code limit} if none comes before that. */
    long firstPositionFrom(long time, long limit) {
        long answer = limit;
        long low = 0;
        long high = limit;
        // The oldest chunk is tried first, because most searches are for a time before it.
        for (long probe = 0; low < high; probe = (low + high) >>> 1) {
            Found chunk = chunkFrom(probe);
            if (chunk != null && chunk.logTime < time) {
                low = chunk.lastPosition + 1;
            } else {
                answer = chunk == null ? answer : Math.min(answer, chunk.firstPosition);
                high = probe;
            }
        }
        return answer;
    }

    /** The first chunk that ends at or after {@code position}. */
    private @Nullable Found chunkFrom(long position) {
        List<Found> found = new ArrayList<>();
        storage.scan(stream, Keys.chunk(shard, position), Keys.chunk(shard, Long.MAX_VALUE), (key, chunk) -> {
            found.add(new Found(Chunk.firstPositionOf(chunk), Keys.lastPositionOf(key), Chunk.logTimeOf(chunk)));
            return false;
        });
        return found.isEmpty() ? null : found.get(0);
    }
}
