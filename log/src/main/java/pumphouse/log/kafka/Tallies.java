package pumphouse.log.kafka;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import pumphouse.log.Bookmark;
import pumphouse.log.Page;
import pumphouse.log.StreamInfo;
import pumphouse.log.Tally;

/**
 * Counts a stream's records from one question to the next. Heartbeats and transactions use up positions too, so a quiet
 * stream's are read, and counted exactly. Beyond a page, positions are counted, of which few then hold no record.
 */
final class Tallies {
    private static final int PAGE_RECORDS = 500;
    private static final long PAGE_BYTES = 256 << 10;

    private final KafkaLog log;
    private final Map<Long, Tally> last = new ConcurrentHashMap<>();

    Tallies(KafkaLog log) {
        this.log = log;
    }

    Tally of(StreamInfo stream) {
        return last.compute(stream.id(), (id, before) -> {
            Bookmark end = log.end(stream);
            long records = before == null ? 0 : before.records();
            for (int shard = 0; before != null && shard < stream.shards().size(); shard++) {
                Page page = log.read(stream, shard, before.end().in(shard), end.in(shard), PAGE_RECORDS, PAGE_BYTES);
                records += page.records().size() + end.in(shard) - page.through();
            }
            return new Tally(end, records);
        });
    }
}
