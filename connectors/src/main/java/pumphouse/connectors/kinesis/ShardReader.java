package pumphouse.connectors.kinesis;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.Fetched;
import pumphouse.connectors.Incoming;
import pumphouse.connectors.RecordSource;
import pumphouse.connectors.SourceConnector;
import pumphouse.connectors.StartPoint;
import software.amazon.awssdk.services.kinesis.model.ExpiredIteratorException;
import software.amazon.awssdk.services.kinesis.model.GetRecordsResponse;
import software.amazon.awssdk.services.kinesis.model.GetShardIteratorRequest;
import software.amazon.awssdk.services.kinesis.model.ListShardsResponse;
import software.amazon.awssdk.services.kinesis.model.ProvisionedThroughputExceededException;
import software.amazon.awssdk.services.kinesis.model.Record;
import software.amazon.awssdk.services.kinesis.model.Shard;
import software.amazon.awssdk.services.kinesis.model.ShardIteratorType;
import software.amazon.awssdk.services.kinesis.model.StreamDescriptionSummary;

/** Reads a stream in rounds, each of which asks every readable shard once. A fetch is a round, or a part of a large one. */
final class ShardReader implements RecordSource {
    private static final int MOST_RECORDS = 10_000;
    private static final long FETCH_BYTES = 4 << 20;

    /** A shard serves five reads a second. */
    private static final Duration LEAST_PAUSE = Duration.ofMillis(200);

    /** How exactly the position says how far a shard has been read. A quiet stream changes it no more often. */
    private static final Duration READ_TO_STEP = Duration.ofMinutes(10);

    private final SourceConnector.Context context;
    private final RemoteStream stream;
    private final Duration every;
    private final Map<String, String> iterators = new HashMap<>();
    private final Deque<String> round = new ArrayDeque<>();
    private final List<Incoming> taken = new ArrayList<>();
    private @Nullable Progress opened;
    private byte @Nullable [] position;
    private boolean behind;

    ShardReader(SourceConnector.Context context) throws IOException {
        this.context = context;
        position = context.position();
        every = Collections.max(List.of(context.settings().get(KinesisSource.EVERY), LEAST_PAUSE));
        stream = RemoteStream.open(context.settings());
    }

    @Override
    public Fetched fetch() throws IOException {
        Progress progress = opened == null ? begin() : opened;
        opened = progress;
        if (round.isEmpty()) {
            if (progress.lacksChildren()) {
                follow(progress, listShards());
            }
            round.addAll(progress.readable());
            behind = false;
        }
        for (long bytes = 0; !round.isEmpty() && bytes < FETCH_BYTES; ) {
            bytes += read(round.removeFirst(), progress);
        }
        List<Incoming> records = List.copyOf(taken);
        taken.clear();
        byte[] before = position;
        position = progress.encode();
        return new Fetched(
                records,
                Arrays.equals(before, position) ? null : position,
                progress.partitions(),
                round.isEmpty() && !behind,
                !round.isEmpty() ? Duration.ZERO : behind ? LEAST_PAUSE : every);
    }

    private Progress begin() throws IOException {
        iterators.clear();
        round.clear();
        StreamDescriptionSummary summary = stream.client()
                .describeStreamSummary(
                        request -> request.streamName(stream.name()).streamARN(stream.arn()))
                .streamDescriptionSummary();
        long created = summary.streamCreationTimestamp().toEpochMilli();
        List<Shard> shards = listShards();
        if (position == null) {
            return follow(Progress.start(created, context.startTime()), shards);
        }
        Progress stored = Progress.decode(position);
        if (stored.created() != created) {
            tellOfLoss(
                    "The stream has been made anew, and is read from its start. What was unread in the old one is gone");
            return follow(Progress.start(created, StartPoint.EARLIEST.time()), shards);
        }
        follow(stored, shards);
        long oldestKept = context.clock()
                .instant()
                .minus(summary.retentionPeriodHours(), ChronoUnit.HOURS)
                .toEpochMilli();
        stored.shards().forEach((shard, place) -> {
            if (place.readable() && place.readTo() > 0 && place.readTo() + READ_TO_STEP.toMillis() < oldestKept) {
                tellOfLoss(
                        "%s had been read up to %s, and the stream keeps nothing from before %s. Records may have expired"
                                .formatted(
                                        shard, Instant.ofEpochMilli(place.readTo()), Instant.ofEpochMilli(oldestKept)));
            }
        });
        return stored;
    }

    private Progress follow(Progress progress, List<Shard> shards) {
        progress.follow(shards).forEach(shard -> tellOfLoss(shard + " expired before it had been read to its end"));
        return progress;
    }

    private void tellOfLoss(String problem) {
        taken.add(Incoming.rejected(new byte[0], problem));
    }

    /** A request with a token may not name the stream. */
    private List<Shard> listShards() {
        ListShardsResponse page = stream.client()
                .listShards(request -> request.streamName(stream.name()).streamARN(stream.arn()));
        List<Shard> shards = new ArrayList<>(page.shards());
        while (page.nextToken() != null) {
            String token = page.nextToken();
            page = stream.client().listShards(request -> request.nextToken(token));
            shards.addAll(page.shards());
        }
        return shards;
    }

    /** Gives how many bytes it took. A shard that is throttled only misses its turn. */
    private long read(String shard, Progress progress) {
        GetRecordsResponse page;
        try {
            String iterator = iterators.computeIfAbsent(shard, absent -> resume(shard, progress));
            page = stream.client()
                    .getRecords(request -> request.shardIterator(iterator)
                            .streamARN(stream.arn())
                            .limit(MOST_RECORDS));
        } catch (ExpiredIteratorException | ProvisionedThroughputExceededException passing) {
            if (passing instanceof ExpiredIteratorException) {
                // It was left unused for long, and so may the records have expired.
                opened = null;
            }
            behind = true;
            return 0;
        }
        long bytes = 0;
        String last = null;
        int partition = progress.of(shard).partition();
        for (Record record : page.records()) {
            byte[] data = record.data().asByteArrayUnsafe();
            last = record.sequenceNumber();
            bytes += data.length;
            taken.add(Incoming.of(partition, record.partitionKey(), data)
                    .from(new Incoming.Origin(
                            shard, last, record.approximateArrivalTimestamp().toEpochMilli())));
        }
        long lag = Objects.requireNonNullElse(page.millisBehindLatest(), 0L);
        long readTo = context.clock().millis() - lag;
        boolean ended = page.nextShardIterator() == null;
        progress.advance(shard, last, readTo - readTo % READ_TO_STEP.toMillis(), ended);
        iterators.compute(shard, (same, spent) -> page.nextShardIterator());
        behind |= ended || lag > 0 || page.records().size() == MOST_RECORDS;
        return bytes;
    }

    private String resume(String shard, Progress progress) {
        String after = progress.of(shard).after();
        return iterator(shard, request -> {
            if (after != null) {
                request.shardIteratorType(ShardIteratorType.AFTER_SEQUENCE_NUMBER)
                        .startingSequenceNumber(after);
            } else if (progress.since() <= progress.created()) {
                request.shardIteratorType(ShardIteratorType.TRIM_HORIZON);
            } else {
                request.shardIteratorType(ShardIteratorType.AT_TIMESTAMP)
                        .timestamp(Instant.ofEpochMilli(progress.since()));
            }
        });
    }

    private String iterator(String shard, Consumer<GetShardIteratorRequest.Builder> place) {
        return stream.client()
                .getShardIterator(request -> place.accept(request.streamName(stream.name())
                        .streamARN(stream.arn())
                        .shardId(shard)))
                .shardIterator();
    }

    @Override
    public void close() {
        stream.client().close();
    }
}
