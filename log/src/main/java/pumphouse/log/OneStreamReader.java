package pumphouse.log;

import java.util.List;

/** A {@link LogReader} of one stream, which also notices when retention overtakes it. */
final class OneStreamReader implements StreamReader {
    private final Log log;
    private final StreamInfo stream;
    private final LogReader reader;

    /** The stream had nothing unread up to this position, so retention removes nothing unread by passing it. */
    private volatile long quietThrough;

    private boolean passedGap;

    OneStreamReader(Log log, StreamInfo stream, long after) {
        this.log = log;
        this.stream = stream;
        reader = log.reader(List.of(stream), after);
    }

    @Override
    public Bookmark bookmark() {
        return Bookmark.of(reader.position());
    }

    @Override
    public boolean mayHaveMore() {
        long head = log.head().position();
        boolean more = reader.mayHaveMore();
        if (!more) {
            quietThrough = head;
        }
        return more;
    }

    @Override
    public List<LogRecord> next(Bookmark upTo, int mostRecords, long mostBytes) {
        long after = Math.max(reader.position(), quietThrough);
        List<LogRecord> records = reader.next(upTo.in(0), mostRecords, mostBytes);
        passedGap = after < log.stream(stream.name()).orElse(stream).trimmedThrough() && after < reader.position();
        return records;
    }

    @Override
    public boolean passedGap() {
        return passedGap;
    }
}
