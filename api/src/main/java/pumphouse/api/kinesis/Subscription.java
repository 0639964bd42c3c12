package pumphouse.api.kinesis;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Vertx;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import pumphouse.api.aws.AwsException;
import pumphouse.api.aws.AwsRequest;
import pumphouse.api.aws.EventStream;
import pumphouse.api.aws.Reply;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamLog;

/**
 * Pushes one shard's records to one client, for five minutes or to the shard's end.
 *
 * <p>A commit wakes it, and a worker reads and encodes the next event. Only one read is under way, and none while the
 * connection is full, so a slow client holds about one event in memory and the rest waits in the log. Its state is confined
 * to the connection's event loop, except where a field says otherwise.
 */
final class Subscription implements Reply.Events {
    private static final long LIFE_MILLIS = 300_000;
    private static final long IDLE_MILLIS = 5000;
    private static final long EVENT_BYTES = 1L << 20;

    private final StreamLog log;
    private final AwsRequest request;
    private final StreamConsumer consumer;
    private final Consumer<Subscription> onEnd;
    private final long startedAt;

    /** Set while a wake-up is on its way to the event loop, so that a burst of commits sends one. */
    private final AtomicBoolean waking = new AtomicBoolean();

    /** The log's thread reads it, to tell whether a commit matters. */
    private volatile Cursor cursor;

    /** Set from any thread, when a later subscription takes over. */
    private volatile @Nullable AwsException displacement;

    private volatile @Nullable EventStream events;
    private Runnable stopWatching = () -> {};
    private boolean reading;

    /** Whether to send an event even if it is empty: at first, and to show that a quiet subscription lives. */
    private boolean eventDue = true;

    private record Event(@Nullable Cursor next, boolean isEmpty, Reply body) {}

    Subscription(
            StreamLog log, AwsRequest request, StreamConsumer consumer, Cursor cursor, Consumer<Subscription> onEnd) {
        this.log = log;
        this.request = request;
        this.consumer = consumer;
        this.cursor = cursor;
        this.onEnd = onEnd;
        startedAt = log.now();
    }

    long startedAt() {
        return startedAt;
    }

    /** Ends it with an error. Any thread may call it. */
    void displace(AwsException reason) {
        displacement = reason;
        wake();
    }

    @Override
    public void start(EventStream stream) {
        events = stream;
        Vertx vertx = request.context().owner();
        long timer = vertx.setPeriodic(IDLE_MILLIS, id -> {
            eventDue = true;
            advance();
        });
        Runnable stopListening = log.onCommit(() -> {
            if (hasNews()) {
                wake();
            }
        });
        stopWatching = () -> {
            vertx.cancelTimer(timer);
            stopListening.run();
        };
        stream.onDrain(this::advance);
        stream.onClose(this::release);
        advance();
    }

    /** A stream's description is replaced whenever it changes, so comparing references finds a reshard or a deletion. */
    @SuppressWarnings("ReferenceEquality")
    private boolean hasNews() {
        Cursor place = cursor;
        return log.mayHaveAfter(place.stream(), place.shard(), place.after())
                || log.stream(place.stream().name()).orElse(null) != place.stream();
    }

    private void wake() {
        if (waking.compareAndSet(false, true)) {
            request.context().runOnContext(nothing -> {
                waking.set(false);
                advance();
            });
        }
    }

    private void advance() {
        EventStream stream = events;
        AwsException displaced = displacement;
        if (stream == null || reading) {
            return;
        }
        if (displaced != null) {
            release();
            stream.fail(displaced);
        } else if (!stream.isOpen() || log.now() - startedAt >= LIFE_MILLIS) {
            release();
            stream.end();
        } else if (!stream.isFull() && (eventDue || hasNews())) {
            reading = true;
            Cursor from = cursor;
            request.context()
                    .executeBlocking(() -> read(from), false)
                    .onComplete(event -> send(stream, event), failure -> fail(stream, failure));
        }
    }

    private Event read(Cursor from) {
        String name = from.stream().name();
        StreamInfo stream = log.stream(name)
                .filter(current -> current.id() == from.stream().id())
                .orElseThrow(() -> Shards.doesNotExist(from.shard(), name));
        if (!consumer.isRegisteredWith(stream)) {
            throw StreamConsumer.notFound(consumer.name(), stream);
        }
        Delivery delivery =
                Delivery.read(log, new Cursor(stream, from.shard(), from.after()), Delivery.MOST_RECORDS, EVENT_BYTES);
        Reply body = request.encode(delivery.toReply("ContinuationSequenceNumber", Cursor::continuationNumber));
        return new Event(delivery.next(), delivery.page().records().isEmpty(), body);
    }

    private void send(EventStream stream, Event event) {
        Cursor next = event.next;
        if (eventDue || !event.isEmpty || next == null) {
            stream.send("SubscribeToShardEvent", event.body);
            eventDue = false;
        }
        if (next == null) {
            release();
            stream.end();
        } else {
            cursor = next;
            reading = false;
            advance();
        }
    }

    private void fail(EventStream stream, Throwable failure) {
        AwsException error = AwsException.of(failure);
        release();
        // Clients know only one type of server fault inside an event stream.
        stream.fail(
                error.status() < 500
                        ? error
                        : new AwsException("InternalFailureException", requireNonNull(error.getMessage()), 500));
    }

    /** It comes before the response ends, so that a client which subscribes again at once finds its seat free. */
    private void release() {
        events = null;
        stopWatching.run();
        onEnd.accept(this);
    }
}
