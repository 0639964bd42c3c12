package pumphouse.embed;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import pumphouse.engine.Output;
import pumphouse.rows.Batch;
import pumphouse.rows.Schema;
import pumphouse.sql.plan.Plan;

/** Holds the rows of a step, and delivers them once it is over, so that no listener can leave the dataflow half way through one. */
final class Listeners implements Output {
    private final Map<String, Schema> schemas;
    private final Map<String, List<Consumer<Row>>> byStream = new HashMap<>();
    private final Deque<Runnable> deliveries = new ArrayDeque<>();
    private final List<Row> unheardErrors = new ArrayList<>();

    Listeners(Plan plan) {
        schemas = plan.streamSchemas();
    }

    void add(String stream, Consumer<Row> listener) {
        byStream.computeIfAbsent(Application.find("stream", stream, schemas.keySet()), name -> new ArrayList<>())
                .add(listener);
    }

    @Override
    public void accept(String stream, Batch rows, long[] rowtimes) {
        List<Consumer<Row>> listeners = byStream.getOrDefault(
                stream, stream.equals(Plan.ERROR_STREAM) ? List.of(unheardErrors::add) : List.of());
        for (int index = 0; index < rows.size() && !listeners.isEmpty(); index++) {
            Row row = new Row(Objects.requireNonNull(schemas.get(stream)), rows, index, rowtimes[index]);
            listeners.forEach(listener -> deliveries.add(() -> listener.accept(row)));
        }
    }

    /** If a listener throws, the rows after that one wait for the next call. */
    void deliver() {
        for (Runnable delivery; (delivery = deliveries.poll()) != null; ) {
            delivery.run();
        }
        if (!unheardErrors.isEmpty()) {
            BadRowsException failure = new BadRowsException(unheardErrors);
            unheardErrors.clear();
            throw failure;
        }
    }
}
