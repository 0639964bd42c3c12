package pumphouse.api.firehose;

import java.io.Closeable;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import pumphouse.api.aws.AwsRequest;
import pumphouse.api.aws.Reply;
import pumphouse.api.streams.Streams;
import pumphouse.connectors.aws.StandIns;
import pumphouse.log.Bookmark;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamLog;
import pumphouse.log.Transaction;
import pumphouse.runtime.connect.SinkCursor;
import pumphouse.runtime.connect.SinkDriver;

/**
 * Keeps a sink running for each delivery stream that has a bucket to write. The log says which those are, and
 * {@link #follow} makes the sinks agree with it, so a crash between the two needs no repair.
 */
public final class Deliveries implements Closeable {
    private static final System.Logger LOGGER = System.getLogger(Deliveries.class.getName());
    private static final String IDS = Streams.DELIVERY_SINKS;

    /** How long a delivery that is under way may go on when its sink is to stop. */
    private static final Duration GRACE = Duration.ofSeconds(5);

    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final long CHECK_SECONDS = 5;

    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "deliveries"));
    private final StreamLog log;
    private final StandIns.@Nullable Buckets buckets;
    private final Map<String, Running> running = new ConcurrentHashMap<>();
    private final Map<String, String> obstacles = new ConcurrentHashMap<>();
    private final Map<String, CompletableFuture<Void>> ending = new HashMap<>();

    private record Running(Delivery delivery, SinkDriver driver) {}

    public Deliveries(StreamLog log, StandIns.@Nullable Buckets buckets) {
        this.log = log;
        this.buckets = buckets;
        follow();
        // A stream may also come or go by another API, or by another server.
        var unused = timer.scheduleWithFixedDelay(this::followQuietly, CHECK_SECONDS, CHECK_SECONDS, TimeUnit.SECONDS);
    }

    synchronized void follow() {
        if (timer.isShutdown()) {
            return;
        }
        Set<String> ids = new HashSet<>();
        for (StreamInfo stream : log.streams()) {
            if (DeliveryStream.isOne(stream)
                    && !DeliveryStream.of(stream).destination().isEmpty()) {
                ids.add(idOf(stream));
                follow(stream);
            }
        }
        obstacles.keySet().retainAll(ids);
        running.keySet().stream().filter(id -> !ids.contains(id)).toList().forEach(this::stop);
        ending.values().removeIf(CompletableFuture::isDone);
        log.values(SinkCursor.KEYS + IDS).keySet().stream()
                .map(rest -> IDS + rest)
                .filter(id -> !ids.contains(id))
                .forEach(id -> log.commit(new Transaction().delete(SinkCursor.KEYS + id))
                        .join());
    }

    /** Gives {@code reply} once the change that {@code request} made is in force. */
    CompletableFuture<Reply> followFor(AwsRequest request, Reply reply) {
        return request.onWorker(() -> {
            follow();
            return reply;
        });
    }

    /** Why a delivery stream is not delivering, if it is not. */
    Optional<String> problem(StreamInfo stream) {
        String id = idOf(stream);
        return Optional.ofNullable(obstacles.get(id))
                .or(() -> Optional.ofNullable(running.get(id)).map(sink -> sink.driver.problem()));
    }

    /** Gives a delivery stream a while to deliver the records that wait. Returns whether it has. */
    boolean drain(StreamInfo stream) {
        Running sink = running.get(idOf(stream));
        if (sink == null) {
            return SinkCursor.find(log, idOf(stream)).filter(this::isBehind).isEmpty();
        }
        return sink.driver
                .drain()
                .thenApply(done -> true)
                .completeOnTimeout(false, PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    private boolean isBehind(SinkCursor cursor) {
        return log.stream(cursor.stream())
                .filter(source -> !log.reader(source, cursor.bookmark())
                        .next(Bookmark.END, 1, 1)
                        .isEmpty())
                .isPresent();
    }

    private void followQuietly() {
        try {
            follow();
        } catch (RuntimeException failure) {
            LOGGER.log(System.Logger.Level.WARNING, "Could not follow the delivery streams: " + failure.getMessage());
        }
    }

    private void follow(StreamInfo stream) {
        String id = idOf(stream);
        DeliveryStream definition = DeliveryStream.of(stream);
        try {
            Delivery wanted = Delivery.of(stream.name(), definition, buckets);
            Running current = running.get(id);
            if (current == null || !current.delivery.equals(wanted)) {
                SinkDriver.Job job = wanted.toJob(stream.name(), id);
                ensureCursor(id, wanted.stream(), definition.createdAt());
                stop(id);
                SinkDriver driver = new SinkDriver(log, job);
                running.put(id, new Running(wanted, driver));
                driver.start(ending.getOrDefault(id, CompletableFuture.completedFuture(null)));
            }
            obstacles.remove(id);
        } catch (Delivery.Impossible impossible) {
            stop(id);
            String why = "Nothing is delivered, because %s. The records stay in the stream %s."
                    .formatted(
                            impossible.getMessage(),
                            SinkCursor.find(log, id).isPresent() ? "until they are" : "for its retention");
            if (!why.equals(obstacles.put(id, why))) {
                LOGGER.log(System.Logger.Level.WARNING, "The delivery stream " + stream.name() + ": " + why);
            }
        }
    }

    private void ensureCursor(String id, String source, long since) throws Delivery.Impossible {
        if (SinkCursor.find(log, id).isEmpty()) {
            StreamInfo stream = log.stream(source)
                    .filter(found -> !found.name().startsWith(StreamInfo.HIDDEN))
                    .orElseThrow(() -> new Delivery.Impossible("there is no stream " + source + " to read"));
            Transaction onlyOnce = new Transaction().expect(SinkCursor.KEYS + id, null);
            log.commit(SinkCursor.create(onlyOnce, id, stream, log.bookmarkBefore(stream, since)))
                    .join();
        }
    }

    private void stop(String id) {
        Optional.ofNullable(running.remove(id)).ifPresent(sink -> ending.put(id, sink.driver.stop(GRACE)));
    }

    /** A delivery stream that is deleted and made again begins afresh. */
    static String idOf(StreamInfo stream) {
        return IDS + stream.id() + "-" + DeliveryStream.of(stream).createdAt();
    }

    @Override
    public synchronized void close() {
        timer.shutdown();
        List.copyOf(running.keySet()).forEach(this::stop);
        CompletableFuture.allOf(ending.values().toArray(CompletableFuture[]::new))
                .completeOnTimeout(null, PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }
}
