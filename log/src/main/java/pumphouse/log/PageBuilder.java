package pumphouse.log;

import java.util.ArrayList;
import java.util.List;

/** Takes records until a page is full. */
public final class PageBuilder {
    private final int mostRecords;
    private final List<LogRecord> records = new ArrayList<>();
    private long bytesLeft;
    private boolean refused;
    private long leastBytesLeft = Long.MIN_VALUE;

    public PageBuilder(int mostRecords, long mostBytes) {
        this.mostRecords = mostRecords;
        bytesLeft = mostBytes;
    }

    /** One that is full at the end of the chunk that brings it to that many bytes. */
    static PageBuilder ofWholeChunks(long aboutBytes) {
        PageBuilder page = new PageBuilder(Integer.MAX_VALUE, Long.MAX_VALUE);
        page.leastBytesLeft = Long.MAX_VALUE - aboutBytes;
        return page;
    }

    boolean wantsAnotherChunk() {
        refused = bytesLeft <= leastBytesLeft;
        return !refused;
    }

    public boolean offer(LogRecord record) {
        bytesLeft -= record.data().length;
        refused = !records.isEmpty() && (records.size() >= mostRecords || bytesLeft < 0);
        return !refused && records.add(record);
    }

    /** {@code end} is the position up to which records were offered, unless one was refused. */
    public Page build(long end) {
        return new Page(records, refused ? records.get(records.size() - 1).position() : end, !refused);
    }
}
