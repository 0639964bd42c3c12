package pumphouse.runtime.cluster;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.Secrets;
import pumphouse.log.LogRecord;
import pumphouse.log.kafka.KafkaRecords;
import pumphouse.runtime.connect.Driver;
import pumphouse.runtime.server.FeedCodec;
import pumphouse.runtime.server.StoredApplication;
import pumphouse.sql.plan.Plan;
import pumphouse.store.Layout;
import pumphouse.store.Progress;
import pumphouse.store.Store;
import pumphouse.store.StoreException;
import pumphouse.store.StoreWriter;

/**
 * Takes the feeds of one generation of an application from its tables' topic to the store, exactly once.
 *
 * <p>It commits rows together with their position, and only at a progress marker, before which lies all that one prefix of the
 * input gave. After any failure it asks the store how far it had come. Its first commit shows this generation's tables in
 * place of the last one's.
 */
final class TableFollower extends Driver {
    /** A backlog is committed at the first marker after this much. */
    private static final long COMMIT_BYTES = 16 << 20;

    private final TablesTopic topic;
    private final Store store;
    private final long generation;
    private final List<Layout> layouts;
    private volatile @Nullable Copy copy;
    private volatile @Nullable Progress committed;

    TableFollower(TablesTopic topic, Store store, StoredApplication stored, Plan plan) {
        super(topic.log(), Secrets.NONE, "table writer of " + stored.name());
        this.topic = topic;
        this.store = store;
        generation = stored.generation();
        layouts = stored.tables().stream().map(placement -> placement.in(plan)).toList();
    }

    /** The last marker that the store has; empty until this generation's tables are shown. */
    Optional<Progress> committed() {
        return Optional.ofNullable(committed);
    }

    @Override
    protected Duration step() {
        Copy current = copy;
        if (current == null) {
            current = new Copy(new StoreWriter(store, topic.application()));
            copy = current;
            current.begin();
        }
        current.advance();
        return UNTIL_WOKEN;
    }

    @Override
    protected boolean hasWork() {
        Copy current = copy;
        return current != null && !current.superseded && topic.log().mayHaveAfter(topic.stream(), 0, current.read);
    }

    @Override
    protected void reset() throws IOException {
        Optional.ofNullable(copy).ifPresent(open -> open.writer.close());
        copy = null;
    }

    /** One connection's work. */
    private final class Copy {
        final StoreWriter writer;
        volatile long read;

        /** Whether it has met a record of a later generation, which is its successor's to write. */
        volatile boolean superseded;

        private final List<String> storages =
                layouts.stream().map(Layout::storage).toList();
        private final List<FeedCodec> codecs =
                layouts.stream().map(FeedCodec::new).toList();
        private Progress stored = new Progress("", 0, 0);
        private Progress marked = stored;
        private boolean isAtMarker = true;
        private long bytes;

        Copy(StoreWriter writer) {
            this.writer = writer;
        }

        void begin() {
            stored = writer.claim(topic.origin());
            marked = stored;
            read = stored.position();
            verify();
            writer.prepare(generation, layouts);
            commit();
        }

        void advance() {
            read = topic.log()
                    .scan(
                            topic.stream(),
                            0,
                            read,
                            topic.log().end(topic.stream()).in(0),
                            this::take);
            if (isAtMarker && !marked.equals(stored)) {
                commit();
            }
        }

        private boolean take(KafkaRecords.Kind kind, LogRecord record) {
            boolean isMarker = kind == KafkaRecords.Kind.PROGRESS;
            superseded = generation
                    < (isMarker
                            ? TablesTopic.Marker.of(record).progress().generation()
                            : FeedCodec.generationOf(record));
            if (superseded || (isAtMarker && bytes >= COMMIT_BYTES)) {
                return false;
            }
            isAtMarker = isMarker;
            int table = storages.indexOf(record.partitionKey());
            if (isMarker) {
                marked = new Progress(stored.origin(), record.position(), record.logTime());
            } else if (table >= 0) {
                FeedCodec.Rows rows = codecs.get(table).decode(record);
                writer.add(table, rows.values(), rows.rowtimes());
                bytes += record.data().length;
            }
            return true;
        }

        private void commit() {
            writer.commit(stored, marked);
            stored = marked;
            committed = stored;
            bytes = 0;
        }

        /** Refuses a store that is not at some point of this topic, since its tables would then be wrong without a sign. */
        private void verify() {
            if (!stored.origin().equals(topic.origin())) {
                throw new StoreException("The store holds the tables of an application called " + topic.application()
                        + " from another log. Give this cluster a database of its own");
            }
            if (read < topic.log().start(topic.stream()).in(0)
                    || read > topic.log().end(topic.stream()).in(0)) {
                throw new StoreException("The store and Kafka do not agree on the rows that were written."
                        + " Put the right store back, or drop the application with --discard and deploy it again");
            }
        }
    }
}
