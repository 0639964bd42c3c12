package pumphouse.api.rest;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import pumphouse.log.Bookmark;
import pumphouse.log.LogRecord;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamLog;
import pumphouse.log.StreamReader;

/**
 * Sends a stream's records as server-sent events, in the log's order. An event's id is a bookmark, so a client that
 * reconnects misses nothing and gets nothing twice.
 *
 * <p>A page is read only once the connection has taken the one before, so a slow client costs one page of memory. Confined
 * to the request's event loop, but for {@link #nextPage}, which runs on a worker, one call at a time.
 */
final class Tail {
    static final int MOST_AT_ONCE = 256;

    private static final String RESUME = "Last-Event-ID";
    private static final int PAGE_RECORDS = 2_000;
    private static final long PAGE_BYTES = 256 << 10;
    private static final long KEEP_ALIVE_MILLIS = 15_000;

    private final Call call;
    private final StreamLog log;
    private final StreamInfo stream;
    private final StreamReader reader;
    /** Nothing after it is sent. */
    private final Bookmark end;

    private final Promise<Void> done = Promise.promise();
    /** Whether a page is being read or written. The log's thread looks at it too. */
    private final AtomicBoolean busy = new AtomicBoolean(true);

    private Tail(Call call, StreamLog log, StreamInfo stream, Bookmark after, Bookmark end) {
        this.call = call;
        this.log = log;
        this.stream = stream;
        this.end = end;
        reader = log.reader(stream, after);
    }

    /** It may read the disk. */
    static Tail of(Call call, StreamLog log, StreamInfo stream) {
        call.expectOnly("from", "follow");
        Bookmark head = log.end(stream);
        boolean follow = call.flag("follow", true);
        String from = call.parameter("from").orElse(follow ? "latest" : "earliest");
        Bookmark after = call.header(RESUME)
                .map(id -> Call.bookmark(RESUME, id, head))
                .orElseGet(() ->
                        log.bookmarkBefore(stream, Call.startPoint("from", from).time()));
        return new Tail(call, log, stream, after, follow ? Bookmark.END : head);
    }

    /** Holds one of {@code permits} until the tail is over. */
    Future<Void> start(Semaphore permits) {
        HttpServerResponse response = call.response();
        if (response.closed()) {
            return Future.succeededFuture();
        }
        if (!permits.tryAcquire()) {
            throw new RestException(
                    503, "OVERLOADED", null, "The server has " + MOST_AT_ONCE + " tails open, which is its limit");
        }
        Vertx vertx = call.routing().vertx();
        Context loop = vertx.getOrCreateContext();
        Runnable unsubscribe = log.onCommit(() -> wake(loop));
        long keepAlive = vertx.setPeriodic(KEEP_ALIVE_MILLIS, timer -> {
            if (!busy.get()) {
                response.write(":\n\n");
            }
        });
        call.routing().addEndHandler(ended -> done.tryComplete());
        response.setChunked(true).putHeader("Content-Type", "text/event-stream").putHeader("Cache-Control", "no-store");
        send(Buffer.buffer("id: " + reader.bookmark() + "\n\n"), loop);
        return done.future().andThen(over -> {
            unsubscribe.run();
            vertx.cancelTimer(keepAlive);
            permits.release();
        });
    }

    /** Any thread may call it. */
    private void wake(Context loop) {
        if (!busy.get() && hasNews() && busy.compareAndSet(false, true)) {
            loop.runOnContext(turn -> call.onWorker(this::nextPage)
                    .onSuccess(page -> send(page, loop))
                    .onFailure(done::tryFail));
        }
    }

    private boolean hasNews() {
        return !end.equals(Bookmark.END) || reader.mayHaveMore() || current().isEmpty();
    }

    private void send(Buffer events, Context loop) {
        if (done.future().isComplete()) {
            return;
        }
        if (reader.bookmark().hasReached(end) || current().isEmpty()) {
            call.response()
                    .end(events.appendString(
                            "event: end\ndata: " + (current().isEmpty() ? "deleted" : "caught up") + "\n\n"));
            done.tryComplete();
            return;
        }
        call.response()
                .write(events)
                .onFailure(clientIsGone -> done.tryComplete())
                .onSuccess(written -> {
                    busy.set(false);
                    wake(loop);
                });
    }

    private Buffer nextPage() {
        Buffer events = Buffer.buffer();
        if (current().isPresent()) {
            Bookmark sent = reader.bookmark();
            List<LogRecord> records = reader.next(end, PAGE_RECORDS, PAGE_BYTES);
            if (reader.passedGap()) {
                events.appendString("event: gap\ndata: Retention may have removed records that were not sent\n\n");
            }
            for (LogRecord record : records) {
                sent = sent.after(record);
                append(sent, record, events);
            }
        }
        return events;
    }

    private Optional<StreamInfo> current() {
        return log.stream(stream.name()).filter(found -> found.id() == stream.id());
    }

    private static void append(Bookmark id, LogRecord record, Buffer events) {
        events.appendString("id: " + id + "\n");
        events.appendString(asText(record.data())
                .map(text -> "data: " + text.replace("\n", "\ndata: "))
                .orElseGet(() -> "event: base64\ndata: " + Base64.getEncoder().encodeToString(record.data())));
        events.appendString("\n\n");
    }

    /** Empty if an event cannot carry the bytes as they are: it is UTF-8, and takes a carriage return for a line end. */
    private static Optional<String> asText(byte[] data) {
        try {
            return Optional.of(StandardCharsets.UTF_8
                            .newDecoder()
                            .decode(ByteBuffer.wrap(data))
                            .toString())
                    .filter(text -> text.indexOf('\r') < 0);
        } catch (CharacterCodingException binary) {
            return Optional.empty();
        }
    }
}
