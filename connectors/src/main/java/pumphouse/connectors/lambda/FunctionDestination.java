package pumphouse.connectors.lambda;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import pumphouse.connectors.CommonOptions;
import pumphouse.connectors.Destination;
import pumphouse.connectors.Parcel;
import pumphouse.connectors.SinkConnector;
import pumphouse.connectors.TryAgain;
import pumphouse.formats.RecordEncoder;

/** Delivers rows as KDA did to a Lambda output. Only those that were not answered with {@code Ok} are sent again. */
final class FunctionDestination implements Destination {
    private static final int SHRINKAGE = 4;
    private static final String OK = "Ok";
    private static final List<String> RESULTS = List.of(OK, "DeliveryFailed");

    private final SinkConnector.Context context;
    private final Invoker function;
    private final RecordEncoder encoder;
    private final Deque<Waiting> waiting = new ArrayDeque<>();
    private String parcelId = "";

    /** Calls shrink after one fails and grow again, or a backlog could make every call outlast the function's timeout. */
    private long eventBytes = Events.LARGEST;

    private record Waiting(int row, String id, byte[] data, int failures) {}

    FunctionDestination(SinkConnector.Context context, Invoker function) {
        this.context = context;
        this.function = function;
        encoder = context.cargo().encoder(context.settings().get(CommonOptions.RECORD_FORMAT));
    }

    @Override
    public void deliver(Parcel parcel) throws TryAgain {
        if (!parcel.id().equals(parcelId)) {
            begin(parcel);
        }
        while (!waiting.isEmpty()) {
            List<Waiting> sent = takeNext();
            List<Waiting> failed = sent;
            try {
                List<JsonNode> answers = Events.call(function, eventOf(sent), RESULTS);
                failed = IntStream.range(0, sent.size())
                        .filter(index ->
                                !answers.get(index).path("result").asText().equals(OK))
                        .mapToObj(sent::get)
                        .toList();
                eventBytes = Math.min(Events.LARGEST, 2 * Math.max(eventBytes, weightOf(sent)));
            } catch (IOException failure) {
                eventBytes = weightOf(sent) / SHRINKAGE;
                throw new TryAgain(failure);
            } finally {
                putBack(failed);
                parcel.headway()
                        .reach(
                                waiting.isEmpty()
                                        ? parcel.size()
                                        : waiting.getFirst().row());
            }
            if (!failed.isEmpty()) {
                throw new TryAgain("The function answered DeliveryFailed for %d of %d records"
                        .formatted(failed.size(), sent.size()));
            }
        }
    }

    private void begin(Parcel parcel) {
        waiting.clear();
        for (int row = parcel.headway().rows(); row < parcel.size(); row++) {
            byte[] data = encoder.encode(parcel.rows(), row);
            if (Events.weight(data, "") > Events.LARGEST) {
                String reason = "The record has " + data.length + " bytes, which in base64 is over Lambda's 6 MB";
                parcel.refusals().report(List.of(new Parcel.Refusal(row, reason)));
            } else {
                UUID id = UUID.nameUUIDFromBytes(parcel.rowIds().apply(row).getBytes(StandardCharsets.UTF_8));
                waiting.add(new Waiting(row, id.toString(), data, 0));
            }
        }
        parcelId = parcel.id();
    }

    private List<Waiting> takeNext() {
        List<Waiting> next = new ArrayList<>();
        long room = eventBytes;
        while (!waiting.isEmpty()
                && (next.isEmpty() || Events.weight(waiting.getFirst().data(), "") <= room)) {
            room -= Events.weight(waiting.getFirst().data(), "");
            next.add(waiting.removeFirst());
        }
        return next;
    }

    private static long weightOf(List<Waiting> records) {
        return records.stream()
                .mapToLong(record -> Events.weight(record.data(), ""))
                .sum();
    }

    private void putBack(List<Waiting> failed) {
        for (int index = failed.size() - 1; index >= 0; index--) {
            Waiting record = failed.get(index);
            waiting.addFirst(new Waiting(record.row(), record.id(), record.data(), record.failures() + 1));
        }
    }

    private ObjectNode eventOf(List<Waiting> records) {
        ObjectNode event = Events.of(context.settings(), context.application());
        ArrayNode list = event.putArray("records");
        records.forEach(record -> list.addObject()
                .put("recordId", record.id())
                .put("data", record.data())
                .putObject("lambdaDeliveryRecordMetadata")
                .put("retryHint", record.failures()));
        return event;
    }

    @Override
    public void close() {
        function.close();
    }
}
