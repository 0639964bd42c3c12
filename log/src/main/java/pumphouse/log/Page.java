package pumphouse.log;

import java.util.List;

/**
 * Some consecutive records of one shard.
 *
 * @param through the position to read after next: the shard has no record up to it that was not in this page or before
 * @param caughtUp whether the shard had no further record
 */
public record Page(List<LogRecord> records, long through, boolean caughtUp) {}
