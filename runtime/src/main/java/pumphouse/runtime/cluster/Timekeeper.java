package pumphouse.runtime.cluster;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import pumphouse.log.StreamInfo;
import pumphouse.log.kafka.KafkaLog;
import pumphouse.runtime.server.ApplicationStatus;
import pumphouse.runtime.server.Registry;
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

    /** By stream id: when its last heartbeat was sent, if that succeeded. */
    private final Map<Long, Long> lastBeats = new ConcurrentHashMap<>();

    Timekeeper(KafkaLog log, Supplier<List<StreamInfo>> inputs, Supplier<List<ApplicationStatus>> statuses) {
        this.log = log;
        timers.every(TICK, "log a heartbeat", () -> beat(inputs.get()));
        timers.every(StatusStream.INTERVAL, "publish the status", () -> StatusStream.publish(log, statuses));
    }

    @Override
    public void stop() {
        timers.close(Duration.ZERO);
    }

    private void beat(List<StreamInfo> streams) {
        long now = log.now();
        lastBeats.values().removeIf(last -> now - last > LONGEST_GAP.toMillis() || !log.hasRoom());
        Registry.await(CompletableFuture.allOf(streams.stream()
                .map(stream -> log.heartbeat(stream, lastBeats.remove(stream.id()) == null)
                        .thenRun(() -> lastBeats.put(stream.id(), now)))
                .toArray(CompletableFuture[]::new)));
    }
}
