package pumphouse.log.kafka;

import java.io.Closeable;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import pumphouse.log.Receipt;

/**
 * Writes records that come with no value, in the order of the calls and outside any Kafka transaction. A producer may
 * block, so a thread of its own calls it.
 */
final class Appender implements Closeable {
    private final Producer<byte[], byte[]> producer;
    private final InstantSource clock;
    private final ExecutorService thread = Executors.newSingleThreadExecutor(KafkaLog.daemons("kafka-appender"));

    Appender(KafkaSettings settings, InstantSource clock) {
        this.clock = clock;
        producer = settings.newProducer(Map.of());
    }

    /** A request that has waited too long for its turn is not sent, so that an outage answers all its callers in time. */
    CompletableFuture<Receipt> append(Supplier<List<ProducerRecord<byte[], byte[]>>> records) {
        long deadline = System.nanoTime() + KafkaSettings.PATIENCE.toNanos();
        return CompletableFuture.completedFuture(records)
                .thenComposeAsync(
                        wanted -> System.nanoTime() - deadline > 0
                                ? CompletableFuture.failedFuture(Failures.timeout("earlier writes"))
                                : Sending.send(producer, wanted.get(), clock.millis()),
                        thread);
    }

    /** Completes once every earlier record has been kept or has failed. */
    CompletableFuture<Void> flush() {
        return CompletableFuture.runAsync(producer::flush, thread);
    }

    @Override
    public void close() {
        thread.shutdown();
        producer.close(Duration.ofSeconds(2));
    }
}
