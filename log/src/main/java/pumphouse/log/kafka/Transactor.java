package pumphouse.log.kafka;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import pumphouse.log.LogException;
import pumphouse.log.Receipt;
import pumphouse.log.Transaction;

/**
 * Commits the transactions that hold values, as Kafka transactions, in the order of the calls.
 *
 * <p>Kafka has no conditional write, but the catalog's one partition puts all servers' writes in one order. A transaction
 * writes its values there first, uncommitted, and waits until its copy of the catalog has come to that very offset: every
 * earlier transaction is then decided, and no later one can be seen. It checks what it expected, and commits or aborts. So
 * two servers never both win, and neither holds a lock.
 *
 * <p>Requests that are waiting, and share no key, go in one Kafka transaction.
 */
final class Transactor implements Closeable {
    /** A server that dies in a transaction holds up the others for this long, and until the broker next looks. */
    private static final int TRANSACTION_MILLIS = 15_000;

    private static final long GROUP_BYTES = 8 << 20;

    private final KafkaSettings settings;
    private final Catalog catalog;
    private final InstantSource clock;
    private final String id;
    private final Queue<Request> waiting = new ConcurrentLinkedQueue<>();
    private final ExecutorService thread = Executors.newSingleThreadExecutor(KafkaLog.daemons("kafka-transactor"));
    private volatile @Nullable Producer<byte[], byte[]> producer;

    private record Request(
            Transaction transaction, List<ProducerRecord<byte[], byte[]>> records, CompletableFuture<Receipt> answer) {}

    Transactor(KafkaSettings settings, Catalog catalog, InstantSource clock) {
        this.settings = settings;
        this.catalog = catalog;
        this.clock = clock;
        id = settings.prefix() + "-server-" + UUID.randomUUID();
    }

    CompletableFuture<Receipt> commit(Transaction transaction) {
        Request request =
                new Request(transaction, Sending.recordsOf(transaction, settings, catalog), new CompletableFuture<>());
        waiting.add(request);
        try {
            thread.execute(this::commitWaiting);
        } catch (RejectedExecutionException closed) {
            request.answer.completeExceptionally(KafkaLog.closed());
        }
        return request.answer;
    }

    @Override
    public void close() {
        thread.shutdownNow();
        discardProducer();
        waiting.forEach(request -> request.answer.completeExceptionally(KafkaLog.closed()));
    }

    /** When Kafka fails, all that wait fail with the group, rather than each after a wait of its own. */
    private void commitWaiting() {
        List<Request> group = nextGroup();
        try {
            while (!group.isEmpty()) {
                attempt(group);
                group.removeIf(request -> request.answer.isDone());
            }
        } catch (RuntimeException failure) {
            for (Request next = waiting.poll(); next != null; next = waiting.poll()) {
                group.add(next);
            }
            group.forEach(request -> request.answer.completeExceptionally(Failures.of(failure)));
            // Closing a producer throws on a thread that the log's own closing has interrupted.
            Thread.interrupted();
            discardProducer();
        }
    }

    private List<Request> nextGroup() {
        List<Request> group = new ArrayList<>();
        Set<String> keys = new HashSet<>();
        long bytes = 0;
        for (Request next = waiting.peek();
                next != null && bytes < GROUP_BYTES && Collections.disjoint(keys, next.transaction.keys());
                next = waiting.peek()) {
            group.add(waiting.remove());
            keys.addAll(next.transaction.keys());
            bytes += next.transaction.bytes();
        }
        return group;
    }

    /** Answers all of the group; or only those that conflict; or none, if another server's values came between its own. */
    private void attempt(List<Request> group) {
        Producer<byte[], byte[]> open = producer();
        open.beginTransaction();
        List<CompletableFuture<Receipt>> receipts = group.stream()
                .map(request -> Sending.send(open, request.records, clock.millis()))
                .toList();
        List<ProducerRecord<byte[], byte[]>> values = new ArrayList<>();
        for (int index = 0; index < group.size(); index++) {
            values.addAll(entriesOf(group.get(index).transaction, Failures.await(receipts.get(index))));
        }
        if (values.isEmpty()) {
            values.add(entry("", Optional.empty()));
        }
        long[] positions = Failures.await(Sending.send(open, values, 0)).positions();
        long last = positions[positions.length - 1];
        if (group.stream().anyMatch(request -> !request.transaction.expected().isEmpty())) {
            catalog.await(positions[0] - 1);
            boolean together = last - positions[0] == positions.length - 1;
            if (!together || refuseConflicts(group)) {
                open.abortTransaction();
                return;
            }
        }
        open.commitTransaction();
        catalog.await(last);
        for (int index = 0; index < group.size(); index++) {
            group.get(index).answer.complete(receipts.get(index).join());
        }
    }

    private boolean refuseConflicts(List<Request> group) {
        boolean any = false;
        for (Request request : group) {
            for (Map.Entry<String, Optional<byte[]>> expected :
                    request.transaction.expected().entrySet()) {
                if (!Arrays.equals(
                        catalog.value(expected.getKey()).orElse(null),
                        expected.getValue().orElse(null))) {
                    any = true;
                    request.answer.completeExceptionally(LogException.conflict(expected.getKey()));
                }
            }
        }
        return any;
    }

    /**
     * A catalog shows values one by one, so those that the transaction expects go last. Whoever reads such a value and then
     * the others finds none older than it. Otherwise a write built on older ones would pass its check.
     */
    private List<ProducerRecord<byte[], byte[]>> entriesOf(Transaction transaction, Receipt receipt) {
        return transaction.values(receipt).entrySet().stream()
                .sorted(Comparator.comparing(value -> transaction.expected().containsKey(value.getKey())))
                .map(value -> entry(value.getKey(), value.getValue()))
                .toList();
    }

    private ProducerRecord<byte[], byte[]> entry(String key, Optional<byte[]> value) {
        return new ProducerRecord<>(
                catalog.partition().topic(), 0, key.getBytes(StandardCharsets.UTF_8), value.orElse(null));
    }

    /** A new producer of the same id first decides whatever the last one left open. */
    private Producer<byte[], byte[]> producer() {
        if (producer == null) {
            Producer<byte[], byte[]> made =
                    settings.newProducer(Map.of("transactional.id", id, "transaction.timeout.ms", TRANSACTION_MILLIS));
            producer = made;
            made.initTransactions();
        }
        return requireNonNull(producer);
    }

    private void discardProducer() {
        Optional.ofNullable(producer).ifPresent(broken -> broken.close(Duration.ZERO));
        producer = null;
    }
}
