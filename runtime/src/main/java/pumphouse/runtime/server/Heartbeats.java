package pumphouse.runtime.server;

import java.time.Duration;
import java.util.List;
import pumphouse.log.Log;
import pumphouse.log.LogRecord;
import pumphouse.log.Moment;
import pumphouse.log.NewRecord;
import pumphouse.log.Receipt;
import pumphouse.log.StreamInfo;
import pumphouse.log.Transaction;
import pumphouse.log.Writes;

/**
 * Puts the passing of time in the log, where a replay finds it again.
 *
 * <p>A heartbeat is logged at every tick while something waits for time, and each second while records arrive, so that
 * an application which reads them later can tell an idle shard. A quiet server logs none. An outage is logged when the
 * server starts, and whenever ticks have failed or stood still, as on a laptop that slept.
 */
final class Heartbeats {
    static final Duration TICK = Duration.ofMillis(100);

    private static final long INTERVAL_WITH_RECORDS = 1_000;
    private static final long LONGEST_GAP_BETWEEN_TICKS = 5_000;
    private static final byte HEARTBEAT = 'H';
    private static final byte OUTAGE = 'O';

    private final Log log;
    private final StreamInfo stream;
    private Moment last;
    private long lastTick;

    /** Logs the outage that the server's start ends. No record may be taken before this. */
    Heartbeats(Log log, StreamInfo stream) {
        this.log = log;
        this.stream = stream;
        last = append(OUTAGE);
        lastTick = last.logTime();
    }

    static boolean isOutage(LogRecord record) {
        return record.data()[0] == OUTAGE;
    }

    /** Blocks for one write at most, and throws if that fails. */
    synchronized void tick(boolean somethingWaits) {
        long now = log.now();
        boolean cannotTakeRecords = !log.isHealthy() || !log.hasRoom();
        if (cannotTakeRecords || now - lastTick > LONGEST_GAP_BETWEEN_TICKS) {
            last = append(OUTAGE);
        } else if (somethingWaits
                || (log.head().position() > last.position() && now - last.logTime() >= INTERVAL_WITH_RECORDS)) {
            last = append(HEARTBEAT);
        }
        lastTick = now;
    }

    private Moment append(byte kind) {
        Receipt receipt = Writes.await(log.commit(new Transaction()
                .append(stream, List.of(new NewRecord("", new byte[] {kind})))));
        return new Moment(receipt.firstPosition(), receipt.logTime());
    }
}
