package pumphouse.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** One more broker for {@link TestKafka}. While it is stopped, its topics have no leader and all others work. */
public final class SecondBroker implements AutoCloseable {
    private static final int ID = 2;

    private final ServerFolder folder = new ServerFolder("kafka", false);
    private final Admin admin;
    private @Nullable Process process;

    SecondBroker(Admin admin, int controllerPort) {
        this.admin = admin;
        folder.write("server.properties", """
                process.roles=broker
                node.id=%d
                listeners=PLAINTEXT://127.0.0.1:%d
                controller.listener.names=CONTROLLER
                controller.quorum.voters=1@127.0.0.1:%d
                log.dirs=data
                auto.create.topics.enable=false
                transaction.state.log.num.partitions=1
                broker.heartbeat.interval.ms=250
                log.cleaner.dedupe.buffer.size=4194304
                log.index.size.max.bytes=1048576
                """.formatted(ID, Ports.free(), controllerPort));
        folder.run(TestKafka.java(
                "kafka.tools.StorageTool", "format", "-t", TestKafka.CLUSTER_ID, "-c", "server.properties"));
        start();
    }

    /** Creates a topic of one partition, which only this broker has, and returns once it can be written. */
    public void createTopic(String name) {
        join(admin.createTopics(List.of(new NewTopic(name, Map.of(0, List.of(ID)))))
                .all());
        Eventually.passes(() -> join(admin.listOffsets(Map.of(new TopicPartition(name, 0), OffsetSpec.latest()))
                .all()));
    }

    public synchronized void start() {
        if (process == null) {
            process = folder.start(() -> assertBrokers(2), TestKafka.java("kafka.Kafka", "server.properties"));
        }
    }

    /** Returns once the first broker knows. */
    public synchronized void stop() {
        if (process != null) {
            ServerFolder.stop(process);
            process = null;
            Eventually.passes(() -> assertBrokers(1));
        }
    }

    @Override
    public void close() {
        stop();
        join(admin.unregisterBroker(ID).all());
    }

    private void assertBrokers(int count) {
        assertEquals(count, join(admin.describeCluster().nodes()).size());
    }

    private static <T> T join(KafkaFuture<T> answer) {
        return answer.toCompletionStage().toCompletableFuture().join();
    }
}
