package pumphouse.log;

/**
 * Where a transaction's records went.
 *
 * @param firstPosition that of its first record; the others follow one by one
 * @param shards the shard of each record
 */
public record Receipt(long logTime, long firstPosition, int[] shards) {}
