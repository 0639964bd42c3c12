package pumphouse.connectors;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The shards that one of several parallel sources takes: those whose number leaves the remainder {@code index}.
 *
 * @param index from 0
 */
public record ShardShare(int index, int sources) {
    public static final ShardShare ALL = new ShardShare(0, 1);

    private static final Pattern FORM = Pattern.compile("([1-9]\\d{0,2})/([1-9]\\d{0,2})");

    static Optional<ShardShare> parse(String text) {
        return Optional.of(FORM.matcher(text))
                .filter(Matcher::matches)
                .map(parts -> new ShardShare(Integer.parseInt(parts.group(1)) - 1, Integer.parseInt(parts.group(2))))
                .filter(share -> share.index < share.sources);
    }

    public boolean takes(int shard) {
        return shard % sources == index;
    }

    /** A shard's number among those that are taken. */
    public int numberOf(int shard) {
        return shard / sources;
    }

    /** How many of that many shards are taken; at least one. */
    public int countAmong(int shards) {
        return Math.max(1, (shards - index + sources - 1) / sources);
    }
}
