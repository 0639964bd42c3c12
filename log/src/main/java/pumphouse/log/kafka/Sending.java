package pumphouse.log.kafka;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.function.ToIntFunction;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import pumphouse.log.NewRecord;
import pumphouse.log.Receipt;
import pumphouse.log.Transaction;

/** Hands records to a producer, and gathers where they went. */
final class Sending {
    private Sending() {}

    /** Each in the partition of its shard. */
    static List<ProducerRecord<byte[], byte[]>> recordsOf(
            Transaction transaction, KafkaSettings settings, Catalog catalog) {
        return transaction.appends().stream()
                .flatMap(append -> {
                    ToIntFunction<NewRecord> partitioner = KafkaRecords.partitioner(
                            catalog.current(append.stream()).shards().size());
                    String topic = settings.topicOf(append.stream().name());
                    return append.records().stream()
                            .map(record -> KafkaRecords.of(topic, partitioner.applyAsInt(record), record));
                })
                .toList();
    }

    /** It blocks while the producer is full or knows no broker, and sends no more once a record has failed. */
    static CompletableFuture<Receipt> send(
            Producer<byte[], byte[]> producer, List<ProducerRecord<byte[], byte[]>> records, long now) {
        int[] shards = new int[records.size()];
        long[] positions = new long[shards.length];
        if (records.isEmpty()) {
            return CompletableFuture.completedFuture(new Receipt(now, shards, positions));
        }
        CompletableFuture<Receipt> receipt = new CompletableFuture<>();
        LongAccumulator logTime = new LongAccumulator(Math::max, 0);
        AtomicInteger left = new AtomicInteger(shards.length);
        for (int next = 0; next < shards.length && !receipt.isDone(); next++) {
            int index = next;
            var unused = producer.send(records.get(index), (place, failure) -> {
                if (failure != null) {
                    receipt.completeExceptionally(Failures.of(failure));
                    return;
                }
                shards[index] = place.partition();
                positions[index] = place.offset() + 1;
                logTime.accumulate(place.timestamp());
                if (left.decrementAndGet() == 0) {
                    receipt.complete(new Receipt(logTime.get(), shards, positions));
                }
            });
        }
        return receipt;
    }
}
