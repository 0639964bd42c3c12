package pumphouse.log.kafka;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import pumphouse.log.Bookmark;
import pumphouse.log.LogRecord;
import pumphouse.log.Page;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamReader;

/** Reads a stream's shards in turn. Kafka has no order across them. */
final class KafkaReader implements StreamReader {
    private final KafkaLog log;
    private final StreamInfo stream;
    private final int shards;
    private volatile Bookmark bookmark;
    private int turn;
    private long trimsSeen;
    private boolean passedGap;

    KafkaReader(KafkaLog log, StreamInfo stream, Bookmark after) {
        this.log = log;
        this.stream = stream;
        shards = stream.shards().size();
        bookmark = new Bookmark(IntStream.range(0, shards).mapToObj(after::in).toList());
    }

    @Override
    public Bookmark bookmark() {
        return bookmark;
    }

    @Override
    public boolean mayHaveMore() {
        Bookmark place = bookmark;
        return IntStream.range(0, shards).anyMatch(shard -> log.mayHaveAfter(stream, shard, place.in(shard)));
    }

    @Override
    public List<LogRecord> next(Bookmark upTo, int mostRecords, long mostBytes) {
        Bookmark end = log.end(stream);
        long trims = log.stream(stream.name()).orElse(stream).trimmedThrough();
        passedGap = trims != trimsSeen && !bookmark.hasReached(log.start(stream));
        trimsSeen = trims;
        List<Long> positions = new ArrayList<>(bookmark.positions());
        List<LogRecord> records = new ArrayList<>();
        long bytes = 0;
        for (int tried = 0; tried < shards && records.size() < mostRecords && bytes < mostBytes; tried++) {
            int shard = turn;
            turn = (turn + 1) % shards;
            Page page = log.read(
                    stream,
                    shard,
                    positions.get(shard),
                    Math.min(end.in(shard), upTo.in(shard)),
                    mostRecords - records.size(),
                    mostBytes - bytes);
            records.addAll(page.records());
            bytes += page.records().stream()
                    .mapToLong(record -> record.data().length)
                    .sum();
            positions.set(shard, page.through());
        }
        bookmark = new Bookmark(positions);
        return records;
    }

    @Override
    public boolean passedGap() {
        return passedGap;
    }
}
