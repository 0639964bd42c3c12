package pumphouse.runtime.server;

import pumphouse.log.StreamInfo;

/**
 * Where a {@link Dispatch} finds its rows. It lasts through redeploys for as long as the sink keeps its name, so a backlog
 * follows the sink to a corrected destination.
 *
 * @param id names its cursor
 * @param stream a hidden one of its own; for raw records, the one that its source reads
 * @param startAfter it takes what arises from the input after this position
 */
public record StoredSink(String id, String stream, long startAfter) {
    /** Starts the name of every stream of a sink's own. */
    static final String STREAMS = StreamInfo.HIDDEN + "sink/";

    public boolean isRaw() {
        return !stream.startsWith(STREAMS);
    }
}
