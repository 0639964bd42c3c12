package pumphouse.runtime.cluster;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import pumphouse.log.StreamInfo;
import pumphouse.log.kafka.KafkaLog;
import pumphouse.runtime.server.ApplicationStatus;
import pumphouse.runtime.server.StatusStream;
import pumphouse.runtime.server.Upkeep;

/**
 * Puts heartbeats in every partition that a job reads, and writes {@code pumphouse_status}. One server does it.
 *
 * <p>A job goes only as far as its slowest partition, so without heartbeats a quiet one would hold every window open. The
 * first in a stream, and the first after a gap, tell of an outage, which is not idle time.
 */
final class Timekeeper implements Duties.Duty {
    private static final Duration TICK = Duration.ofMillis(200);
    private static final Duration LONGEST_GAP = Duration.ofSeconds(5);

    private final KafkaLog log;
    private final Upkeep timers = new Upkeep();

    /** By stream id. Confined to the timer. */
    private final Map<Long, Beat> lastBeats = new HashMap<>();

    private record Beat(long sentAt, CompletableFuture<?> written) {}

    Timekeeper(KafkaLog log, Supplier<List<StreamInfo>> inputs, Supplier<List<ApplicationStatus>> statuses) {
        this.log = log;
        timers.every(TICK, "log a heartbeat", () -> beat(inputs.get()));
        timers.every(StatusStream.INTERVAL, "publish the status", () -> StatusStream.publish(log, statuses));
    }

    @Override
    public void stop() {
        timers.close(Duration.ZERO);
    }

    /** It waits for no write, so a partition that is away holds up only those who read it. */
    private void beat(List<StreamInfo> streams) {
        long now = log.now();
        lastBeats.keySet().retainAll(streams.stream().map(StreamInfo::id).collect(Collectors.toSet()));
        for (StreamInfo stream : streams) {
            Beat last = lastBeats.get(stream.id());
            if (last == null || last.written.isDone()) {
                boolean afterOutage = last == null
                        || last.written.isCompletedExceptionally()
                        || now - last.sentAt > LONGEST_GAP.toMillis()
                        || !log.hasRoom();
                lastBeats.put(stream.id(), new Beat(now, log.heartbeat(stream, afterOutage)));
            }
        }
    }
}
