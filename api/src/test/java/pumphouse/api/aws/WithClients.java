package pumphouse.api.aws;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import pumphouse.api.server.Server;
import pumphouse.api.server.Settings;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kinesis.KinesisAsyncClient;
import software.amazon.awssdk.services.kinesis.KinesisClient;
import software.amazon.awssdk.utils.SdkAutoCloseable;

/** A server on loopback whose clock the test moves, and AWS's own clients for it. */
public abstract class WithClients {
    protected static final String SECRET = "not-a-real-secret-0123456789";

    /** It starts at the real time, by which clients sign. */
    protected final AtomicLong now = new AtomicLong(Instant.now().getEpochSecond() * 1000);

    @TempDir
    protected Path folder;

    protected Server server;
    protected KinesisClient kinesis;

    private final List<SdkAutoCloseable> clients = new ArrayList<>();

    @BeforeEach
    protected void start() {
        start(usualSettings());
    }

    @AfterEach
    protected void stop() {
        clients.forEach(SdkAutoCloseable::close);
        clients.clear();
        server.close();
    }

    protected Settings usualSettings() {
        return Settings.of(folder.resolve("data"), 0);
    }

    protected void restart(Settings settings) {
        stop();
        start(settings);
    }

    protected void pass(Duration time) {
        now.addAndGet(time.toMillis());
    }

    /** Signs as the key {@code admin}. */
    protected <C extends SdkAutoCloseable> C client(AwsClientBuilder<?, C> builder) {
        return client(builder, server.address(), "admin", SECRET);
    }

    /** It never retries, so that a test sees each answer. */
    protected <C extends SdkAutoCloseable> C client(
            AwsClientBuilder<?, C> builder, URI address, String key, String secret) {
        builder.endpointOverride(address);
        builder.region(Region.EU_WEST_1);
        builder.credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create(key, secret)));
        builder.overrideConfiguration(configuration -> configuration.retryStrategy(AwsRetryStrategy.doNotRetry()));
        C client = builder.build();
        clients.add(client);
        return client;
    }

    /** It speaks CBOR over HTTP/2. */
    protected KinesisAsyncClient asyncKinesis() {
        return client(KinesisAsyncClient.builder().httpClientBuilder(NettyNioAsyncHttpClient.builder()));
    }

    protected static void assertRefused(String type, String message, ThrowingCallable call) {
        assertThatThrownBy(call)
                .satisfies(thrown -> assertThat(AwsException.causeOf(thrown))
                        .isInstanceOfSatisfying(AwsServiceException.class, refusal -> {
                            assertThat(refusal.awsErrorDetails().errorCode()).isEqualTo(type + "Exception");
                            assertThat(refusal.awsErrorDetails().errorMessage()).contains(message);
                        }));
    }

    private void start(Settings settings) {
        server = Server.start(settings, () -> Instant.ofEpochMilli(now.get()));
        kinesis = client(KinesisClient.builder());
    }
}
