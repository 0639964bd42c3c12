package pumphouse.connectors.lambda;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.CommonOptions;
import pumphouse.connectors.Incoming;
import pumphouse.connectors.Settings;

/**
 * Passes records through a source's function, as KDA did: each call has records of one shard. Confined to one thread.
 *
 * <p>Calls shrink after a failure and grow again after a success, so that a function still gets through a backlog for
 * which it would need too long, or whose answer would be too large.
 */
public final class Preprocessor implements Closeable {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    /** A third of what Lambda takes, which leaves room for an answer that is larger than its event. */
    private static final long USUAL_EVENT_BYTES = 2 << 20;

    private static final int SHRINKAGE = 4;
    private static final String OK = "Ok";
    private static final String DROPPED = "Dropped";
    private static final List<String> RESULTS = List.of(OK, DROPPED, "ProcessingFailed");

    private final Settings settings;
    private final String application;
    private final String streamArn;
    private final boolean firehose;
    private final InstantSource clock;
    private final @Nullable Invoker function;
    private final List<Incoming> records = new ArrayList<>();

    /** By index in {@code records}. Empty for a record that was dropped. */
    private final SortedMap<Integer, Optional<Incoming>> outcomes = new TreeMap<>();

    private long eventBytes = USUAL_EVENT_BYTES;
    private long sequenceNumber;

    public Preprocessor(Settings settings, String application, String source, InstantSource clock) throws IOException {
        this.settings = settings;
        this.application = application;
        this.clock = clock;
        firehose = settings.get(Preprocessing.METADATA).equals("firehose");
        String stream = settings.states(CommonOptions.STREAM)
                ? settings.written(CommonOptions.STREAM).value()
                : source;
        streamArn = stream.startsWith("arn:")
                ? stream
                : Events.arn(
                        settings,
                        firehose ? "firehose" : "kinesis",
                        (firehose ? "deliverystream/" : "stream/") + stream);
        function = FunctionTarget.open(settings, Preprocessing.PREPROCESS, PATIENCE)
                .orElse(null);
        sequenceNumber = clock.millis() * 1_000_000;
    }

    /** Adds records for {@link #finish}. */
    public void add(List<Incoming> more) {
        records.addAll(more);
    }

    /**
     * Gives, for each record that was added, what it has become: {@code PROCESSED}, {@code REJECTED}, or nothing if it was
     * dropped. After a failure it may be called again, and goes on with the records that have no answer yet.
     */
    public List<Optional<Incoming>> finish() throws IOException {
        Map<Object, List<Integer>> byShard = new LinkedHashMap<>();
        for (int index = 0; index < records.size(); index++) {
            Incoming record = records.get(index);
            if (record.use() == Incoming.Use.REJECTED) {
                outcomes.put(index, Optional.of(record));
            } else if (function == null) {
                outcomes.put(index, Optional.of(record.as(Incoming.Use.PROCESSED, record.data())));
            } else if (record.data().length == 0 && record.origin() == null) {
                // Such as a tombstone of Kafka, which a function written for Kinesis has never met.
                outcomes.put(index, Optional.empty());
            } else if (weight(index) > Events.LARGEST) {
                outcomes.put(index, rejected(record, "it is too large for the function: in base64 it is over 6 MB"));
            } else if (!outcomes.containsKey(index)) {
                Incoming.Origin origin = record.origin();
                byShard.computeIfAbsent(
                                origin == null ? record.partition() : origin.shard(), shard -> new ArrayList<>())
                        .add(index);
            }
        }
        for (List<Integer> shard : byShard.values()) {
            for (int from = 0; from < shard.size(); ) {
                from += callWithFirst(shard.subList(from, shard.size()));
            }
        }
        List<Optional<Incoming>> all = List.copyOf(outcomes.values());
        records.clear();
        outcomes.clear();
        return all;
    }

    /** Gives how many of them it took. */
    private int callWithFirst(List<Integer> indexes) throws IOException {
        ObjectNode event = Events.of(settings, application).put("streamArn", streamArn);
        ArrayNode sent = event.putArray("records");
        long bytes = 0;
        for (int index : indexes) {
            if (!sent.isEmpty() && bytes + weight(index) > eventBytes) {
                break;
            }
            bytes += weight(index);
            describe(records.get(index), sent.addObject());
        }
        long allowed = eventBytes;
        eventBytes = bytes / SHRINKAGE;
        List<JsonNode> answers = Events.call(requireNonNull(function), event, RESULTS);
        for (int place = 0; place < answers.size(); place++) {
            outcomes.put(indexes.get(place), outcome(records.get(indexes.get(place)), answers.get(place)));
        }
        eventBytes = Math.min(USUAL_EVENT_BYTES, 2 * Math.max(allowed, bytes));
        return answers.size();
    }

    private void describe(Incoming record, ObjectNode sent) {
        Incoming.Origin origin = Objects.requireNonNullElseGet(
                record.origin(),
                () -> new Incoming.Origin(
                        String.format(Locale.ROOT, "shardId-%012d", record.partition()),
                        Long.toString(++sequenceNumber),
                        clock.millis()));
        sent.put("recordId", origin.sequenceNumber()).put("data", record.data());
        ObjectNode metadata = firehose
                ? sent.putObject("kinesisFirehoseRecordMetadata")
                : sent.putObject("kinesisStreamRecordMetadata")
                        .put("shardId", origin.shard())
                        .put("partitionKey", record.key())
                        .put("sequenceNumber", origin.sequenceNumber());
        metadata.put("approximateArrivalTimestamp", origin.arrival());
    }

    private static Optional<Incoming> outcome(Incoming record, JsonNode answer) throws IOException {
        return switch (answer.path("result").asText()) {
            case OK -> Optional.of(record.as(Incoming.Use.PROCESSED, dataOf(answer)));
            case DROPPED -> Optional.empty();
            default -> rejected(record, "the function answered ProcessingFailed");
        };
    }

    private static byte[] dataOf(JsonNode answer) throws IOException {
        String wrong = "The function answered Ok for the recordId %s, with no data in base64"
                .formatted(answer.path("recordId").asText());
        if (!answer.path("data").isTextual()) {
            throw new IOException(wrong);
        }
        try {
            return Base64.getDecoder()
                    .decode(answer.path("data").asText().replace("\n", "").replace("\r", ""));
        } catch (IllegalArgumentException malformed) {
            throw new IOException(wrong, malformed);
        }
    }

    private static Optional<Incoming> rejected(Incoming record, String cause) {
        Incoming.Origin origin = record.origin();
        String place = origin == null ? "The record" : "The record " + origin.sequenceNumber();
        return Optional.of(Incoming.rejected(record.data(), place + " was not preprocessed: " + cause));
    }

    private long weight(int index) {
        return Events.weight(records.get(index).data(), records.get(index).key());
    }

    @Override
    public void close() {
        if (function != null) {
            function.close();
        }
    }
}
