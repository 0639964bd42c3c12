package pumphouse.benchmarks.server;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import pumphouse.benchmarks.job.Lap;
import pumphouse.benchmarks.job.Places;
import pumphouse.log.Moment;
import pumphouse.log.NewRecord;
import pumphouse.log.Router;
import pumphouse.log.StreamInfo;

/**
 * A lap of traffic as PutRecords requests. Each sender has the sensors of one shard, as with AWS's producer library, so
 * every shard is in time order however the senders race.
 */
final class TrafficRequests {
    private static final String OPENING = "{\"StreamName\":\"";

    private final List<List<byte[]>> bySender;

    TrafficRequests(Lap lap, String stream) {
        Router router = new Router(StreamInfo.create(1, stream, Senders.COUNT, new Moment(1, 0)));
        Map<Integer, List<Integer>> eventsByShard = IntStream.range(0, lap.events())
                .boxed()
                .collect(Collectors.groupingBy(
                        event -> router.shardOf(new NewRecord(key(event), new byte[0]), ascii(key(event)))));
        bySender = eventsByShard.values().stream()
                .map(events -> IntStream.iterate(
                                0, first -> first < events.size(), first -> first + Ingest.RECORDS_PER_REQUEST)
                        .mapToObj(first ->
                                events.subList(first, Math.min(events.size(), first + Ingest.RECORDS_PER_REQUEST)))
                        .map(some -> request(lap, some, stream))
                        .toList())
                .toList();
    }

    /** Addresses the requests to a stream whose name is as long as the first one's. */
    void redirect(String stream) {
        byte[] name = ascii(stream);
        bySender.forEach(requests ->
                requests.forEach(request -> System.arraycopy(name, 0, request, OPENING.length(), name.length)));
    }

    /** Returns once all have been acknowledged. */
    void send(Endpoint endpoint) {
        Senders.start(sender -> bySender.get(sender).forEach(endpoint::putRecords))
                .join();
    }

    private static byte[] request(Lap lap, List<Integer> events, String stream) {
        return ascii(events.stream()
                .map(event -> "{\"PartitionKey\":\"" + key(event) + "\",\"Data\":\""
                        + Base64.getEncoder().encodeToString(lap.copyOfEvent(event)) + "\"}")
                .collect(Collectors.joining(",", OPENING + stream + "\",\"Records\":[", "]}")));
    }

    /** A lap holds whole minutes, in each of which the sensors take turns. */
    private static String key(int event) {
        return Integer.toString(event % Places.COUNT);
    }

    private static byte[] ascii(String text) {
        return text.getBytes(StandardCharsets.ISO_8859_1);
    }
}
