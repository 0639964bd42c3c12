package pumphouse.benchmarks.server;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import pumphouse.benchmarks.BenchmarkFailure;
import pumphouse.benchmarks.job.Answer;

/** The two ends of the taxi pipeline: it writes fares to one topic, and reads the committed rides from the other. */
final class TaxiTopics implements AutoCloseable {
    private static final String FARES = "fares";
    private static final String RIDES = "rides";
    private static final int PARTITIONS = 4;
    private static final Duration LONGEST_ROUND = Duration.ofMinutes(5);

    private final Fares fares;
    private final Answer.Builder answer = new Answer.Builder();
    private final KafkaProducer<byte[], byte[]> producer;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private long received;

    TaxiTopics(String brokers, Fares fares) {
        this.fares = fares;
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", brokers))) {
            admin.createTopics(Stream.of(FARES, RIDES)
                            .map(name -> new NewTopic(name, PARTITIONS, (short) 1))
                            .toList())
                    .all()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
        }
        producer = new KafkaProducer<>(
                Map.of(
                        "bootstrap.servers",
                        brokers,
                        "transactional.id",
                        FARES,
                        "transaction.timeout.ms",
                        (int) LONGEST_ROUND.toMillis(),
                        "batch.size",
                        256 << 10,
                        "linger.ms",
                        50),
                new ByteArraySerializer(),
                new ByteArraySerializer());
        producer.initTransactions();
        consumer = new KafkaConsumer<>(
                Map.of(
                        "bootstrap.servers",
                        brokers,
                        "isolation.level",
                        "read_committed",
                        "auto.offset.reset",
                        "earliest",
                        "max.poll.records",
                        20_000,
                        "receive.buffer.bytes",
                        -1),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer());
        consumer.assign(IntStream.range(0, PARTITIONS)
                .mapToObj(index -> new TopicPartition(RIDES, index))
                .toList());
    }

    /**
     * Writes fares in one transaction, so that they all appear at once and the writing is not timed.
     *
     * @return the seconds from its commit until the last ride has been read
     */
    double round(int records, Service contender) throws IOException {
        producer.beginTransaction();
        for (int index = 0; index < records; index++) {
            var unused = producer.send(new ProducerRecord<>(FARES, index % PARTITIONS, null, fares.next()));
        }
        producer.flush();
        long start = System.nanoTime();
        producer.commitTransaction();
        List<byte[]> rides = new ArrayList<>(records);
        while (received + rides.size() < fares.inNewYork()) {
            if (!contender.isAlive() || System.nanoTime() - start > LONGEST_ROUND.toNanos()) {
                throw new BenchmarkFailure("Only " + (received + rides.size()) + " of " + fares.inNewYork()
                        + " rides came:\n" + contender.output());
            }
            consumer.poll(Duration.ofSeconds(1)).forEach(ride -> rides.add(ride.value()));
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        received += rides.size();
        if (received > fares.inNewYork()) {
            throw new BenchmarkFailure(received + " rides came, of " + fares.inNewYork());
        }
        for (byte[] ride : rides) {
            Fares.addTo(answer, ride);
        }
        return seconds;
    }

    Answer answer() {
        return answer.build();
    }

    @Override
    public void close() {
        try (consumer) {
            producer.close(Duration.ZERO);
        }
    }
}
