package pumphouse.api.kinesis;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import pumphouse.api.aws.Role;
import pumphouse.api.server.Key;
import pumphouse.api.server.Settings;
import software.amazon.awssdk.http.apache.ApacheHttpClient;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.services.kinesis.KinesisAsyncClient;
import software.amazon.awssdk.services.kinesis.KinesisClient;
import software.amazon.awssdk.services.kinesis.model.ChildShard;
import software.amazon.awssdk.services.kinesis.model.ShardIteratorType;
import software.amazon.awssdk.services.kinesis.model.SubscribeToShardEvent;
import software.amazon.awssdk.services.kinesis.model.SubscribeToShardResponseHandler;

@Timeout(60)
class SubscriptionTest extends WithStream {
    private static final char[] STORE_PASSWORD = "unused".toCharArray();

    private KinesisAsyncClient async;
    private String consumer;

    /** One call of SubscribeToShard. */
    private final class Subscriber {
        final BlockingQueue<SubscribeToShardEvent> events = new LinkedBlockingQueue<>();
        final CompletableFuture<Void> done;

        Subscriber(ShardIteratorType type, @Nullable String number) {
            done = async.subscribeToShard(
                    request -> request.consumerARN(consumer)
                            .shardId(id(0))
                            .startingPosition(position -> position.type(type).sequenceNumber(number)),
                    SubscribeToShardResponseHandler.builder()
                            .subscriber(event -> events.add((SubscribeToShardEvent) event))
                            .build());
        }

        /** Throws what the call failed with, if it fails first. */
        SubscribeToShardEvent next() throws InterruptedException {
            SubscribeToShardEvent event;
            while ((event = events.poll(100, TimeUnit.MILLISECONDS)) == null) {
                done.getNow(null);
            }
            return event;
        }

        SubscribeToShardEvent nextWithRecords() throws InterruptedException {
            SubscribeToShardEvent event = next();
            return event.records().isEmpty() ? nextWithRecords() : event;
        }
    }

    @BeforeEach
    void register() {
        create(1);
        async = asyncKinesis();
        consumer = kinesis.registerStreamConsumer(
                        request -> request.streamARN(ARN).consumerName("c"))
                .consumer()
                .consumerARN();
    }

    @ParameterizedTest
    @EnumSource(names = {"AT_SEQUENCE_NUMBER", "AFTER_SEQUENCE_NUMBER"})
    void resumesWithNoGapAndNoRepeat(ShardIteratorType type) throws InterruptedException {
        put("A");
        Subscriber first = new Subscriber(ShardIteratorType.TRIM_HORIZON, null);
        assertThat(texts(first.nextWithRecords().records())).containsExactly("A");
        put("B");
        SubscribeToShardEvent last = first.nextWithRecords();
        assertThat(texts(last.records())).containsExactly("B");

        pass(Duration.ofMinutes(5));
        put("C");
        first.done.join();
        Subscriber second = new Subscriber(type, last.continuationSequenceNumber());

        assertThat(first.events).flatExtracting(SubscribeToShardEvent::records).isEmpty();
        assertThat(texts(second.nextWithRecords().records())).containsExactly("C");
    }

    @Test
    void endsWithTheShardAfterALongBacklog() throws InterruptedException {
        for (int count = 0; count < 30; count++) {
            String key = Integer.toString(count);
            kinesis.putRecords(request -> request.streamName(STREAM).records(entry(key, new byte[700_000])));
        }
        Subscriber subscriber = new Subscriber(ShardIteratorType.TRIM_HORIZON, null);
        List<SubscribeToShardEvent> events = new ArrayList<>(List.of(subscriber.next()));

        split(0, MIDDLE);
        subscriber.done.join();

        events.addAll(subscriber.events);
        assertThat(events)
                .flatExtracting(SubscribeToShardEvent::records)
                .extracting(record -> Integer.valueOf(record.partitionKey()))
                .isEqualTo(IntStream.range(0, 30).boxed().toList());
        SubscribeToShardEvent last = events.get(events.size() - 1);
        assertThat(last.continuationSequenceNumber()).isNull();
        assertThat(last.childShards()).extracting(ChildShard::shardId).containsExactly(id(1), id(2));
    }

    @Test
    void aSecondSubscriptionTakesOverOnlyAfterFiveSeconds() throws InterruptedException {
        Subscriber first = live();
        assertRefused("ResourceInUse", "Another active", new Subscriber(ShardIteratorType.LATEST, null).done::join);

        pass(Duration.ofSeconds(5));
        Subscriber second = live();
        put("A");

        assertRefused("ResourceInUse", "Another active", first.done::join);
        assertThat(texts(second.nextWithRecords().records())).containsExactly("A");
    }

    @Test
    void failsWhenItsConsumerGoes() throws InterruptedException {
        Subscriber subscriber = live();

        kinesis.deregisterStreamConsumer(request -> request.consumerARN(consumer));

        assertRefused("ResourceNotFound", "Consumer c", subscriber.done::join);
    }

    @Test
    void failsWhenItsStreamGoes() throws InterruptedException {
        Subscriber subscriber = live();

        kinesis.deleteStream(request -> request.streamName(STREAM).enforceConsumerDeletion(true));

        assertRefused("ResourceNotFound", "does not exist", subscriber.done::join);
    }

    @Test
    void worksOverTlsWithClientsThatNegotiateNoProtocol() throws Exception {
        KeyStore store = selfSigned();
        Settings.Tls tls = new Settings.Tls(
                pem("CERTIFICATE", store.getCertificate("mykey").getEncoded()),
                pem("PRIVATE KEY", store.getKey("mykey", STORE_PASSWORD).getEncoded()));
        Settings usual = usualSettings();
        List<Key> keys = List.of(new Key("admin", SECRET, Role.ADMIN));
        restart(new Settings(
                usual.data(),
                usual.host(),
                0,
                null,
                keys,
                tls,
                Set.of(),
                usual.allowances(),
                usual.idleTimeout(),
                usual.mostBufferedBytes(),
                null,
                null,
                null));
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        kinesis = client(KinesisClient.builder()
                .httpClientBuilder(ApacheHttpClient.builder().tlsTrustManagersProvider(trust::getTrustManagers)));
        put("A");
        async = client(KinesisAsyncClient.builder()
                .httpClientBuilder(
                        NettyNioAsyncHttpClient.builder().tlsTrustManagersProvider(trust::getTrustManagers)));

        assertThat(texts(new Subscriber(ShardIteratorType.TRIM_HORIZON, null)
                        .nextWithRecords()
                        .records()))
                .containsExactly("A");
    }

    /** A subscription from now, once its first, empty event has come. */
    private Subscriber live() throws InterruptedException {
        Subscriber subscriber = new Subscriber(ShardIteratorType.LATEST, null);
        assertThat(subscriber.next().records()).isEmpty();
        return subscriber;
    }

    private KeyStore selfSigned() throws IOException, InterruptedException, GeneralSecurityException {
        Path file = folder.resolve("store.p12");
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "RSA",
                        "-dname",
                        "CN=localhost",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-keystore",
                        file.toString(),
                        "-storepass",
                        new String(STORE_PASSWORD))
                .start();
        assertThat(keytool.waitFor()).isZero();
        return KeyStore.getInstance(file.toFile(), STORE_PASSWORD);
    }

    private Path pem(String label, byte[] content) throws IOException {
        String text = "-----BEGIN " + label + "-----\n"
                + Base64.getMimeEncoder().encodeToString(content) + "\n-----END " + label + "-----\n";
        return Files.writeString(folder.resolve(label + ".pem"), text);
    }
}
