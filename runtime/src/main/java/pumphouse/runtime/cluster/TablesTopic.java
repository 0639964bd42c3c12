package pumphouse.runtime.cluster;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import pumphouse.log.LogRecord;
import pumphouse.log.StreamInfo;
import pumphouse.log.Writes;
import pumphouse.log.kafka.KafkaLog;
import pumphouse.log.kafka.KafkaRecords;
import pumphouse.store.Store;
import pumphouse.store.StoreWriter;

/**
 * The hidden stream in which an application's job writes its tables' rows and its progress markers. Where it outlives the
 * application, the store has still to be cleared.
 */
record TablesTopic(KafkaLog log, StreamInfo stream, String application) {
    private static final String STREAMS = StreamInfo.HIDDEN + "tables/";

    /** How long rows stay in it though the store has them. */
    private static final Duration RETENTION = Duration.ofHours(1);

    /** @param writtenAt the broker's time */
    record Marker(long position, long writtenAt, Progress progress) {
        static Marker of(LogRecord record) {
            return new Marker(record.position(), record.logTime(), Progress.read(record.data()));
        }
    }

    static TablesTopic ensure(KafkaLog log, String application) {
        return find(log, application)
                .orElseGet(() -> new TablesTopic(
                        log,
                        Writes.await(
                                log.createStream(STREAMS + application, 1, stream -> stream.withRetention(RETENTION))),
                        application));
    }

    static Optional<TablesTopic> find(KafkaLog log, String application) {
        return log.stream(STREAMS + application).map(stream -> new TablesTopic(log, stream, application));
    }

    static List<TablesTopic> all(KafkaLog log) {
        return log.streams().stream()
                .filter(stream -> stream.name().startsWith(STREAMS))
                .map(stream -> new TablesTopic(log, stream, stream.name().substring(STREAMS.length())))
                .toList();
    }

    /** Tells the application's tables from those of a namesake with another log. */
    String origin() {
        return stream.createdAt() + "/" + stream.id();
    }

    /** It is mostly the last record, so the search goes back from the end, in growing steps. */
    Optional<Marker> lastMarker() {
        List<LogRecord> markers = new ArrayList<>();
        long upTo = log.end(stream).in(0);
        for (long step = 4; markers.isEmpty() && upTo > 0; upTo -= step, step *= 4) {
            log.scan(
                    stream,
                    0,
                    Math.max(0, upTo - step),
                    upTo,
                    (kind, record) -> kind != KafkaRecords.Kind.PROGRESS || markers.add(record));
        }
        return markers.stream().reduce((earlier, later) -> later).map(Marker::of);
    }

    /** The position of the last marker that the store has committed, or 0. */
    long storedThrough(Store store) {
        try (StoreWriter writer = new StoreWriter(store, application)) {
            return writer.claim(origin()).position();
        }
    }

    /** Clears the store of the application, and then deletes the stream. */
    void remove(Store store) {
        try (StoreWriter writer = new StoreWriter(store, application)) {
            writer.remove(origin());
        }
        Writes.await(log.deleteStream(stream));
    }
}
