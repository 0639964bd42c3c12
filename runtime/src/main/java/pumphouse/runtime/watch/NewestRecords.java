package pumphouse.runtime.watch;

import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import pumphouse.log.Bookmark;
import pumphouse.log.LogRecord;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamLog;
import pumphouse.log.StreamReader;
import pumphouse.log.Tally;
import pumphouse.rows.BatchBuilder;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;

/**
 * The last records of a durable stream, oldest first. Finding them reads a small multiple of their number, however long the
 * stream is.
 *
 * @param skipped the records since the tally that was asked with that are not here
 * @param reached what to ask with next
 */
public record NewestRecords(List<LogRecord> records, long skipped, Tally reached) {
    private static final Schema COLUMNS =
            Schema.of(new Field("partition_key", SqlType.VARCHAR), new Field("data", SqlType.VARCHAR));
    private static final long PAGE_BYTES = 2 << 20;

    /**
     * A log is read forwards only, so this looks for a distance from the end at which there are enough records but not too
     * many: by doubling, and then by halving.
     *
     * @param since null for the last of all
     */
    public static NewestRecords of(StreamLog log, StreamInfo stream, @Nullable Tally since, int most, long mostBytes) {
        Tally reached = log.tally(stream);
        Bookmark end = reached.end();
        Bookmark floor = since == null ? Bookmark.START : since.end();
        List<LogRecord> found = List.of();
        long tooNear = 0;
        long tooFar = Long.MAX_VALUE;
        for (long distance = most; tooNear < distance; ) {
            Bookmark from = before(end, distance, floor);
            StreamReader reader = log.reader(stream, from);
            List<LogRecord> read = reader.next(end, 2 * most, mostBytes);
            if (!read.isEmpty() && !reader.next(end, 1, 1).isEmpty()) {
                tooFar = distance;
            } else {
                found = read;
                tooNear = distance;
                if (found.size() >= most || floor.hasReached(from)) {
                    break;
                }
            }
            distance = tooFar == Long.MAX_VALUE ? 2 * distance : (tooNear + tooFar) / 2;
        }
        List<LogRecord> newest = found.stream()
                .sorted(Comparator.comparingLong(LogRecord::logTime))
                .skip(Math.max(0, found.size() - most))
                .toList();
        return new NewestRecords(
                newest, since == null ? 0 : Math.max(0, reached.records() - since.records() - newest.size()), reached);
    }

    /**
     * The records as rows of text.
     *
     * @param identity begins each cursor, and must differ once tallies are no longer comparable
     */
    public static RowPage page(StreamLog log, StreamInfo stream, String identity, @Nullable String cursor, int most) {
        String start = identity + "-" + stream.id() + "-";
        Matcher parts =
                Pattern.compile(Pattern.quote(start) + "(\\d{1,18})-(.*)").matcher(String.valueOf(cursor));
        Tally since = parts.matches()
                ? Bookmark.parse(parts.group(2))
                        .map(end -> new Tally(end, Long.parseLong(parts.group(1))))
                        .orElse(null)
                : null;
        NewestRecords newest = of(log, stream, since, most, PAGE_BYTES);
        BatchBuilder rows = new BatchBuilder(COLUMNS, most);
        newest.records.forEach(record ->
                rows.add(record.partitionKey(), RowPage.shortened(new String(record.data(), StandardCharsets.UTF_8))));
        return new RowPage(
                COLUMNS,
                rows.build(),
                newest.records.stream().mapToLong(LogRecord::logTime).toArray(),
                newest.skipped,
                start + newest.reached.records() + "-" + newest.reached.end());
    }

    private static Bookmark before(Bookmark end, long distance, Bookmark floor) {
        return new Bookmark(IntStream.range(0, end.positions().size())
                .mapToObj(shard -> Math.max(floor.in(shard), end.in(shard) - distance))
                .toList());
    }
}
