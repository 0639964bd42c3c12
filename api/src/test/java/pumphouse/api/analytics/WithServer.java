package pumphouse.api.analytics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import pumphouse.api.server.Server;
import pumphouse.api.server.Settings;
import pumphouse.connectors.aws.StandIns;
import pumphouse.log.NewRecord;
import pumphouse.log.StreamInfo;
import pumphouse.log.Transaction;
import pumphouse.runtime.server.Allowances;
import pumphouse.testkit.TestLambda;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kinesisanalytics.KinesisAnalyticsClient;
import software.amazon.awssdk.services.kinesisanalyticsv2.KinesisAnalyticsV2Client;

/** A server with the streams "in" and "out", and a client of each version of the API. */
abstract class WithServer {
    static final String APP = "totals";
    static final String ROLE = "arn:aws:iam::000000000000:role/any";
    static final String BUCKET = "arn:aws:s3:::bucket";
    static final String LAMBDA = "arn:aws:lambda:eu-west-1:000000000000:function:tidy";
    static final String LOG_STREAM = "arn:aws:logs:eu-west-1:000000000000:log-group:a:log-stream:b";

    /** Gives the sum of all so far, so its results show whether state was kept. */
    static final String TOTALS = """
            CREATE OR REPLACE STREAM "RESULTS" ("TOTAL" BIGINT);
            CREATE OR REPLACE PUMP "ADD_UP" AS INSERT INTO "RESULTS"
              SELECT STREAM SUM("n") OVER (ROWS UNBOUNDED PRECEDING) FROM "SOURCE_SQL_STREAM_001";
            """;

    @TempDir
    Path folder;

    /** As a preprocessor it makes a record of a bare number. As an output it takes everything. */
    final TestLambda lambda = TestLambda.forEachRecord((record, answer) -> answer.put("result", "Ok")
            .put("data", ("{\"n\":" + TestLambda.textOf(record) + "}").getBytes(StandardCharsets.UTF_8)));

    Server server;
    KinesisAnalyticsClient first;
    KinesisAnalyticsV2Client second;

    @BeforeEach
    void startWithStreams() throws IOException {
        Files.createDirectories(folder.resolve("allowed/bucket"));
        start(new Allowances(List.of(folder.resolve("allowed")), Set.of()));
        List.of("in", "out")
                .forEach(name -> server.log()
                        .createStream(name, 1, UnaryOperator.identity())
                        .join());
    }

    @AfterEach
    void stop() {
        first.close();
        second.close();
        server.close();
        lambda.close();
    }

    void start(Allowances allowances) {
        Settings usual = Settings.of(folder.resolve("data"), 0);
        server = Server.start(
                new Settings(
                        usual.data(),
                        usual.host(),
                        0,
                        null,
                        List.of(),
                        null,
                        Set.of(),
                        allowances.with(
                                new StandIns(Map.of(StandIns.EVERY, lambda.url().toString()), null)),
                        usual.idleTimeout(),
                        usual.mostBufferedBytes(),
                        null,
                        null,
                        null),
                InstantSource.system());
        first = client(KinesisAnalyticsClient.builder(), server.address());
        second = client(KinesisAnalyticsV2Client.builder(), server.address());
    }

    static String arn(String stream) {
        return "arn:aws:kinesis:eu-west-1:123456789012:stream/" + stream;
    }

    static void refused(String type, String words, Runnable call) {
        assertThatThrownBy(call::run).isInstanceOfSatisfying(AwsServiceException.class, refusal -> {
            assertThat(refusal.awsErrorDetails().errorMessage()).contains(words);
            assertThat(refusal.awsErrorDetails().errorCode()).isEqualTo(type + "Exception");
            assertThat(refusal.statusCode()).isEqualTo(400);
        });
    }

    void put(String... records) {
        List<NewRecord> added = Stream.of(records)
                .map(record -> new NewRecord("key", record.getBytes(StandardCharsets.UTF_8)))
                .toList();
        server.log().ingest(new Transaction().append(stream("in"), added)).join();
    }

    void putNumber(int number) {
        put("{\"n\":" + number + "}");
    }

    /** All that is in a stream, once the application has taken what was put. */
    List<String> results(String stream) {
        server.applications().caughtUp(APP).join();
        return server.log().reader(List.of(stream(stream)), 0).next(Long.MAX_VALUE, 1000, 1 << 20).stream()
                .map(record -> new String(record.data(), StandardCharsets.UTF_8))
                .toList();
    }

    List<Integer> totals() {
        return results("out").stream()
                .map(result -> Integer.valueOf(result.replaceAll("\\D", "")))
                .toList();
    }

    private StreamInfo stream(String name) {
        return server.log().stream(name).orElseThrow();
    }

    private static <B extends AwsClientBuilder<B, C>, C> C client(B builder, URI address) {
        return builder.endpointOverride(address)
                .region(Region.EU_WEST_1)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "test")))
                .overrideConfiguration(settings ->
                        settings.defaultProfileFile(ProfileFile.aggregator().build()))
                .build();
    }
}
