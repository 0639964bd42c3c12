package pumphouse.log;

import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of a stream that takes a range of hash keys, both ends included.
 *
 * @param number from 0, in the order in which the stream's shards were made
 * @param parents none, one after a split, or two after a merge
 * @param opened a position before all its records, and after all those of its parents
 * @param closed after all its records; null while it is open
 */
public record Shard(
        int number,
        BigInteger firstHashKey,
        BigInteger lastHashKey,
        List<Integer> parents,
        Moment opened,
        @Nullable Moment closed) {
    /** One more than the greatest hash key. */
    public static final BigInteger HASH_KEYS = BigInteger.ONE.shiftLeft(128);

    public Shard {
        parents = List.copyOf(parents);
    }

    public boolean isOpen() {
        return closed == null;
    }

    Shard closedAt(Moment moment) {
        return new Shard(number, firstHashKey, lastHashKey, parents, opened, moment);
    }
}
