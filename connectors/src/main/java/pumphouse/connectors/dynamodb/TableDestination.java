package pumphouse.connectors.dynamodb;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.Destination;
import pumphouse.connectors.Parcel;
import pumphouse.connectors.Settings;
import pumphouse.connectors.TryAgain;
import pumphouse.connectors.aws.AwsClients;
import pumphouse.rows.Schema;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.ResourceNotFoundException;
import software.amazon.awssdk.services.dynamodb.model.WriteRequest;

/**
 * Puts the last row of each key in a parcel, with BatchWriteItem. That call refuses a key that comes twice, and keeps no
 * order, so no two rows of one key are ever on their way together.
 */
final class TableDestination implements Destination {
    /** That many items of the largest size are still below the limit of 16 MB for a request. */
    private static final int MOST_ITEMS = 25;

    private static final String INVALID = "ValidationException";
    private static final int TOO_LARGE = 413;

    private final DynamoDbClient client;
    private final String table;
    private final Schema schema;
    private @Nullable Items items;
    private String parcelId = "";

    /** For each key that is still to be written, its rows. The earlier ones stand by in case the last is refused. */
    private final Map<List<Object>, Deque<Integer>> waiting = new LinkedHashMap<>();

    TableDestination(Settings settings, Schema schema) throws IOException {
        this.schema = schema;
        table = settings.get(DynamoDbSink.TABLE);
        client = AwsClients.build(DynamoDbClient.builder(), settings, table, AwsClients.USUAL_PATIENCE);
    }

    @Override
    public void deliver(Parcel parcel) throws IOException {
        Items known = items == null ? describe() : items;
        items = known;
        if (!parcel.id().equals(parcelId)) {
            begin(parcel, known);
        }
        try {
            while (!waiting.isEmpty()) {
                put(waiting.keySet().stream().limit(MOST_ITEMS).toList(), parcel, known);
            }
        } catch (DynamoDbException failure) {
            if (failure.isThrottlingException()) {
                throw new TryAgain(String.valueOf(failure.getMessage()));
            }
            throw failure;
        }
    }

    private void begin(Parcel parcel, Items known) {
        waiting.clear();
        List<Parcel.Refusal> refused = new ArrayList<>();
        for (int row = 0; row < parcel.size(); row++) {
            Map<String, AttributeValue> item = known.of(parcel.rows(), row);
            Optional<String> missing = known.missingKey(item);
            if (missing.isPresent()) {
                refused.add(new Parcel.Refusal(row, missing.get() + " is NULL, and is in the table's key"));
            } else {
                waiting.computeIfAbsent(known.keyOf(item), key -> new ArrayDeque<>(1))
                        .addLast(row);
            }
        }
        if (!refused.isEmpty()) {
            parcel.refusals().report(refused);
        }
        parcelId = parcel.id();
    }

    private void put(List<List<Object>> keys, Parcel parcel, Items known) throws IOException {
        List<WriteRequest> writes = keys.stream()
                .map(key -> known.of(parcel.rows(), rowsOf(key).getLast()))
                .map(item ->
                        WriteRequest.builder().putRequest(put -> put.item(item)).build())
                .toList();
        Set<List<Object>> unprocessed;
        try {
            unprocessed =
                    client
                            .batchWriteItem(request -> request.requestItems(Map.of(table, writes)))
                            .unprocessedItems()
                            .values()
                            .stream()
                            .flatMap(List::stream)
                            .map(write -> known.keyOf(write.putRequest().item()))
                            .collect(Collectors.toSet());
        } catch (DynamoDbException failure) {
            if (failure.statusCode() != TOO_LARGE
                    && !INVALID.equals(failure.awsErrorDetails().errorCode())) {
                throw failure;
            }
            findInvalid(keys, failure, parcel, known);
            return;
        }
        keys.stream().filter(key -> !unprocessed.contains(key)).forEach(waiting::remove);
        if (!unprocessed.isEmpty()) {
            throw new TryAgain(
                    "DynamoDB left " + unprocessed.size() + " items unprocessed, as it does when throttling");
        }
    }

    /** One invalid item fails its whole request, which does not say which it was. */
    private void findInvalid(List<List<Object>> keys, DynamoDbException failure, Parcel parcel, Items known)
            throws IOException {
        if (keys.size() > 1) {
            put(keys.subList(0, keys.size() / 2), parcel, known);
            put(keys.subList(keys.size() / 2, keys.size()), parcel, known);
            return;
        }
        if (!known.isLike(describe())) {
            throw new IOException("The keys of the table " + table + " have changed");
        }
        Deque<Integer> rows = rowsOf(keys.get(0));
        parcel.refusals().report(List.of(new Parcel.Refusal(rows.removeLast(), String.valueOf(failure.getMessage()))));
        if (rows.isEmpty()) {
            waiting.remove(keys.get(0));
        }
    }

    private Deque<Integer> rowsOf(List<Object> key) {
        return requireNonNull(waiting.get(key));
    }

    private Items describe() throws IOException {
        try {
            return new Items(
                    schema,
                    client.describeTable(request -> request.tableName(table)).table());
        } catch (ResourceNotFoundException missing) {
            throw new IOException("DynamoDB has no table " + table, missing);
        }
    }

    @Override
    public void close() {
        client.close();
    }
}
